import { providerOfRequest } from "@warmline/providers"
import {
  canonical,
  type DigestedItem,
  type Fields,
  isFields,
  type ParsedRequest,
  RequestDigester,
  type RequestDigests,
  type ToNeutral,
} from "@warmline/request"
import { fuzzyHashes, type Slight, slightDifference } from "../records/fuzzy-hashes.ts"

/** The first point at which two requests part, in the order in which the provider reads them. */
export interface RequestDifference {
  /** Such as `messages[3].content[0].text`. */
  readonly path: string
  /** Where in the text at that path, counted from 1. */
  readonly line?: number | undefined
  readonly column?: number | undefined
  /** The text around that point, with invisible characters spelled out. Null where a request has nothing. */
  readonly a: string | null
  readonly b: string | null
  /** How many characters of the excerpts come before that point. */
  readonly offset: number
  readonly only?: Slight | undefined
}

export interface Comparison {
  /** Null if nothing that the first request cached is lost to the second. */
  readonly difference: RequestDifference | null
  /** How many messages the second has more than the first. */
  readonly added: number
}

const context = 40
const markerKeys = new Set(["cache_control", "prompt_cache_breakpoint"])
const orderedKeys = new Set(["input", "input_schema", "parameters"])
const spelled: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", " ": "·" }
const invisible = /[\\·\p{C}\p{Z}\p{M}\p{Default_Ignorable_Code_Point}\u2800]/gu

/** Spells out what cannot be seen. A space becomes a middle dot. */
export function visible(text: string): string {
  return text.replace(invisible, (char) => spelled[char] ?? `\\u{${char.codePointAt(0)?.toString(16)}}`)
}

function inText(path: string, a: string, b: string, located: boolean): RequestDifference {
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  const whole = (text: string, index: number): number =>
    (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index
  at = Math.min(whole(a, at), whole(b, at))
  const start = whole(a, Math.max(0, at - context))
  const lead = (start > 0 ? "…" : "") + visible(a.slice(start, at))
  const excerpt = (text: string): string =>
    lead + visible(text.slice(at, whole(text, at + context))) + (text.length > at + context ? "…" : "")
  const before = a.slice(0, at)
  const place = located && { line: before.split("\n").length, column: at - before.lastIndexOf("\n") }
  return { path, ...place, a: excerpt(a), b: excerpt(b), offset: [...lead].length }
}

function inValue(path: string, a: unknown, b: unknown): RequestDifference {
  const found = inText(path, JSON.stringify(a) ?? "", JSON.stringify(b) ?? "", false)
  return { ...found, ...(a === undefined && { a: null }), ...(b === undefined && { b: null }) }
}

/** Gives a string the shape of the list of text blocks that it is compared with. */
function shapedLike(value: unknown, other: unknown): unknown {
  return typeof value === "string" && Array.isArray(other) ? [{ type: other[0]?.type, text: value }] : value
}

function descend(path: string, first: unknown, second: unknown, ordered: boolean): RequestDifference | undefined {
  const a = shapedLike(first ?? undefined, second)
  const b = shapedLike(second ?? undefined, first)
  if (a === b) return undefined
  if (typeof a === "string" && typeof b === "string") return inText(path, a, b, true)
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = 0; index < Math.max(a.length, b.length); index++) {
      const found = descend(`${path}[${index}]`, a[index], b[index], ordered)
      if (found) return found
    }
    return undefined
  }
  if (!isFields(a) || !isFields(b)) return inValue(path, a, b)
  for (const key of Object.keys({ ...a, ...b })) {
    const found =
      !markerKeys.has(key) && descend(`${path}.${visible(key)}`, a[key], b[key], ordered || orderedKeys.has(key))
    if (found) return found
  }
  return ordered && Object.keys(a).join() !== Object.keys(b).join()
    ? { ...inValue(path, a, b), only: "key-order" }
    : undefined
}

/** A request with its digests. */
export interface DigestedRequest {
  readonly request: ParsedRequest
  readonly digests: RequestDigests
}

interface ItemList {
  readonly items: readonly unknown[]
  readonly toNeutral: ToNeutral<unknown>
  readonly digests: readonly DigestedItem[]
}

function listOf({ request, digests }: DigestedRequest, name: "tools" | "messages"): ItemList {
  const { neutralTool, neutralMessage } = request.format
  return { items: request[name], toNeutral: name === "tools" ? neutralTool : neutralMessage, digests: digests[name] }
}

function inList(name: string, a: ItemList, b: ItemList, length: number, offset = 0): RequestDifference | undefined {
  for (let index = 0; index < length; index++) {
    if (a.digests[index]?.prefix === b.digests[index]?.prefix) continue
    const [old, now] = [a.items[index], b.items[index]]
    const path = `${name}[${index + offset}]`
    const found = descend(path, old, now, false) ?? inValue(path, old, now)
    if (found.only || old === undefined || now === undefined) return found
    const sorted = ({ items, toNeutral }: ItemList): string =>
      items
        .map((item) => canonical(toNeutral(item).content))
        .sort()
        .join()
    const only = slightDifference(fuzzyHashes(a.toNeutral(old).content), fuzzyHashes(b.toNeutral(now).content))
    return {
      ...found,
      only:
        a.digests[index]?.history === b.digests[index]?.history
          ? undefined
          : sorted(a) === sorted(b)
            ? "reordered"
            : only,
    }
  }
  return undefined
}

function inSystem(a: ParsedRequest["system"], b: ParsedRequest["system"]): RequestDifference | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const [old, now] = [a[index]?.text, b[index]?.text]
    const found = descend(`system[${index}]`, old, now, false)
    if (found) return { ...found, only: old && now ? slightDifference(fuzzyHashes(old), fuzzyHashes(now)) : undefined }
  }
  return undefined
}

function inSettings(a: ParsedRequest["settings"], b: ParsedRequest["settings"]): RequestDifference | undefined {
  const name = Object.keys({ ...a, ...b }).find((name) => canonical(a[name]) !== canonical(b[name]))
  return name === undefined ? undefined : inValue(name, a[name], b[name])
}

/** Throws if the body is not a request in a known wire format. */
export function digestBody(body: Fields): DigestedRequest {
  const request = providerOfRequest(body)?.parseRequest(body, {})
  if (!request) throw new Error("it has neither `messages` nor `input`")
  return { request, digests: new RequestDigester(1).digest("", request) }
}

/** Compares two requests as a cache does: markers do not count, and a string equals one text block. */
export function compareRequests(first: DigestedRequest, second: DigestedRequest): Comparison {
  const [a, b] = [first.request, second.request]
  const [before, after] = [a.messages.length, b.messages.length]
  const difference =
    descend("model", a.model, b.model, false) ??
    inList("tools", listOf(first, "tools"), listOf(second, "tools"), Math.max(a.tools.length, b.tools.length)) ??
    inSystem(a.system, b.system) ??
    inSettings(a.settings, b.settings) ??
    inList("messages", listOf(first, "messages"), listOf(second, "messages"), Math.min(before, after), b.offset)
  return { difference: difference ?? null, added: after - before }
}
