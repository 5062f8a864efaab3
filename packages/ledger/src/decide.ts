import { digest } from "@warmline/layout"
import { ttlMillis } from "@warmline/models"
import { type CarriedWithTools, carryWithTools } from "./carry-tools.ts"
import { type Change, sentBy } from "./changes.ts"
import { afterPassing, type DeliveryInput, notesFor, shouldPass } from "./delivery.ts"
import { addCounts, type Counts } from "./habits.ts"
import type { CheckpointItem, Note } from "./items.ts"
import { type Ledger, listNotes, type NoteChain, withNotes } from "./ledger.ts"
import { locate, type Position } from "./locate.ts"
import { trailOf } from "./match.ts"
import { expectedPaces, learnPaces, pacesOf } from "./paces.ts"
import { type PlacedNotes, placeNotes } from "./place-notes.ts"
import { isQuestion, type PlannerInput } from "./planner-input.ts"
import type { CacheState } from "./planner-state.ts"
import { expectReuse, type Reuse } from "./reuse.ts"
import { notedDigest } from "./thinking.ts"
import { surplusToolChars, toolNote } from "./tools.ts"

/** A change that a request tells in a note, and the length of its wording. */
export interface Told {
  readonly section: string
  readonly chars: number
  readonly as: "whole" | "diff" | "passing"
}

export interface Decision extends Omit<CarriedWithTools, "notes" | "changes">, PlacedNotes {
  readonly position: Position
  readonly reuse: Reuse
  readonly told: readonly Told[]
  readonly deferred: readonly string[]
  /** What to add to the registry's counts. */
  readonly learned: Counts
  /** The request's checkpoint, but for what its markers are still to settle. */
  readonly checkpoint: Omit<CheckpointItem, "cache"> & { readonly cache: Omit<CacheState, "ttl"> }
}

/** What the first steps find out: where a request stands, what will be read again, and what it keeps of the last one. */
interface Situation extends DeliveryInput {
  readonly reuse: Reuse
  readonly carried: CarriedWithTools
}

/** The changes, by how they reach the model. */
interface Deliveries {
  readonly keeps: readonly Change[]
  readonly passes: readonly Change[]
  readonly deferred: readonly Change[]
  /** How many messages stand before the notes that are kept. */
  readonly keepAt: number
}

/** The conversation's notes with the new ones. `latest` is `kept` and then `passing`. */
interface Written {
  readonly kept: NoteChain | undefined
  readonly passing: readonly Note[]
  readonly latest: NoteChain | undefined
}

/**
 * Whether a note can go ahead of any prefill. A paused reply that is sent back is no prefill: its thinking is bound to
 * what stood before it, and its user turn has had its note.
 */
function hasPlaceForNote(
  { history, mode }: PlannerInput,
  { end, stableEnd, isRepeat, previous }: Position,
  isRewritten: boolean,
): boolean {
  const isAnswered = !isRewritten && previous?.item.history === (history[end - 1]?.history ?? "")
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

function toldOf(changes: readonly Change[], isPassing: boolean): Told[] {
  return changes.map(({ value, wording }) => ({
    section: value.section.name,
    chars: wording.length,
    as: isPassing ? "passing" : value.edits ? "diff" : "whole",
  }))
}

function assess(ledger: Ledger, input: PlannerInput): Situation {
  const position = locate(ledger, input)
  const reuse = expectReuse(ledger, input, position)
  const isReused = reuse.length > 0 || position.source !== undefined
  // Requests that continue nothing, such as those of a sliding window, still show how the sections change.
  const before = position.latest ?? (isReused ? undefined : ledger.newest)
  const sent = before ? sentBy(before) : new Map()
  const paces = before ? pacesOf(input, before.item.paces ?? {}, sent, position.number) : expectedPaces(input)
  const isOpen = hasPlaceForNote(input, position, false)
  const carried = carryWithTools(ledger, { input, position, paces, sent, isReused, isOpen })
  return { input, position, paces, sent, reuse, carried }
}

function chooseDeliveries(situation: Situation): Deliveries {
  const { input, position, reuse, carried } = situation
  const { changes } = carried
  const place = input.isPlain ? undefined : placeToKeep(input, position, reuse, carried.notes)
  const keepAt = place ?? position.stableEnd
  if (!hasPlaceForNote(input, position, carried.cause !== undefined))
    return { keeps: [], passes: [], deferred: changes, keepAt }
  const passes = changes.filter((change) => place === undefined || shouldPass(change, situation))
  return { keeps: changes.filter((change) => !passes.includes(change)), passes, deferred: [], keepAt }
}

function writeNotes({ input, position, reuse, carried }: Situation, { keeps, passes, keepAt }: Deliveries): Written {
  const { id, now, history, model } = input
  const { start, stableEnd, number } = position
  const left = position.previous?.item.cache
  const expires = left ? now + input.expiryOf(left) - left.at : now + ttlMillis["5m"]
  const placeAt = (at: number, cached: number) => ({
    at: at - start,
    number,
    entry: { length: Math.max(0, cached - start), expires },
  })
  const keptPlace = placeAt(keepAt, Math.min(carried.readLength, carried.cachedLength, keepAt - 1))
  const added = notesFor(keeps, model.systemMessages, keptPlace)
  if (carried.tools.change) added.push(toolNote(carried.tools.change, keptPlace))
  const kept = withNotes(carried.notes, added, id)

  const lastQuestion = history.findLastIndex(isQuestion) + 1
  const passAt = input.isPlain && lastQuestion > start ? lastQuestion : stableEnd
  const passing = notesFor(passes, model.systemMessages, placeAt(passAt, reuse.length))
  return { kept, passing, latest: withNotes(kept, passing, id) }
}

/** The size of all that the provider will read besides the app's own request. */
function addedChars({ input, position, carried }: Situation, { latest }: Written, { notes }: PlacedNotes): number {
  const texts = [...carried.baseline.blocks, ...notes.filter(({ at, tools }) => at > position.start && !tools)]
  return texts.reduce((sum, { text }) => sum + text.length, surplusToolChars(input.tools, carried.tools.list, latest))
}

/** A checkpoint holds only the notes that it adds, and names the one whose notes come before them. */
function notesToStore(
  id: string,
  { kept, passing }: Written,
): Pick<CheckpointItem, "parent" | "parentNotes" | "notes" | "passing"> {
  const links = listNotes(kept)
  const own = links.filter(({ checkpoint }) => checkpoint === id)
  const parent = links.at(-1 - own.length)
  return {
    parent: parent?.checkpoint,
    parentNotes: parent && links.filter(({ checkpoint }) => checkpoint === parent.checkpoint).length,
    notes: own.length > 0 ? own.map(({ note }) => note) : undefined,
    passing: passing.length > 0 ? passing : undefined,
  }
}

function cacheStateOf({ input, position, reuse, carried }: Situation): Omit<CacheState, "ttl"> {
  const { history } = input
  const { start, end, stableEnd, number } = position
  return {
    ...{ at: input.now, model: input.modelId, number, parting: reuse.parting, opening: reuse.opening },
    prefix: history[end - 1]?.prefix ?? "",
    tools: carried.tools.shortDigest,
    length: end - start,
    sentLength: history.length - start,
    stableLength: stableEnd - start,
    cachedLength: input.cachesAll ? stableEnd - start : Math.max(0, reuse.length - start),
  }
}

function checkpointOf(
  situation: Situation,
  { passes }: Deliveries,
  written: Written,
  placed: PlacedNotes,
): Decision["checkpoint"] {
  const { input, position, paces, carried } = situation
  const { id, history, model, trim } = input
  const { start, end, source, shared, number } = position
  const { baseline } = carried
  const inSegment = (index: number): number | undefined => (index > start ? index - start : undefined)
  return {
    type: "checkpoint",
    id,
    conversation: source?.baseline.id === baseline.id ? source.item.conversation : digest(id).slice(0, 12),
    history: history[end - 1]?.history ?? "",
    trail: trailOf(history, Math.max(start, shared - 1), end),
    lastMessage: model.bindsThinking ? input.digestAlone(end - 1) : undefined,
    baseline: baseline.id,
    tools: carried.tools.list?.id,
    ...notesToStore(id, written),
    frame: carried.frame,
    noted: notedDigest(written.latest, model.systemMessages),
    thinkingFrom: inSegment(placed.omittedThinking.from),
    thinkingTo: inSegment(placed.omittedThinking.to ?? 0),
    escapedBefore: inSegment(carried.escapedBefore),
    clears: input.present.clears || undefined,
    isPlain: input.isPlain || undefined,
    cause: carried.cause ?? (trim?.isMoved && "trim"),
    trim: trim && { ...trim, chars: trim.chars + addedChars(situation, written, placed) },
    rewritten: carried.rewritten.length > 0 ? carried.rewritten : undefined,
    paces: afterPassing(paces, passes, number),
    cache: cacheStateOf(situation),
  }
}

/** Decides what a request tells the model. Pure: it reads the ledger, and returns the checkpoint to add to it. */
export function decide(ledger: Ledger, input: PlannerInput): Decision {
  const situation = assess(ledger, input)
  const { position, reuse, carried, sent } = situation
  const deliveries = chooseDeliveries(situation)
  const written = writeNotes(situation, deliveries)
  const placed = placeNotes(ledger, input, position, carried, written)
  const checkpoint = checkpointOf(situation, deliveries, written, placed)
  return {
    ...carried,
    ...placed,
    ...{ position, reuse, checkpoint, cause: checkpoint.cause },
    learned: addCounts(reuse.learned, position.number === 1 && !position.isRepeat ? learnPaces(input, sent) : {}),
    // The entry to read may end before the shared messages do, where the previous request left its last ones unmarked.
    readLength: Math.min(carried.readLength, position.start + (position.previous?.item.cache.cachedLength || Infinity)),
    told: [...toldOf(deliveries.keeps, false), ...toldOf(deliveries.passes, true)],
    escapedBefore: carried.baseline.tagSuffix === "" ? carried.escapedBefore : 0,
    deferred: deliveries.deferred.map(({ value }) => value.section.name),
  }
}
