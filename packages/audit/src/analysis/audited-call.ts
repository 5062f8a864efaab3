import type { Model } from "@warmline/models"
import { costUsd, ttlMillis, type Usage } from "@warmline/models"
import type { CacheRules, Marker } from "@warmline/request"
import { inputTokens } from "@warmline/request"
import type { BlockRecord, CallRecord, MessageRecord, RequestRecord, ToolRecord } from "../records/record.ts"

/** A message, linked to the nearest earlier one that the records show. Equal histories share these objects. */
export interface HistoryMessage extends MessageRecord {
  readonly before: HistoryMessage | undefined
}

/** The tools and the system prompt. Calls that sent the same ones share one object. */
export interface ToolsAndSystem {
  readonly key: string
  readonly tools: readonly ToolRecord[]
  readonly system: readonly BlockRecord[]
  readonly toolsKey: string
  readonly chars: number
}

/** How many characters of one section's text a request carries. */
export interface SectionText {
  /** In notes, whether they still count or not. */
  readonly noteChars: number
  /** In the text that counts now, with the diffs that follow it. */
  readonly liveChars: number
  /** In large texts that have been replaced, and in small ones. */
  readonly deadChars: number
  readonly smallDeadChars: number
}

/** What the audit keeps of a call, to compare later ones with. */
export interface AuditedCall extends Omit<CallRecord, "format" | "kind" | "continues" | "request" | "usage"> {
  readonly sessionKey: string
  /** False for a call that only serves as a predecessor. */
  readonly isCounted: boolean
  /** Its number in the report, if it is counted. */
  number: number | undefined
  conversation: string
  /** The model that its conversation began on, if that was another. */
  earlierModel: Model | undefined
  /** The tokens that it should have read and did not. */
  lostTokens: number
  sectionText: ReadonlyMap<string, SectionText> | undefined
  readonly modelInfo: Model
  readonly cacheRules: CacheRules
  readonly usage: Usage
  /** Absent where the log holds only usage. */
  readonly request: Omit<RequestRecord, "tools" | "system" | "after" | "messages"> | undefined
  readonly toolsAndSystem: ToolsAndSystem | undefined
  /** Absent where the server holds the history. */
  readonly lastMessage: HistoryMessage | undefined
  readonly thinkingFrom: number
  /** How many tokens the provider held for this prefix afterwards. */
  cachedTokens: number
  /** When the cached tokens were last used. They expire `lifetime` milliseconds later. */
  lastUsed: number | undefined
  lifetime: number
  /** Whether a later call's history holds this call's reply. */
  isReplyKept: boolean
  /** Whether any later call was compared with it, even one that only repeated it. */
  isContinued: boolean
  /** The tokens of the notes that its history carries, by section. */
  notes: ReadonlyMap<string, number> | undefined
}

export function markersOnly(call: AuditedCall): boolean {
  return call.request?.markersOnly ?? call.cacheRules.usesMarkers
}

export function lastMarker(call: AuditedCall): Marker | undefined {
  return call.request?.markers.at(-1)
}

/** What this call would have cost with this usage. */
export function costOf(call: AuditedCall, usage: Usage): number | null {
  return costUsd(call.modelInfo, usage)
}

/** What it costs to write `tokens`, for the lifetime that most of this call's write had, above sending them uncached. */
export function writePremium(call: AuditedCall, tokens: number): number | null {
  const writtenLong = (call.usage.writtenLong ?? 0) > call.usage.written / 2 ? tokens : 0
  const written = costOf(call, { uncached: 0, written: tokens, writtenLong, read: 0, output: 0 })
  const uncached = costOf(call, { uncached: tokens, written: 0, read: 0, output: 0 })
  return written === null || uncached === null ? null : Math.max(0, written - uncached)
}

/** The size of the notes that were sent after the last marker, and that the next request leaves out. */
function passingChars({ delivery }: AuditedCall): number {
  return delivery?.notes.reduce((sum, { as, chars }) => sum + (as === "passing" ? chars : 0), 0) ?? 0
}

function charsOf(call: AuditedCall): number {
  let noteChars = 0
  for (const text of call.sectionText?.values() ?? []) noteChars += text.noteChars
  // Where the earlier records are gone, the dead text is all that is known of the notes.
  const added = Math.max(noteChars, call.delivery?.deadChars ?? 0) + passingChars(call)
  return (call.toolsAndSystem?.chars ?? 0) + (call.lastMessage?.chars ?? 0) + added
}

/** The tokens of a request that the next one is to send again: all but its passing notes. */
export function lastingTokens(call: AuditedCall): number {
  const passing = passingChars(call)
  return inputTokens(call.usage) - (passing && tokensIn(call, passing))
}

/** The tokens in `chars` of this request, at the rate that its usage shows. */
export function tokensIn(call: AuditedCall, chars: number): number {
  const unseen = call.toolsAndSystem?.tools.length ? call.cacheRules.toolPreambleTokens : 0
  return Math.round(Math.max(0, inputTokens(call.usage) - unseen) * Math.min(1, chars / (charsOf(call) || 1)))
}

/** Providers that cache by themselves do so in steps of this many tokens. */
export const cacheStep = 128

export function tokensCachedBy(call: AuditedCall, previous: AuditedCall | undefined): number {
  const { usage } = call
  // The usage of a server's tool loop is summed over its passes, and says nothing of the prefix.
  if (call.server === "tools") return Math.min(previous?.cachedTokens ?? 0, usage.read + usage.written)
  if (markersOnly(call) || usage.written > 0) return usage.read + usage.written
  const total = lastingTokens(call)
  return total < call.modelInfo.minimum ? 0 : Math.max(usage.read, total - (total % cacheStep))
}

export function lifetimeOf(call: AuditedCall, previous: AuditedCall | undefined): number {
  // Older records give five minutes for models that keep entries far longer. Where it is true, the response says so too.
  const isGuess = call.modelInfo.retention !== undefined && call.request?.lifetime === ttlMillis["5m"]
  const stated = (isGuess ? undefined : call.request?.lifetime) ?? call.retention
  if (stated !== undefined) return stated
  if (!call.cacheRules.usesMarkers) return call.cacheRules.lifetime(call.modelInfo)
  // A read renews an entry for the lifetime that it was written with.
  if (call.usage.written === 0 && previous) return previous.lifetime
  return ttlMillis[lastMarker(call)?.ttl ?? (call.usage.writtenLong ? "1h" : "5m")]
}

/** How long the entry of `earlier` had gone unused when `call` left. Zero if the log has no times. */
export function idleBefore(call: AuditedCall, earlier: AuditedCall): number {
  return call.time === undefined || earlier.lastUsed === undefined ? 0 : call.time - earlier.lastUsed
}

export function isLive(earlier: AuditedCall, call: AuditedCall): boolean {
  return idleBefore(call, earlier) < earlier.lifetime
}

/** The name of the first setting that differs between two calls. */
export function changedSetting(a: AuditedCall, b: AuditedCall): string | undefined {
  const ours = a.request?.settings ?? {}
  const theirs = b.request?.settings ?? {}
  return Object.keys({ ...ours, ...theirs }).find((name) => ours[name] !== theirs[name])
}

/** Whether two calls are alike in everything but their messages. */
export function sameSetup(a: AuditedCall, b: AuditedCall): boolean {
  return a.model === b.model && a.toolsAndSystem?.key === b.toolsAndSystem?.key && changedSetting(a, b) === undefined
}

/** A key for the history up to this message, which ignores key order and thinking blocks. */
export function looseHistoryKey(message: HistoryMessage): string {
  return message.prefix.split(".", 1)[0] as string
}

/** The earliest pair of messages that is known to differ between two histories. */
export function firstDifferentMessages(
  a: HistoryMessage | undefined,
  b: HistoryMessage | undefined,
): readonly [HistoryMessage, HistoryMessage] | undefined {
  let pair: [HistoryMessage, HistoryMessage] | undefined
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

/** The messages from `lastMessage` backwards, `limit` at most. */
export function messagesBackFrom(lastMessage: HistoryMessage | undefined, limit: number): HistoryMessage[] {
  const messages: HistoryMessage[] = []
  for (let message = lastMessage; message && messages.length < limit; message = message.before) messages.push(message)
  return messages
}
