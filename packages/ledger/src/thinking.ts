import type { Checkpoint, Ledger, NoteChain } from "./ledger.ts"
import { repliedWith, type Segment } from "./match.ts"
import type { LedgerMessage } from "./planner-input.ts"

export function notedDigest(notes: NoteChain | undefined, systemMessages: boolean): string {
  return (systemMessages ? notes?.asWritten : notes?.asUser) ?? ""
}

/** The requests that may have produced this thinking after `before`. With none, it came from somewhere else. */
function originsOf(ledger: Ledger, before: LedgerMessage, thinking: string): readonly Checkpoint[] {
  const candidates = ledger.at(before.history)
  if (ledger.repliedWith(thinking)) return repliedWith(candidates, thinking)
  // Where calls are settled, one that was not may never have been sent, and the one that was may not have been stored.
  if (ledger.hasSettled) return []
  const unsettled = candidates.filter(({ reply }) => reply === undefined)
  if (unsettled.length === 0) return unsettled
  // A window that has slid can start on a message equal to the one that a longer, unsettled request ended on.
  const slid = ledger
    .checkpoints()
    .some(({ item, reply }) => !reply && item.lastMessage === before.history && item.history !== before.history)
  return slid ? [] : unsettled
}

interface Sending {
  readonly frame: string
  readonly notes: readonly NoteChain[]
  readonly systemMessages: boolean
}

/** A message with thinking. It has `origins` only if each had the frame, history and notes that are about to be sent. */
interface Thought {
  readonly index: number
  readonly origins: readonly Checkpoint[]
}

function thoughtsIn(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  { start, end, compacted }: Segment,
  sending: Sending,
): Thought[] {
  const thoughts: Thought[] = []
  let replyAt = start + 1
  let noteCount = 0
  for (let index = start; index < end; index++) {
    const { role, thinking } = history[index] as LedgerMessage
    if (role !== "assistant") replyAt = index + 1
    if (thinking === undefined) continue
    if (index === start) {
      thoughts.push({ index, origins: compacted?.item.frame === sending.frame ? [compacted] : [] })
      continue
    }
    while (start + (sending.notes[noteCount]?.note.at ?? Infinity) <= replyAt) noteCount++
    const noted = notedDigest(sending.notes[noteCount - 1], sending.systemMessages)
    const origins = originsOf(ledger, history[replyAt - 1] as LedgerMessage, thinking)
    const isSafe = origins.every(({ item }) => item.frame === sending.frame && item.noted === noted)
    thoughts.push({ index, origins: isSafe ? origins : [] })
  }
  return thoughts
}

/** The thinking to leave out: that of the messages before index `from`, and of those in `gaps`. */
export interface OmittedThinking {
  readonly from: number
  readonly gaps: readonly number[]
  /** See `CheckpointItem.thinkingTo`. Counted from the start of the history. */
  readonly to: number | undefined
}

/**
 * What a segment has to leave out so as not to be refused. A block must also follow the block that it followed when it
 * was made, or else be the first. So the newest thinking can go and leave what is before it in the cache, and the gap
 * then stays. Any other that goes takes all before it.
 */
export function unsafeThinking(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  segment: Segment,
  sending: Sending,
): OmittedThinking {
  const { start } = segment
  const thoughts = thoughtsIn(ledger, history, segment, sending)
  let kept: number[] = []
  let from = 0
  for (const [at, { index, origins }] of thoughts.entries()) {
    const before = thoughts[at - 1]?.index
    // Each message of one reply after the first follows that reply's own thinking.
    const isSameReply = origins[0] === thoughts[at - 1]?.origins[0] && before !== start
    for (const { item } of index === start ? [] : origins) {
      const followed = item.thinkingTo && !isSameReply ? start + item.thinkingTo - 1 : before
      while ((kept.at(-1) ?? -1) > (followed ?? -1)) kept.pop()
      if (kept.at(-1) !== followed) kept = []
      if (item.thinkingFrom) from = Math.max(from, start + item.thinkingFrom)
    }
    if (origins.length > 0) kept.push(index)
  }
  const sent = new Set(kept.filter((index) => index >= from))
  const [first = Infinity] = sent
  const omitted = thoughts.map(({ index }) => index).filter((index) => !sent.has(index))
  const gaps = omitted.filter((index) => index > first)
  const last = kept.at(-1) ?? Infinity
  return {
    from: Math.max(from, (omitted.findLast((index) => index < first) ?? -1) + 1),
    gaps,
    to: (gaps.at(-1) ?? -1) > last ? last + 1 : undefined,
  }
}

/** The index after the last message whose thinking is known to be from a model that `isRefused`, or 0. */
export function foreignThinkingEnd(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  isRefused: (model: string) => boolean,
): number {
  let end = 0
  let before: LedgerMessage | undefined
  for (const [index, message] of history.entries()) {
    if (message.role !== "assistant") before = message
    if (message.thinking === undefined || !before) continue
    const origins = originsOf(ledger, before, message.thinking)
    if (origins.some(({ item }) => isRefused(item.cache.model))) end = index + 1
  }
  return end
}
