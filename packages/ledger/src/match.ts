import type { ReplyItem } from "./items.ts"
import type { Checkpoint, Ledger } from "./ledger.ts"
import { trailDigestLength } from "./ledger.ts"
import type { LedgerMessage } from "./planner-input.ts"

/** A run of messages from one compaction block to the next. The provider reads only the last run. */
export interface Segment {
  readonly start: number
  readonly end: number
  /** The checkpoint that it continues, and the index of that one's reply. */
  readonly continues: Checkpoint | undefined
  readonly replyAt: number
  /** The checkpoint whose reply was the compaction block that it starts with. */
  readonly compacted: Checkpoint | undefined
}

/** Says whether a checkpoint was made for the same people as the request in hand. */
type Fits = (checkpoint: Checkpoint) => boolean

/** Of checkpoints that match a history equally well, how many of the latest are tried for one that fits. */
const tiesTried = 32

/** Tells a reply from others to the same request: by its thinking if it has any, or else by what it says. */
function replyId(reply: LedgerMessage): string {
  return reply.thinking ?? reply.history
}

export function replyItem(checkpoint: string, reply: LedgerMessage): ReplyItem {
  return { type: "reply", id: `${checkpoint}/reply`, checkpoint, reply: replyId(reply), compaction: reply.compaction }
}

/**
 * The reply that a segment has, for the calls on its history that were never settled. Without it, such a call could
 * later be taken for the origin of any reply that follows the same words.
 */
export function presumedReplies(ledger: Ledger, history: readonly LedgerMessage[], segment: Segment): ReplyItem[] {
  const reply = history[segment.replyAt]
  if (!segment.continues || !reply || segment.replyAt >= keyedEnd(history, segment.start)) return []
  // See `originsOf`.
  if (reply.thinking && ledger.hasSettled) return []
  const id = replyId(reply)
  const candidates = ledger.at(segment.continues.item.history)
  // A reply that is known to come from another history says nothing of these calls.
  if (ledger.repliedWith(id) && segment.continues.reply?.reply !== id) return []
  return candidates
    .filter((candidate) => candidate.reply === undefined)
    .map(({ item }) => ({ type: "reply", id: `${item.id}/presumed`, checkpoint: item.id, reply: id, presumed: true }))
}

/** How much of a segment a checkpoint is keyed by. A prefill is left out, as the reply is joined to it. */
export function keyedEnd(history: readonly LedgerMessage[], start: number): number {
  let end = history.length
  while (end > start + 1 && history[end - 1]?.role === "assistant") end--
  return end
}

/** The checkpoint of the request that this history repeats, with or without the start of that one's reply. */
export function original(ledger: Ledger, history: readonly LedgerMessage[]): Checkpoint | undefined {
  const start = Math.max(
    0,
    history.findLastIndex(({ compaction }) => compaction !== undefined),
  )
  const candidates = ledger.at(history[keyedEnd(history, start) - 1]?.history ?? "")
  // The latest may be a repeat itself, on another model.
  const latest = candidates.at(-1)?.item
  return candidates.find(({ item }) => item.frame === latest?.frame && item.noted === latest.noted)
}

/** Those of the candidates that got this reply: the ones that were settled with it, or else are presumed to have. */
export function repliedWith(candidates: readonly Checkpoint[], id: string): Checkpoint[] {
  const holders = candidates.filter(({ reply }) => reply?.reply === id)
  const settled = holders.filter(({ reply }) => !reply?.presumed)
  return settled.length > 0 ? settled : holders
}

function bestOf(candidates: readonly Checkpoint[], reply: LedgerMessage, fits: Fits): Checkpoint | undefined {
  if (candidates.length < 2) return candidates[0]
  // A reply with thinking that no checkpoint holds can only be from a call that was never settled.
  const unsettled = reply.thinking ? candidates.filter((candidate) => candidate.reply === undefined) : []
  const ties = [repliedWith(candidates, replyId(reply)), unsettled].find((list) => list.length > 0) ?? candidates
  return ties.slice(-tiesTried).findLast(fits) ?? ties.at(-1)
}

/** The checkpoint with the longest history that the messages extend by a reply, and the index of that reply. */
function longest(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  { start, last, fits }: { readonly start: number; readonly last: number; readonly fits: Fits },
): [Checkpoint, number] | [] {
  for (let index = last; index > start; index--) {
    const reply = history[index] as LedgerMessage
    if (reply.role !== "assistant") continue
    const best = bestOf(ledger.at((history[index - 1] as LedgerMessage).history), reply, fits)
    if (best) return [best, index]
  }
  return []
}

export function segmentsOf(ledger: Ledger, history: readonly LedgerMessage[], fits: Fits = () => true): Segment[] {
  const segments: Segment[] = []
  let start = 0
  for (let end = 1; end <= Math.max(history.length, 1); end++) {
    if (end < history.length && history[end]?.compaction === undefined) continue
    const last = Math.min(end, history.length - 1)
    const [continues, replyAt = start] = longest(ledger, history, { start, last, fits })
    const block = history[start]?.compaction
    const before = segments.at(-1)
    const compacted = (block && ledger.compactedAt(block)) || (before?.replyAt === start ? before.continues : undefined)
    segments.push({ start, end: Math.min(end, history.length), continues, replyAt, compacted })
    start = end
  }
  return segments
}

/** Of a long run of new messages, a trail has the first few and the last. */
const trailed = { first: 8, last: 128 }

/** See `CheckpointItem.trail`. It covers the messages from index `from` to before `end`. */
export function trailOf(history: readonly LedgerMessage[], from: number, end: number): string {
  const added = history.slice(from, end)
  added.splice(trailed.first, added.length - trailed.first - trailed.last)
  return added.map((message) => message.history.slice(0, trailDigestLength)).join("")
}

/** The latest request that began with more than `atLeast` of the first `end` messages, and how many it shares. */
export function sharedStart(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  atLeast: number,
  end: number,
): [Checkpoint, number] | [] {
  for (let shared = ledger.newest ? end : 0; shared > atLeast; shared--) {
    const checkpoint = ledger.through((history[shared - 1] as LedgerMessage).history)
    if (checkpoint) return [checkpoint, shared]
  }
  return []
}
