import { digest } from "@warmline/layout"
import { ttlMillis } from "@warmline/models"
import { type CarriedWithTools, carryWithTools } from "./carry-tools.ts"
import { type Change, sentBy } from "./changes.ts"
import { afterPassing, notesFor, shouldPass } from "./delivery.ts"
import { addCounts, type Counts } from "./habits.ts"
import type { CheckpointItem, Note, StoredToolChange } from "./items.ts"
import { type Ledger, listNotes, type NoteChain, withNotes } from "./ledger.ts"
import { locate, type Position } from "./locate.ts"
import { type Segment, trailOf } from "./match.ts"
import { expectedPaces, learnPaces, pacesOf } from "./paces.ts"
import { isQuestion, type PlannerInput } from "./planner-input.ts"
import type { CacheState } from "./planner-state.ts"
import { expectReuse, type Reuse } from "./reuse.ts"
import { holdsRevoked } from "./revoke.ts"
import { foreignThinkingEnd, notedDigest, safeThinkingFrom } from "./thinking.ts"
import { holdsToolChanges, toolNote } from "./tools.ts"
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

/** A change that a request tells in a note, and the length of its wording. */
export interface Told {
  readonly section: string
  readonly chars: number
  readonly as: "whole" | "diff" | "passing"
}

export interface Decision extends Omit<CarriedWithTools, "notes" | "changes"> {
  readonly position: Position
  readonly reuse: Reuse
  /** Every note to send, in order. */
  readonly notes: readonly PlacedNote[]
  /** Leave thinking out of the messages before this index. */
  readonly thinkingFrom: number
  readonly told: readonly Told[]
  readonly deferred: readonly string[]
  /** What to add to the registry's counts. */
  readonly learned: Counts
  /** The request's checkpoint, but for what its markers are still to settle. */
  readonly checkpoint: Omit<CheckpointItem, "cache"> & { readonly cache: Omit<CacheState, "ttl"> }
}

/**
 * Whether a note can go ahead of any prefill. A paused reply that is sent back is no prefill: its thinking is bound to
 * what stood before it, and its user turn has had its note.
 */
function hasPlaceForNote(
  { history, mode }: PlannerInput,
  { end, stableEnd, isRepeat }: Position,
  isAnswered: boolean,
): boolean {
  if (mode === "closed" || (isAnswered && (isRepeat || history.slice(end).some(({ thinking }) => thinking))))
    return false
  return history.findLast(({ role }, index) => index < stableEnd && role !== "system")?.role === "user"
}

/**
 * Where a note that is to stay in the cache goes: at the end or, if the app changes its last messages, before the latest
 * reply that it leaves alone. Undefined if there is no such place after the notes and messages that have been sent.
 */
function placeToKeep(
  { history }: PlannerInput,
  { start, stableEnd, shared }: Position,
  reuse: Reuse,
  notes: NoteChain | undefined,
): number | undefined {
  if (reuse.length >= stableEnd) return stableEnd
  const from = Math.max(shared + 1, start + (notes?.note.at ?? 1))
  for (let at = reuse.length; at >= from; at--) {
    if (history[at]?.role === "assistant" && history[at - 1]?.role === "user") return at
  }
  return undefined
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
function placeNotes(
  ledger: Ledger,
  input: PlannerInput,
  { segments, previous }: Position,
  sending: {
    readonly carried: CarriedWithTools
    readonly latest: NoteChain | undefined
    readonly passing: readonly Note[]
    readonly frame: string
  },
): Pick<Decision, "notes" | "thinkingFrom"> {
  const { carried, latest, passing, frame } = sending
  const { systemMessages, bindsThinking } = input.model
  const notes: PlacedNote[] = []
  let thinkingFrom = input.withoutThinking ? input.history.length : 0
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
    if (omitted) thinkingFrom = Math.max(thinkingFrom, start + omitted)
    if (!bindsThinking) continue
    thinkingFrom = Math.max(
      thinkingFrom,
      safeThinkingFrom(ledger, input.history, segment, { frame, notes: list, systemMessages }),
    )
  }
  if (input.refusesThinkingOf) thinkingFrom ||= foreignThinkingEnd(ledger, input.history, input.refusesThinkingOf)
  return { notes, thinkingFrom }
}

function toldOf(changes: readonly Change[], isPassing: boolean): Told[] {
  return changes.map(({ value, wording }) => ({
    section: value.section.name,
    chars: wording.length,
    as: isPassing ? "passing" : value.edits ? "diff" : "whole",
  }))
}

/** Decides what a request tells the model. Pure: it reads the ledger, and returns the checkpoint to add to it. */
export function decide(ledger: Ledger, input: PlannerInput): Decision {
  const { id, now, history, present, model, modelId } = input
  const position = locate(ledger, input)
  const { start, end, stableEnd, previous, source, shared, number } = position
  const key = history[end - 1]?.history ?? ""
  const reuse = expectReuse(ledger, input, position)
  const isReused = reuse.length > 0 || source !== undefined

  // Requests that continue nothing, such as those of a sliding window, still show how the sections change.
  const before = position.latest ?? (isReused ? undefined : ledger.newest)
  const sent = before ? sentBy(before) : new Map()
  const paces = before ? pacesOf(input, before.item.paces ?? {}, sent, number) : expectedPaces(input)
  const left = previous?.item.cache
  const delivery = { input, position, paces, sent }
  const isAnswered = previous?.item.history === key
  const carried = carryWithTools(ledger, {
    ...delivery,
    isReused,
    isOpen: hasPlaceForNote(input, position, isAnswered),
  })
  const { baseline, changes, tools, frame, cachedLength } = carried
  const cause = carried.cause ?? (input.trim?.isMoved && "trim")

  const isOpen = hasPlaceForNote(input, position, isAnswered && carried.cause === undefined)
  const keepAt = input.isPlain ? undefined : placeToKeep(input, position, reuse, carried.notes)
  const passes = isOpen ? changes.filter((change) => keepAt === undefined || shouldPass(change, delivery)) : []
  const keeps = isOpen ? changes.filter((change) => !passes.includes(change)) : []
  const expires = left ? now + input.expiryOf(left) - left.at : now + ttlMillis["5m"]
  const placeAt = (at: number, cached: number) => ({
    at: at - start,
    number,
    entry: { length: Math.max(0, cached - start), expires },
  })
  const lastQuestion = history.findLastIndex(isQuestion) + 1
  const passAt = input.isPlain && lastQuestion > start ? lastQuestion : stableEnd
  const keptAt = keepAt ?? stableEnd
  const keptPlace = placeAt(keptAt, Math.min(carried.readLength, cachedLength, keptAt - 1))
  const added = notesFor(keeps, model.systemMessages, keptPlace)
  if (tools.change) added.push(toolNote(tools.change, keptPlace))
  const passing = notesFor(passes, model.systemMessages, placeAt(passAt, reuse.length))
  const kept = withNotes(carried.notes, added, id)
  const latest = withNotes(kept, passing, id)

  const { notes, thinkingFrom } = placeNotes(ledger, input, position, { carried, latest, passing, frame })
  const links = listNotes(kept)
  const own = links.filter(({ checkpoint }) => checkpoint === id)
  const parent = links.at(-1 - own.length)
  const inSegment = (index: number): number | undefined => (index > start ? index - start : undefined)
  return {
    ...carried,
    ...{ position, reuse, cause, notes, thinkingFrom },
    learned: addCounts(reuse.learned, number === 1 && !position.isRepeat ? learnPaces(input, sent) : {}),
    // The entry to read may end before the shared messages do, where the previous request left its last ones unmarked.
    readLength: Math.min(carried.readLength, start + (left?.cachedLength || Infinity)),
    told: [...toldOf(keeps, false), ...toldOf(passes, true)],
    escapedBefore: baseline.tagSuffix === "" ? carried.escapedBefore : 0,
    deferred: isOpen ? [] : changes.map(({ value }) => value.section.name),
    checkpoint: {
      type: "checkpoint",
      id,
      conversation: source?.baseline.id === baseline.id ? source.item.conversation : digest(id).slice(0, 12),
      history: key,
      trail: trailOf(history, Math.max(start, shared - 1), end),
      lastMessage: model.bindsThinking ? input.digestAlone(end - 1) : undefined,
      baseline: baseline.id,
      tools: tools.list?.id,
      parent: parent?.checkpoint,
      parentNotes: parent && links.filter(({ checkpoint }) => checkpoint === parent.checkpoint).length,
      notes: own.length > 0 ? own.map(({ note }) => note) : undefined,
      passing: passing.length > 0 ? passing : undefined,
      frame,
      noted: notedDigest(latest, model.systemMessages),
      thinkingFrom: inSegment(thinkingFrom),
      escapedBefore: inSegment(carried.escapedBefore),
      clears: present.clears || undefined,
      isPlain: input.isPlain || undefined,
      cause,
      trim: input.trim,
      rewritten: carried.rewritten.length > 0 ? carried.rewritten : undefined,
      paces: afterPassing(paces, passes, number),
      cache: {
        ...{ at: now, model: modelId, number, parting: reuse.parting, opening: reuse.opening },
        prefix: history[end - 1]?.prefix ?? "",
        tools: tools.shortDigest,
        length: end - start,
        sentLength: history.length - start,
        stableLength: stableEnd - start,
        cachedLength: input.cachesAll ? stableEnd - start : Math.max(0, reuse.length - start),
      },
    },
  }
}
