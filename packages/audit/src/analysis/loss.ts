import { costUsd, lookback, ttlMillis, type Usage } from "@warmline/models"
import { inputTokens } from "@warmline/request"
import {
  type AuditedCall,
  cacheStep,
  idleBefore,
  isLive,
  lastingTokens,
  lastMarker,
  markersOnly,
  messagesBackFrom,
  tokensIn,
} from "./audited-call.ts"
import { type BreakingChange, breakingChanges } from "./breaking-changes.ts"
import type { Cause, Reason } from "./findings.ts"
import type { Predecessor } from "./predecessors.ts"
import { type Share, shareLoss } from "./shares.ts"

export interface Loss {
  /** The earliest cause. */
  readonly why: Reason
  readonly tokens: number
  /** Every cause with its part of the loss. Absent where `why` bears all of it. */
  readonly shares?: readonly Share[]
  /** The call of another conversation that wrote the same prefix at the same time. */
  readonly racer?: AuditedCall
}

/** How long a response is taken to need to begin, where the record does not say. */
const firstByteMs = 1000
/** The provider's own tokens around each message make counts differ by this many. */
const framingTokens = 16
/** An unmarked end of a request that is shorter than this is not worth a finding. */
const shortTailTokens = 1024

const diagnoses: ReadonlyArray<readonly [RegExp, Cause]> = [
  [/^model_changed$/, "model"],
  [/^system_changed$/, "system"],
  [/^tools_changed$/, "tools"],
  [/^(messages|input)_changed$/, "history"],
  [/^context_compacted$/, "compaction"],
  [/_changed$/, "settings"],
]

/** Whether the later of two calls left before the response to the earlier began, when its entry could not be read. */
export function startedTogether(a: AuditedCall, b: AuditedCall): boolean {
  if (a.time === undefined || b.time === undefined) return false
  const answered = (a.time < b.time ? a.answered : b.answered) ?? Math.min(a.time, b.time) + firstByteMs
  return a.time === b.time || Math.max(a.time, b.time) < answered
}

/** The loss below which nothing is reported. Without a visible cause it takes more, as counts are noisy. */
export function ignoredLoss(call: AuditedCall, expected: number, visible: boolean): number {
  if (!markersOnly(call))
    return Math.max(cacheStep * (visible ? 1 : 2), visible && call.cacheRules.isExact ? 0 : expected * 0.1)
  if (visible) return framingTokens
  return call.request ? Math.max(cacheStep, expected * 0.02) : Math.max(1024, expected * 0.05)
}

function compaction(
  { call: earlier, how, joinsAt }: Predecessor,
  call: AuditedCall,
  changed: boolean,
): Reason | undefined {
  if (call.server === "context-edit") return { cause: "compaction", event: "context-edit" }
  const added = messagesBackFrom(call.lastMessage, joinsAt ? (call.lastMessage?.index ?? 0) - joinsAt.index : 3)
  if (call.server === "compaction" || added.some((message) => message.compaction))
    return { cause: "compaction", event: "compact" }
  // An event that left the request as it was cannot have caused a miss.
  const relevant = changed || how !== "extends" || !call.request
  return relevant && call.reset && call.reset.count !== earlier.reset?.count
    ? { cause: "compaction", event: call.reset.event }
    : undefined
}

/** Why a request that only grew did not find what its predecessor wrote. */
function unchangedMiss({ call: earlier, joinsAt, how }: Predecessor, call: AuditedCall): Reason {
  const written = lastMarker(earlier)?.position
  const markers = call.request?.markers ?? []
  if (markersOnly(call) && call.usage.read + call.usage.written === 0 && markers.length === 0)
    return { cause: "no-marker" }
  if (
    how === "extends" &&
    call.lastMessage &&
    earlier.lastMessage &&
    written !== undefined &&
    call.cacheRules.usesMarkers
  ) {
    const beyond = markers.filter(({ position }) => position >= written)
    if (beyond.length === 0) return { cause: "no-marker" }
    if (beyond.every(({ position }) => position - written >= lookback)) return { cause: "lookback" }
    if (earlier.lifetime < ttlMillis["1h"] && beyond.some(({ ttl }) => ttl === "1h")) {
      return { cause: "settings", at: { area: "settings", name: "cache_control.ttl" } }
    }
  }
  const diagnosed = diagnoses.find(([pattern]) => pattern.test(call.diagnosis ?? ""))
  if (diagnosed) return { cause: diagnosed[1] }
  if (call.hint === "thinking-level") return { cause: "settings", at: { area: "settings", name: "thinking level" } }
  if (call.hint === "thinking-dropped") return { cause: "history", change: "thinking" }
  const added = messagesBackFrom(call.lastMessage, joinsAt ? (call.lastMessage?.index ?? 0) - joinsAt.index : 0)
  if (call.lastMessage && !added.some(({ role }) => role === "assistant") && startedTogether(earlier, call))
    return { cause: "parallel-start" }
  const strings = (call.request?.strings ?? 0) - added.filter((message) => message.string).length
  return joinsAt && strings !== earlier.request?.strings
    ? { cause: "unknown", suspect: "string-or-block" }
    : { cause: "unknown" }
}

/** Tokens that were sent twice and that the predecessor never put in the cache. */
function neverCached({ call: earlier, how }: Predecessor, call: AuditedCall): Loss | undefined {
  if (how !== "extends" || !earlier.request || earlier.purpose || earlier.server || !isLive(earlier, call))
    return undefined
  const sent = lastingTokens(earlier)
  const tokens = Math.min(sent, inputTokens(call.usage)) - call.usage.read
  const marker = lastMarker(earlier)
  if (tokens <= framingTokens || !markersOnly(earlier)) return undefined
  if (earlier.cachedTokens === 0) {
    if (!marker) return sent < earlier.modelInfo.minimum ? undefined : { why: { cause: "no-marker" }, tokens }
    const marked = marker.area === "messages" ? sent : tokensIn(earlier, earlier.toolsAndSystem?.chars ?? 0)
    // The estimate is rough, and a published minimum can be out of date.
    if (marked < earlier.modelInfo.minimum * 1.25)
      return { why: { cause: "below-minimum" }, tokens: Math.min(tokens, marked) }
  }
  const unmarked =
    earlier.lastMessage &&
    marker &&
    marker.area !== "messages" &&
    Math.min(tokens, earlier.usage.uncached) >= shortTailTokens
  return unmarked ? { why: { cause: "no-marker" }, tokens } : undefined
}

/** How many tokens `call` should have read, given what its predecessor cached. */
function expectedRead(
  { call: earlier, how, joinsAt }: Predecessor,
  call: AuditedCall,
  why: Reason | undefined,
): number {
  const paid = !call.request && call.usage.written > 0 ? call.usage.read + call.usage.written : inputTokens(call.usage)
  const most = Math.min(earlier.cachedTokens, paid)
  const toolsAndSystem = call.toolsAndSystem?.chars ?? 0
  if (why?.cause === "compaction" && why.event !== "clear") return most
  if (how === "restarts") return call.toolsAndSystem ? Math.min(most, tokensIn(call, toolsAndSystem)) : most
  if (how === "extends") return most
  const cut = Math.max(0, (earlier.lastMessage?.chars ?? 0) - (joinsAt?.chars ?? 0))
  const added = (call.lastMessage?.chars ?? 0) - (joinsAt?.chars ?? 0)
  // What is left of the old history can be had from either end. The smaller estimate has the smaller error.
  const left = cut <= added ? inputTokens(earlier.usage) - tokensIn(earlier, cut) : paid - tokensIn(call, added)
  return Math.min(most, left)
}

/** The changes to blame. A compaction or an expiry would have lost the entry anyway, so then a change cost nothing more. */
function changesToBlame(
  predecessor: Predecessor,
  call: AuditedCall,
  changes: readonly BreakingChange[],
): readonly BreakingChange[] {
  const earlier = predecessor.call
  const alone = (why: Reason): BreakingChange[] => [{ why, charsBefore: 0 }]
  const cleared = changes.filter(({ why }) => why.rewriteCause === "clear")
  if (cleared.length > 0) return cleared
  const first = changes[0]?.why
  const compacted =
    compaction(predecessor, call, first !== undefined) ?? (first?.cause === "compaction" ? first : undefined)
  if (compacted) return alone(compacted)
  if (!isLive(earlier, call)) return alone({ cause: "expired", idleMs: idleBefore(call, earlier) })
  return first ? changes.filter(({ why }) => why.cause !== "compaction") : alone(unchangedMiss(predecessor, call))
}

/**
 * Finds the tokens that `call` should have read from the cache and did not.
 * The provider's usage decides: if it shows no loss there is no finding, whatever changed.
 */
export function findLoss(predecessor: Predecessor, call: AuditedCall): Loss | undefined {
  const earlier = predecessor.call
  const { read } = call.usage
  if (call.blind) return undefined
  if (read >= earlier.cachedTokens && (earlier.usage.uncached <= framingTokens || !earlier.request)) return undefined
  const changes = breakingChanges(predecessor, call)
  const changed = changes.length > 0
  const blamed = changesToBlame(predecessor, call, changes)
  const { why } = blamed[0] as BreakingChange
  const expected = expectedRead(predecessor, call, why)
  // A restart is measured by an estimate of the tools and system prompt, which is too rough to call a small gap a loss.
  const slack = predecessor.how === "restarts" && !changed && why.event !== "compact" ? expected * 0.5 : 0
  const visible = why.cause !== "unknown" && (call.request !== undefined || why.cause === "compaction")
  if (expected - read > Math.max(slack, ignoredLoss(call, expected, visible))) {
    const causes = blamed.map(({ why, charsBefore }) => ({ why, start: tokensIn(call, charsBefore) }))
    return { why, tokens: expected - read, shares: shareLoss(causes, read, expected) }
  }
  return changed || why.cause === "compaction" ? undefined : neverCached(predecessor, call)
}

/** The usage of the same call had it read `tokens` more. They come off the front of what it wrote. */
export function withHit(usage: Usage, tokens: number): Usage {
  const fromWritten = Math.min(tokens, usage.written)
  return {
    uncached: usage.uncached - (tokens - fromWritten),
    written: usage.written - fromWritten,
    writtenLong: Math.max(0, (usage.writtenLong ?? 0) - fromWritten),
    read: usage.read + tokens,
    output: usage.output,
  }
}

/** What a loss cost above a hit. */
export function priceOf(call: AuditedCall, { why, tokens }: Loss): number | null {
  let hit = withHit(call.usage, tokens)
  // With a marker, the new tokens would have been written, at a premium.
  if (why.cause === "no-marker") hit = { ...hit, uncached: 0, written: hit.written + hit.uncached }
  const paid = costUsd(call.modelInfo, call.usage)
  return paid === null ? null : Math.max(0, paid - (costUsd(call.modelInfo, hit) ?? 0))
}
