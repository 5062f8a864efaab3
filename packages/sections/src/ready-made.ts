import type { ComputeTools, Primitive, Section } from "@warmline/core"
import { type DurationInput, optionsGuard } from "@warmline/errors"
import * as Schema from "effect/Schema"

const overridable = ["name", "layer", "order", "version", "placement", "source", "onChange", "describeChange"] as const

/** The fields of a section that every factory takes, in place of its own. */
export interface Overrides extends Partial<Pick<Section, (typeof overridable)[number]>> {
  readonly timeout?: DurationInput
  readonly onError?: "fail" | "keep" | "omit"
}

/** A volatile section. It fits any registry whose context has the keys `Key`. */
export interface ReadyMade<Key extends string = never> extends Overrides {
  readonly name: string
  readonly uses: readonly Key[]
  readonly cacheBreak: string
  readonly compute: (
    input: Readonly<Record<Key, Primitive>>,
    tools: ComputeTools,
  ) => string | null | Promise<string | null>
}

const overrideKeys: readonly string[] = [...overridable, "timeout", "onError"]

export const count = (minimum: number, maximum: number) =>
  Schema.optional(Schema.Int.check(Schema.isBetween({ minimum, maximum })))

/** Makes the function that checks a factory's options and picks out the overrides, which `register` checks. */
export function overridesReader(
  factory: string,
  own: Readonly<Record<string, Schema.Codec<unknown>>> = {},
): (options: Overrides) => Overrides {
  const shared = Object.fromEntries(overrideKeys.map((key) => [key, Schema.optional(Schema.Unknown)]))
  const guard = optionsGuard(factory, Schema.Struct({ ...shared, ...own }))
  return (options) => {
    guard(options)
    return Object.fromEntries(
      Object.entries(options).filter(([key, value]) => value !== undefined && overrideKeys.includes(key)),
    )
  }
}
