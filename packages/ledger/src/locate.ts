import type { ReplyItem } from "./items.ts"
import { type Checkpoint, type Ledger, type NoteChain, withNotes } from "./ledger.ts"
import { keyedEnd, original, presumedReplies, type Segment, segmentsOf, sharedStart } from "./match.ts"
import {
  charsUpTo,
  isInReasoningLoop,
  type LedgerMessage,
  type PlannerInput,
  worthwhileChars,
} from "./planner-input.ts"
import { holdsRevoked } from "./revoke.ts"

/** Where a request stands among those that its session has sent. */
export interface Position {
  readonly segments: readonly Segment[]
  /** The index of the last compaction block, or 0. Stored positions count from here. */
  readonly start: number
  /** How many messages its checkpoint covers: all but a prefill. */
  readonly end: number
  /** How many of those the next request can be expected to repeat, if the app only appends. A new note follows them. */
  readonly stableEnd: number
  /** The checkpoint that it continues or repeats, and how many messages the two have in common. */
  readonly previous: Checkpoint | undefined
  readonly shared: number
  readonly isRepeat: boolean
  /** The checkpoint that it takes its baseline from: `previous`, or the one whose reply was its compaction block. */
  readonly source: Checkpoint | undefined
  /** The latest checkpoint of that conversation. */
  readonly latest: Checkpoint | undefined
  /** Its number in the conversation, counted from 0. */
  readonly number: number
  /** The history ends with tool results, so the model is in the middle of its turn. */
  readonly inToolLoop: boolean
  /** That turn has reasoning which a change to anything before it would lose. */
  readonly holdsLoopReasoning: boolean
  /** What this request shows of the replies to earlier calls that were never settled. */
  readonly presumed: readonly ReplyItem[]
}

/**
 * An app that has edited its history still shares its start with an earlier request. A new conversation can open with the
 * same words by chance, so that counts only if it goes further than the earlier request did, or shares much with it.
 */
function editedFrom(ledger: Ledger, { history }: PlannerInput, last: Segment, end: number): [Checkpoint, number] | [] {
  const [checkpoint, shared = 0] = sharedStart(ledger, history, last.continues ? last.replyAt : last.start, end)
  if (!checkpoint) return []
  const goesFurther = end - last.start > (checkpoint.item.cache.length ?? 0)
  const isLong = charsUpTo(history, shared) - charsUpTo(history, last.replyAt) >= worthwhileChars
  return goesFurther || isLong ? [checkpoint, shared] : []
}

export function locate(ledger: Ledger, input: PlannerInput): Position {
  const { history, present, mode } = input
  const segments = segmentsOf(ledger, history, (checkpoint) => !holdsRevoked(checkpoint, present, "inputs"))
  const last = segments.at(-1) as Segment
  const { start } = last
  const end = keyedEnd(history, start)
  let stableEnd = end
  while (stableEnd > start + 1 && input.isTurnScoped(stableEnd - 1)) stableEnd--

  const repeated = mode === "repeat" ? original(ledger, history) : undefined
  const [previous = last.continues, shared = last.replyAt] = repeated
    ? [repeated, end]
    : editedFrom(ledger, input, last, end)
  const source = previous ?? last.compacted
  const latest = source && ledger.latestIn(source.item.conversation)
  const inToolLoop = history.findLast(({ role }) => role === "user")?.isToolResult === true
  return {
    ...{ segments, start, end, stableEnd, previous, shared, source, latest, inToolLoop },
    isRepeat: repeated !== undefined,
    number: latest ? (latest.item.cache.number ?? 0) + 1 : 0,
    holdsLoopReasoning: input.reasoningIsFragile && isInReasoningLoop(history),
    presumed: input.model.bindsThinking ? presumedReplies(ledger, history, last) : [],
  }
}

/**
 * The notes that stand among the messages which this request shares with the previous one. That one's passing notes are
 * left behind, unless the body must be the same or the reply's reasoning is bound to them.
 */
export function inheritedNotes(
  input: PlannerInput,
  { previous, shared, start, end, isRepeat }: Position,
): NoteChain | undefined {
  const { history, reasoningIsFragile, id } = input
  const next = history[shared]
  const isBound =
    reasoningIsFragile && next?.thinking !== undefined && previous?.item.history === history[shared - 1]?.history
  let notes = withNotes(previous?.notes, (isRepeat || isBound ? previous?.item.passing : undefined) ?? [], id)
  // A note may only be last or stand before a reply.
  const lastPlace = shared === end || next?.role === "assistant" ? shared : shared - 1
  while (notes && start + notes.note.at > lastPlace) notes = notes.before
  return notes
}

/** Whether the history belongs to a conversation that has been in the plainest form since a refusal. */
export function staysPlain(ledger: Ledger, history: readonly LedgerMessage[]): boolean {
  if (!ledger.hasPlain) return false
  const last = segmentsOf(ledger, history).at(-1) as Segment
  const [edited] = sharedStart(ledger, history, last.replyAt, history.length)
  // Only a plain request that was answered shows that the form was the cause.
  return [last.continues, last.compacted, edited].some((checkpoint) => checkpoint?.item.isPlain && checkpoint.reply)
}
