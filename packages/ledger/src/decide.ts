import { digest } from "@warmline/layout"
import { type CarriedOver, carryOver, type Surroundings } from "./carry-over.ts"
import { type Told, writeNotes } from "./changes.ts"
import type { CheckpointItem, ReplyItem } from "./items.ts"
import { type Checkpoint, type Ledger, listNotes, type NoteChain, withNotes } from "./ledger.ts"
import { keyedEnd, original, presumedReplies, type Segment, segmentsOf } from "./match.ts"
import { holdsRevoked } from "./revoke.ts"
import { notedDigest, safeThinkingFrom } from "./thinking.ts"
import { type Describe, noteText } from "./wording.ts"

export interface LedgerRequest extends Surroundings {
  /** The id for the request's checkpoint. */
  readonly id: string
  /** A digest of the tools and of the app's own system prompt. */
  readonly frame: string
  readonly model: { readonly systemMessages: boolean; readonly bindsThinking: boolean }
  /** `closed`: nothing may follow the last message. `repeat`: the body must equal an earlier one. */
  readonly mode?: "closed" | "repeat" | undefined
  /** The provider has refused this history's thinking, whatever the ledger believes. */
  readonly withoutThinking?: boolean | undefined
  readonly describe: Describe
  /** The digest that the message at this index would have as a history of its own. */
  readonly digestAlone: (index: number) => string | undefined
}

export interface PlacedNote {
  /** It follows this many messages: as a system message there, or at the end of the last user message among them. */
  readonly at: number
  readonly role: "system" | "user"
  readonly text: string
}

export interface Decision extends Pick<CarriedOver, "baseline" | "cause" | "rewritten" | "escapedBefore"> {
  /** Every note to send, in order. */
  readonly notes: readonly PlacedNote[]
  /** Leave thinking out of the messages before this index. */
  readonly thinkingFrom: number
  /** The changes that this request is the first to tell. */
  readonly told: readonly Told[]
  readonly deferred: readonly string[]
  /** The checkpoint that this request continues or repeats. */
  readonly previous: Checkpoint | undefined
  /** How many of the messages the checkpoint covers: all but a prefill. */
  readonly length: number
  /** How many of the messages the conversation's previous request sent. */
  readonly previousLength: number
  readonly continued: boolean
  readonly checkpoint: Omit<CheckpointItem, "cache">
  /** What this request shows of the replies to earlier calls that were never settled. */
  readonly presumed: readonly ReplyItem[]
}

/**
 * Whether a note can go after the first `end` messages, which is ahead of any prefill. A paused reply that is sent
 * back is no prefill: its thinking is bound to what stood before it, and its user turn has had its note.
 */
function hasPlaceForNote({ history, mode }: LedgerRequest, end: number, isAnswered: boolean): boolean {
  if (mode === "closed" || (isAnswered && history.slice(end).some(({ thinking }) => thinking))) return false
  return history.findLast(({ role }, index) => index < end && role !== "system")?.role === "user"
}

/** The notes of a segment that the server has summarised. They stay only while nothing in them has to go. */
function earlierNotes(
  { continues }: Segment,
  { baseline }: CarriedOver,
  { present }: LedgerRequest,
): NoteChain | undefined {
  return continues?.baseline.id === baseline.id && !holdsRevoked(continues, present) ? continues.notes : undefined
}

/** Decides what a request tells the model. Pure: it reads the ledger, and returns the checkpoint to add to it. */
export function decide(ledger: Ledger, request: LedgerRequest): Decision {
  const { id, history, present, model, mode, describe } = request
  const { systemMessages } = model
  const segments = segmentsOf(ledger, history, (checkpoint) => !holdsRevoked(checkpoint, present, "inputs"))
  const last = segments.at(-1) as Segment
  const end = keyedEnd(history, last.start)
  const key = history[end - 1]?.history ?? ""
  const repeated = mode === "repeat" ? original(ledger, history) : undefined
  const previous = repeated ?? last.continues
  const source = previous ?? last.compacted
  const escapedBefore = Math.min(last.start + (previous?.item.escapedBefore ?? 0), repeated ? end : last.replyAt)

  const carried = carryOver(ledger, request, { previous: source, compacted: !previous, escapedBefore })
  const { baseline, changes, cause, rewritten } = carried
  const isAnswered = cause === undefined && previous?.item.history === key
  const open = !(repeated && isAnswered) && hasPlaceForNote(request, end, isAnswered)
  const { notes: added, told } = writeNotes(open ? changes : [], { at: end - last.start, systemMessages, describe })
  const latest = withNotes(carried.notes, added, id)

  const frame = digest(`${baseline.id} ${request.frame}`)
  const notes: PlacedNote[] = []
  let thinkingFrom = request.withoutThinking ? history.length : 0
  for (const segment of segments) {
    const { start, continues } = segment
    const list = listNotes(segment === last ? latest : earlierNotes(segment, carried, request))
    for (const { note } of list) {
      const role = systemMessages ? note.role : "user"
      notes.push({ at: start + note.at, role, text: noteText(note, role, baseline.tagSuffix) })
    }
    const omitted = (segment === last ? previous : continues)?.item.thinkingFrom
    if (omitted) thinkingFrom = Math.max(thinkingFrom, start + omitted)
    if (!model.bindsThinking) continue
    const sending = { frame, notes: list, systemMessages }
    thinkingFrom = Math.max(thinkingFrom, safeThinkingFrom(ledger, history, segment, sending))
  }

  const inSegment = (index: number): number | undefined => (index > last.start ? index - last.start : undefined)
  return {
    ...{ baseline, cause, rewritten, notes, thinkingFrom, told, previous },
    escapedBefore: baseline.tagSuffix === "" ? carried.escapedBefore : 0,
    deferred: open ? [] : changes.map(({ value }) => value.section.name),
    length: end,
    previousLength: repeated ? (segmentsOf(ledger, history.slice(0, end)).at(-1) as Segment).replyAt : last.replyAt,
    continued: source !== undefined,
    presumed: model.bindsThinking ? presumedReplies(ledger, history, last) : [],
    checkpoint: {
      type: "checkpoint",
      id,
      conversation: source?.baseline.id === baseline.id ? source.item.conversation : digest(id).slice(0, 12),
      history: key,
      lastMessage: model.bindsThinking ? request.digestAlone(end - 1) : undefined,
      baseline: baseline.id,
      parent: carried.notes?.checkpoint,
      notes: added.length > 0 ? added : undefined,
      frame,
      noted: notedDigest(latest, systemMessages),
      thinkingFrom: inSegment(thinkingFrom),
      escapedBefore: inSegment(carried.escapedBefore),
      clears: present.clears || undefined,
    },
  }
}
