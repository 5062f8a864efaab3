import { HistoryReader } from "../history.ts"
import { likeness, type Slight, slightDifference } from "../likeness.ts"
import type { Listed, Outline } from "../outline.ts"
import { canonical } from "../snapshot.ts"
import { type Fields, isFields } from "./fields.ts"
import { outlineWire, wireOf } from "./wire.ts"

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

function inList(
  name: string,
  a: Listed<unknown>,
  b: Listed<unknown>,
  length: number,
  offset = 0,
): RequestDifference | undefined {
  for (let index = 0; index < length; index++) {
    if (a.seen[index]?.prefix === b.seen[index]?.prefix) continue
    const [old, now] = [a.items[index], b.items[index]]
    const path = `${name}[${index + offset}]`
    const found = descend(path, old, now, false) ?? inValue(path, old, now)
    if (found.only || old === undefined || now === undefined) return found
    const sorted = ({ items, shape }: Listed<unknown>): string =>
      items
        .map((item) => canonical(shape(item).content))
        .sort()
        .join()
    const only = slightDifference(likeness(a.shape(old).content), likeness(b.shape(now).content))
    return {
      ...found,
      only:
        a.seen[index]?.history === b.seen[index]?.history ? undefined : sorted(a) === sorted(b) ? "reordered" : only,
    }
  }
  return undefined
}

function inSystem(a: Outline["system"], b: Outline["system"]): RequestDifference | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const [old, now] = [a[index]?.text, b[index]?.text]
    const found = descend(`system[${index}]`, old, now, false)
    if (found) return { ...found, only: old && now ? slightDifference(likeness(old), likeness(now)) : undefined }
  }
  return undefined
}

function inSettings(a: Outline["settings"], b: Outline["settings"]): RequestDifference | undefined {
  const name = Object.keys({ ...a, ...b }).find((name) => canonical(a[name]) !== canonical(b[name]))
  return name === undefined ? undefined : inValue(name, a[name], b[name])
}

/** Throws if the body is not a request to Anthropic or OpenAI. */
export function outlineBody(request: Fields): Outline<unknown, unknown> {
  if (request.messages === undefined && request.input === undefined)
    throw new Error("it has neither `messages` nor `input`")
  return outlineWire(new HistoryReader(), wireOf(request), request, {})
}

/** Compares two requests as a cache does: markers do not count, and a string equals one text block. */
export function compareRequests(a: Outline<unknown, unknown>, b: Outline<unknown, unknown>): Comparison {
  const [before, after] = [a.messages.items.length, b.messages.items.length]
  const difference =
    descend("model", a.model, b.model, false) ??
    inList("tools", a.tools, b.tools, Math.max(a.tools.items.length, b.tools.items.length)) ??
    inSystem(a.system, b.system) ??
    inSettings(a.settings, b.settings) ??
    inList("messages", a.messages, b.messages, Math.min(before, after), b.offset)
  return { difference: difference ?? null, added: after - before }
}
