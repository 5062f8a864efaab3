import { digest } from "@warmline/layout/digest"
import type { Listing } from "../catalog.ts"
import { InvalidInputError } from "../errors.ts"
import type { Primitive } from "../section.ts"
import { kindOf } from "../validate.ts"

export type Ctx = Readonly<Record<string, unknown>>

export function isPrimitive(value: unknown): value is Primitive {
  const type = typeof value
  return type === "string" || type === "number" || type === "boolean" || type === "bigint" || value === null
}

export function badInput(section: string, key: string, value: unknown): InvalidInputError {
  const fix = value === undefined ? "Pass it, or null for no value." : "Pass a string, number, boolean, bigint or null."
  const message = `Section ${JSON.stringify(section)} uses ${JSON.stringify(key)}, which is ${kindOf(value)}. ${fix}`
  return new InvalidInputError({ section, message })
}

/** The caller may reuse its object while a turn waits. Keys in use are read even if they are inherited getters. */
export function copyContext(listing: Listing, ctx: Ctx | undefined): Ctx {
  const copy: Record<string, unknown> = { ...ctx }
  for (const [key] of listing.uses) copy[key] = ctx?.[key]
  return copy
}

export function checkContext(listing: Listing, ctx: Ctx): InvalidInputError | undefined {
  for (const [key, section] of listing.uses) if (!isPrimitive(ctx[key])) return badInput(section, key, ctx[key])
  return undefined
}

/** A digest of the context's values under `uses`. Values of different types never match. */
export function inputKey(uses: readonly string[] | undefined, ctx: Ctx): string {
  if (!uses?.length) return ""
  // JSON escapes lone surrogates, which would otherwise all hash alike.
  return digest(JSON.stringify(uses.map((key) => [key, typeof ctx[key], isPrimitive(ctx[key]) && String(ctx[key])])))
}

/** `inputKey` for one context, worked out once for each list of keys. */
export function inputKeys(ctx: Ctx): (uses: readonly string[] | undefined) => string {
  const keys = new Map<string, string>()
  return (uses) => {
    if (!uses?.length) return ""
    const names = uses.length === 1 ? (uses[0] as string) : uses.join("\n")
    let key = keys.get(names)
    if (key === undefined) {
      key = inputKey(uses, ctx)
      keys.set(names, key)
    }
    return key
  }
}

export function pick(uses: readonly string[] | undefined, ctx: Ctx): Record<string, Primitive> {
  const input: Record<string, Primitive> = {}
  for (const key of uses ?? []) input[key] = ctx[key] as Primitive
  return input
}
