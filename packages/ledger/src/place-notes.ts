import type { CarriedWithTools } from "./carry-tools.ts"
import type { Note, StoredToolChange } from "./items.ts"
import { type Ledger, listNotes, type NoteChain } from "./ledger.ts"
import type { Position } from "./locate.ts"
import type { Segment } from "./match.ts"
import type { PlannerInput } from "./planner-input.ts"
import { holdsRevoked } from "./revoke.ts"
import { foreignThinkingEnd, type OmittedThinking, unsafeThinking } from "./thinking.ts"
import { holdsToolChanges } from "./tools.ts"
import { noteText } from "./wording.ts"

export interface PlacedNote {
  /** It follows this many messages: as a system message there, or at the end of the last user message among them. */
  readonly at: number
  readonly role: "system" | "user"
  readonly text: string
  /** It is this change of tools, and its text is not sent. */
  readonly tools?: StoredToolChange | undefined
  /** It goes after the last marker. */
  readonly isPassing: boolean
}

export interface PlacedNotes {
  /** Every note to send, in order. */
  readonly notes: readonly PlacedNote[]
  readonly omittedThinking: OmittedThinking
}

/** The notes of a segment that the server has summarised. They stay only while nothing in them has to go. */
function earlierNotes(
  { continues }: Segment,
  { baseline, tools }: CarriedWithTools,
  { present, isPlain }: PlannerInput,
): NoteChain | undefined {
  const isKept = continues?.baseline.id === baseline.id && !isPlain && !holdsRevoked(continues, present)
  return isKept && (continues.tools?.id === tools.list?.id || !holdsToolChanges(continues.notes))
    ? continues.notes
    : undefined
}

/** Lists the notes of every segment, and finds the thinking that they leave valid. */
export function placeNotes(
  ledger: Ledger,
  input: PlannerInput,
  { segments, previous }: Position,
  carried: CarriedWithTools,
  { latest, passing }: { readonly latest: NoteChain | undefined; readonly passing: readonly Note[] },
): PlacedNotes {
  const { frame } = carried
  const { systemMessages, bindsThinking } = input.model
  const notes: PlacedNote[] = []
  let from = input.withoutThinking ? input.history.length : 0
  let gaps: number[] = []
  let to: number | undefined
  for (const segment of segments) {
    const { start, continues } = segment
    const isLast = segment === segments.at(-1)
    const list = listNotes(isLast ? latest : earlierNotes(segment, carried, input))
    for (const { note } of list) {
      const role = systemMessages ? note.role : "user"
      notes.push({
        at: start + note.at,
        role,
        text: noteText(note, role, carried.baseline.tagSuffix),
        tools: note.tools,
        isPassing: passing.includes(note),
      })
    }
    const omitted = (isLast && previous?.item.history === input.history.at(-1)?.history ? previous : continues)?.item
      .thinkingFrom
    if (omitted) from = Math.max(from, start + omitted)
    if (!bindsThinking) continue
    const unsafe = unsafeThinking(ledger, input.history, segment, { frame, notes: list, systemMessages })
    from = Math.max(from, unsafe.from)
    gaps = gaps.concat(unsafe.gaps)
    to = unsafe.to
  }
  if (input.refusesThinkingOf) from = Math.max(from, foreignThinkingEnd(ledger, input.history, input.refusesThinkingOf))
  return { notes, omittedThinking: { from, gaps, to } }
}
