import { InvalidInputError } from "@warmline/errors"
import { digest } from "@warmline/layout"
import { detach } from "@warmline/store"
import type { Listing } from "../registry/catalog.ts"
import type { Registered } from "../registry/declare.ts"
import { capture, isPrimitive, Structured, Unusable } from "./structured.ts"

export type Ctx = Readonly<Record<string, unknown>>

const optionNames = ["onReceipt", "keepAlive", "trim", "ttl", "turn"]

/** Says what is wrong with a captured value for a key that the section uses, if anything is. */
export function checkInput(section: Registered, key: string, value: unknown): InvalidInputError | undefined {
  const missing = value === undefined && !section.optional.includes(key)
  if (!missing && !(value instanceof Unusable)) return undefined
  const problem =
    value instanceof Unusable
      ? value.problem
      : `is undefined. Pass it, or null for no value, or make it optional with uses: [${JSON.stringify(`${key}?`)}].`
  const { name } = section.declared
  const message = `Section ${JSON.stringify(name)} uses ${JSON.stringify(key)}, which ${problem}`
  return new InvalidInputError({ section: name, message })
}

/** The caller may reuse its object while a turn waits. Keys in use are read even if they are inherited getters. */
export function copyContext(listing: Listing, ctx: Ctx | undefined): Ctx {
  const copy: Record<string, unknown> = { ...ctx }
  for (const [key] of listing.uses) copy[key] = capture(ctx?.[key])
  return copy
}

export function checkContext(listing: Listing, ctx: Ctx): InvalidInputError | undefined {
  for (const [key, section] of listing.uses) {
    const problem = checkInput(section, key, ctx[key])
    if (problem) return problem
  }
  return undefined
}

/** Refuses a context that can only be an adapter's options, which would otherwise be ignored without a word. */
export function refuseOptionsAsContext(listing: Listing, ctx: Ctx | undefined): void {
  const keys = Object.keys(ctx ?? {})
  const isOption = (key: string): boolean => optionNames.includes(key) && listing.uses.every(([used]) => used !== key)
  // An app's own context could well hold a `turn` or a `ttl` and nothing else.
  if (!keys.every(isOption) || keys.every((key) => key === "turn" || key === "ttl")) return
  const message = `The context holds only options (${keys.join(", ")}). They go after it, as in warmClient(client, session, {}, options).`
  throw new InvalidInputError({ message })
}

/** A digest of the context's values under `uses`. Values of different types never match. */
export function inputsDigest(uses: readonly string[] | undefined, ctx: Ctx): string {
  if (!uses?.length) return ""
  const parts = uses.map((key) => {
    const value = capture(ctx[key])
    return [key, typeof value, value instanceof Structured ? value.digest : isPrimitive(value) && String(value)]
  })
  // JSON escapes lone surrogates, which would otherwise all hash alike.
  return digest(JSON.stringify(parts))
}

/** What a plan remembers of one key of a context: a small value itself, or else a digest. */
export type RememberedInput =
  { readonly key: string; readonly value: unknown } | { readonly key: string; readonly digest: string }

export function rememberInput(ctx: Ctx, key: string): RememberedInput {
  const value = ctx[key]
  if (typeof value === "string" && value.length <= 100) return { key, value: detach(value) }
  const small = typeof value !== "string" && (value === undefined || isPrimitive(value))
  return small ? { key, value } : { key, digest: inputsDigest([key], ctx) }
}

export function stillGives(ctx: Ctx, input: RememberedInput): boolean {
  return "digest" in input ? inputsDigest([input.key], ctx) === input.digest : ctx[input.key] === input.value
}

/** `inputsDigest` for one context, worked out once for each list of keys. */
export function inputsDigester(ctx: Ctx): (uses: readonly string[] | undefined) => string {
  const keys = new Map<string, string>()
  return (uses) => {
    if (!uses?.length) return ""
    const names = uses.length === 1 ? (uses[0] as string) : uses.join("\n")
    let key = keys.get(names)
    if (key === undefined) {
      key = inputsDigest(uses, ctx)
      keys.set(names, key)
    }
    return key
  }
}

/** What a compute receives. */
export function pick(uses: readonly string[] | undefined, ctx: Ctx): Record<string, unknown> {
  const input: Record<string, unknown> = {}
  for (const key of uses ?? []) {
    const value = ctx[key]
    input[key] = value instanceof Structured ? value.copy() : value
  }
  return input
}
