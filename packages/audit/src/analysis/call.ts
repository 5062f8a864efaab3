import type { Model } from "@warmline/models"
import { ttlMillis, type Usage } from "@warmline/models"
import type { CacheRules, Marker } from "@warmline/request"
import { inputTokens } from "@warmline/request"
import type { BlockRecord, CallRecord, MessageRecord, RequestRecord, ToolRecord } from "../records/record.ts"

/** A message, linked to the nearest earlier one that the records show. Equal histories share their links. */
export interface Link extends MessageRecord {
  readonly before: Link | undefined
}

/** The tools and the system prompt. Equal heads are one object. */
export interface Head {
  readonly key: string
  readonly tools: readonly ToolRecord[]
  readonly system: readonly BlockRecord[]
  readonly toolsKey: string
  readonly chars: number
}

/** What the engine keeps of a call, to compare later ones with. */
export interface Call extends Omit<CallRecord, "format" | "kind" | "continues" | "request" | "usage"> {
  readonly sessionKey: string
  readonly facts: Model
  readonly cacheRules: CacheRules
  readonly usage: Usage
  /** Absent where the log holds only usage. */
  readonly request: Omit<RequestRecord, "tools" | "system" | "after" | "messages"> | undefined
  readonly head: Head | undefined
  /** The last message. Absent where the server holds the history. */
  readonly tip: Link | undefined
  readonly thinkingFrom: number
  /** How many tokens the provider held for this prefix afterwards. */
  cached: number
  /** When those were last used, and for how long they then live. */
  used: number | undefined
  lifetime: number
  /** Whether a later call holds its reply. */
  followed: boolean
  /** The tokens of the notes that its history carries, by section. */
  notes: ReadonlyMap<string, number> | undefined
}

export function markersOnly(call: Call): boolean {
  return call.request?.markersOnly ?? call.cacheRules.usesMarkers
}

export function lastMarker(call: Call): Marker | undefined {
  return call.request?.markers.at(-1)
}

function charsOf(call: Call): number {
  return (call.head?.chars ?? 0) + (call.tip?.chars ?? 0)
}

/** The tokens in `chars` of this request, at the rate that its usage shows. */
export function tokensIn(call: Call, chars: number): number {
  const unseen = call.head?.tools.length ? call.cacheRules.toolPreambleTokens : 0
  return Math.round(Math.max(0, inputTokens(call.usage) - unseen) * Math.min(1, chars / (charsOf(call) || 1)))
}

/** Providers that cache by themselves do so in steps of this many tokens. */
export const cacheStep = 128

export function cachedBy(call: Call, previous: Call | undefined): number {
  const { usage } = call
  // The usage of a server's tool loop is summed over its passes, and says nothing of the prefix.
  if (call.server === "tools") return Math.min(previous?.cached ?? 0, usage.read + usage.written)
  if (markersOnly(call) || usage.written > 0) return usage.read + usage.written
  const total = inputTokens(usage)
  return total < call.facts.minimum ? 0 : Math.max(usage.read, total - (total % cacheStep))
}

export function lifetimeOf(call: Call, previous: Call | undefined): number {
  const stated = call.request?.lifetime ?? call.retention
  if (stated !== undefined) return stated
  if (!call.cacheRules.usesMarkers) return call.cacheRules.lifetime(call.facts)
  // A read renews an entry for the lifetime that it was written with.
  if (call.usage.written === 0 && previous) return previous.lifetime
  return ttlMillis[lastMarker(call)?.ttl ?? (call.usage.writtenLong ? "1h" : "5m")]
}

/** How long the entry of `earlier` had gone unused when `call` left. Zero if the log has no times. */
export function idleBefore(call: Call, earlier: Call): number {
  return call.time === undefined || earlier.used === undefined ? 0 : call.time - earlier.used
}

export function isLive(earlier: Call, call: Call): boolean {
  return idleBefore(call, earlier) < earlier.lifetime
}

/** The first setting that differs. */
export function changedSetting(a: Call, b: Call): string | undefined {
  const ours = a.request?.settings ?? {}
  const theirs = b.request?.settings ?? {}
  return Object.keys({ ...ours, ...theirs }).find((name) => ours[name] !== theirs[name])
}

/** Whether two calls are alike in everything but their messages. */
export function sameSetup(a: Call, b: Call): boolean {
  return a.model === b.model && a.head?.key === b.head?.key && changedSetting(a, b) === undefined
}

/** The part of a prefix that ignores key order and thinking. */
export function historyOf(link: Link): string {
  return link.prefix.split(".", 1)[0] as string
}

/** The earliest pair of messages that is known to differ between two histories. */
export function parting(a: Link | undefined, b: Link | undefined): readonly [Link, Link] | undefined {
  let pair: [Link, Link] | undefined
  while (a && b) {
    if (a.index > b.index) a = a.before
    else if (b.index > a.index) b = b.before
    else if (a.prefix === b.prefix) break
    else {
      pair = [a, b]
      a = a.before
      b = b.before
    }
  }
  return pair
}

/** The messages from `tip` backwards, `limit` at most. */
export function recent(tip: Link | undefined, limit: number): Link[] {
  const links: Link[] = []
  for (let link = tip; link && links.length < limit; link = link.before) links.push(link)
  return links
}
