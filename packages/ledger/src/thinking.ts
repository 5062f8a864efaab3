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
  const unsettled = candidates.filter(({ reply }) => reply === undefined)
  if (unsettled.length === 0) return unsettled
  // A window that has slid can start on a message equal to the one that a longer, unsettled request ended on.
  const slid = ledger
    .checkpoints()
    .some(({ item, reply }) => !reply && item.lastMessage === before.history && item.history !== before.history)
  return slid ? [] : unsettled
}

/**
 * The index after the last message in a segment whose thinking would be refused, or 0. Thinking is safe only if the
 * request that produced it had the frame, the history and the notes that are about to be sent before it.
 */
export function safeThinkingFrom(
  ledger: Ledger,
  history: readonly LedgerMessage[],
  { start, end, compacted }: Segment,
  sending: { readonly frame: string; readonly notes: readonly NoteChain[]; readonly systemMessages: boolean },
): number {
  let from = 0
  let replyAt = start + 1
  let noteCount = 0
  for (let index = start; index < end; index++) {
    const { role, thinking } = history[index] as LedgerMessage
    if (role !== "assistant") replyAt = index + 1
    if (thinking === undefined) continue
    if (index === start) {
      if (compacted?.item.frame !== sending.frame) from = index + 1
      continue
    }
    while (start + (sending.notes[noteCount]?.note.at ?? Infinity) <= replyAt) noteCount++
    const noted = notedDigest(sending.notes[noteCount - 1], sending.systemMessages)
    const origins = originsOf(ledger, history[replyAt - 1] as LedgerMessage, thinking)
    const safe = origins.length > 0 && origins.every(({ item }) => item.frame === sending.frame && item.noted === noted)
    if (!safe) from = index + 1
    for (const { item } of origins) if (item.thinkingFrom) from = Math.max(from, start + item.thinkingFrom)
  }
  return from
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
