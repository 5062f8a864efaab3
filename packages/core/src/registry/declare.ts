import { AnyFunction, checker, InvalidSectionError, PositiveDuration, toMillis } from "@warmline/errors"
import { cleanText, digest, type Frame, frameOf, layers, placements, sources } from "@warmline/layout"
import type { Declared, Value } from "@warmline/ledger"
import { detach } from "@warmline/store"
import type * as Context from "effect/Context"
import * as Schema from "effect/Schema"
import { limits } from "./limits.ts"
import type { Computed, ComputeTools, Section } from "./section.ts"

/** A section after validation, with its defaults filled in. */
export interface Registered {
  readonly declared: Declared
  readonly frame: Frame
  /** The keys of `uses` that may be undefined. */
  readonly optional: readonly string[]
  /** The value of a `text` section. */
  readonly fixed: Value | undefined
  readonly compute: (input: Record<string, unknown>, tools: ComputeTools) => Computed<never>
  readonly services: Context.Context<never>
  readonly timeout: number
  readonly shareFor: number
  readonly onError: "fail" | "keep" | "omit"
  readonly describeChange: Section["describeChange"]
}

export const Name = Schema.String.check(
  Schema.isPattern(/^(?=.*\S)[^\p{Cc}\p{Cs}]+$/u, { expected: "a name on one line that is not blank" }),
  Schema.isMaxLength(limits.nameLength),
)

const reason = 'a written reason, such as cacheBreak: "the tree changes as the agent edits"'

const fields = {
  name: Name,
  text: Schema.optional(Schema.NullOr(Schema.String)),
  compute: Schema.optional(AnyFunction),
  uses: Schema.optional(Schema.Array(Name)),
  shared: Schema.optional(Schema.Boolean),
  shareFor: Schema.optional(PositiveDuration),
  cacheBreak: Schema.optional(
    Schema.declare((input): input is string => typeof input === "string" && /\S/.test(input), { expected: reason }),
  ),
  refreshOn: Schema.optional(Schema.Array(Name)),
  maxAge: Schema.optional(PositiveDuration),
  timeout: Schema.optional(PositiveDuration),
  version: Schema.optional(Schema.Int),
  onChange: Schema.optional(Schema.Literals(["append", "rewrite"])),
  describeChange: Schema.optional(AnyFunction),
  placement: Schema.optional(Schema.Literals(placements)),
  onError: Schema.optional(Schema.Literals(["fail", "keep", "omit"])),
  layer: Schema.optional(Schema.Literals(layers)),
  order: Schema.optional(Schema.Finite),
  source: Schema.optional(Schema.Literals(sources)),
}
const Definition = Schema.Struct(fields)
type Definition = typeof Definition.Type
const checkFields = checker(Definition)

export function isTooLarge(text: string): boolean {
  return text.length * 3 > limits.sectionBytes && Buffer.byteLength(text) > limits.sectionBytes
}

function conflictIn({ text, compute, uses, shared, shareFor, cacheBreak }: Definition): string | undefined {
  if ((text === undefined) === (compute === undefined)) return "Give it either `text` or `compute`."
  if (text !== undefined && (uses?.length || cacheBreak || shared === false)) {
    return "`text` is the same for every session. Use `compute` with `uses`, `cacheBreak` or `shared: false`."
  }
  if (cacheBreak && shared) return "A volatile section cannot be shared. Remove `shared` or `cacheBreak`."
  if (shareFor !== undefined && !shared) return "`shareFor` needs `shared: true`."
  if (text && isTooLarge(text)) return "Its text is over 1 MB. Shorten it, or give it to the model through a tool."
  return undefined
}

export function toValue(section: Declared, raw: string | null): Value {
  const text = cleanText(raw)
  if (text === null) return { section, text, digest: "" }
  // Most volatile text is never kept, so that is copied only when it is stored.
  return { section, text: section.reason ? text : detach(text), digest: digest(text) }
}

/** Validates a definition, or throws `InvalidSectionError`. */
export function declare(
  input: unknown,
  services: Context.Context<never>,
  change: Pick<Declared, "revision" | "replaces">,
): Registered {
  const section = input as Definition
  const problem = checkFields(input) ?? conflictIn(section)
  if (problem) {
    const name = typeof section?.name === "string" ? section.name.slice(0, limits.nameLength) : undefined
    const message = `Section ${JSON.stringify(name ?? "(unnamed)")} is not valid. ${problem}`
    throw new InvalidSectionError({ section: name, message })
  }
  const uses = [...new Set(section.uses?.map((key) => key.replace(/(?<=.)\?$/, "")))].sort()
  const shared = section.shared === true || section.text !== undefined
  const settings: Declared = {
    name: section.name,
    tier: !shared ? "session" : uses.length > 0 ? "group" : "global",
    layer: section.layer ?? "context",
    order: section.order ?? 0,
    version: section.version ?? 0,
    ...change,
    ...(uses.length > 0 && { uses }),
    ...(section.refreshOn?.length && { refreshOn: [...section.refreshOn] }),
    ...(section.maxAge !== undefined && { maxAge: toMillis(section.maxAge) }),
    ...(section.cacheBreak && { reason: section.cacheBreak }),
    ...(section.source && { source: section.source }),
    ...(section.placement === "user" && { placement: "user" }),
    ...(section.onChange && { onChange: section.onChange }),
  }
  const value = section.text === undefined ? undefined : toValue(settings, section.text)
  const declared = value ? { ...settings, textDigest: value.digest } : settings
  return {
    declared,
    frame: frameOf(declared),
    optional: uses.filter((key) => !section.uses?.includes(key)),
    fixed: value && { ...value, section: declared },
    compute: section.compute as Registered["compute"],
    services,
    timeout: toMillis(section.timeout ?? 10_000),
    shareFor: Math.min(toMillis(section.shareFor ?? 300_000), declared.maxAge ?? Infinity),
    onError: section.onError ?? "fail",
    describeChange: section.describeChange as Registered["describeChange"],
  }
}
