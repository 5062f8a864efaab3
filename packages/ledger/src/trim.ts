import { estimateTokens, type Model, writePrice } from "@warmline/models"
import type { Checkpoint, Ledger } from "./ledger.ts"
import { isInReasoningLoop, isQuestion, type LedgerMessage } from "./planner-input.ts"
import type { CacheState, TrimState } from "./planner-state.ts"

// Where to cut a history that the app passes whole. Each cut breaks the cache, so a boundary stays put until moving it
// is needed or pays. What is left then goes through the planner like any history that an app has edited. Only
// then is the size of the request known, so `cutFurther` has the last word on `maxTokens`.

export interface TrimInput {
  readonly now: number
  readonly model: Model
  /** The app's whole history. */
  readonly history: readonly LedgerMessage[]
  /** See `previousTrim`. */
  readonly previous: Checkpoint | undefined
  /** The size of the app's tools and system prompt, and of the sections' current texts. */
  readonly frameChars: number
  readonly sectionChars: number
  readonly maxTokens: number | undefined
  /** The results in the messages before this index may be cleared. */
  readonly clearableBefore: number
  /** The body must equal an earlier one. */
  readonly isRepeat: boolean
  /** See `PlannerInput.reasoningIsFragile`. */
  readonly reasoningIsFragile: boolean
  /** The size of the message at this index, and how much less it is with its results cleared, if they may be. */
  sizeOf(index: number): { readonly chars: number; readonly clearable: number }
  /** Whether what an earlier request left is still in the cache that this one goes to. */
  isWarm(cache: CacheState): boolean
}

/** A count of new text is a guess until the provider has seen it, so it is guessed high. */
const margin = 1.15

/** The indexes of the messages that are sent. A turn that is cut in its middle keeps its question. */
export function keptIndexes(history: readonly LedgerMessage[], start: number): number[] {
  const kept = Array.from({ length: history.length - start }, (_, offset) => start + offset)
  const question = history.findLastIndex((message, index) => index <= start && isQuestion(message))
  return question >= 0 && question < start ? [question, ...kept] : kept
}

/** How many messages a request had, if this history goes on from all of them. Otherwise 0. */
function continuedLength(history: readonly LedgerMessage[], { item }: Checkpoint): number {
  const { length = 0, digest } = item.trim?.whole ?? {}
  return history[length - 1]?.history === digest ? length : 0
}

/** Whether this history goes on from the request of `checkpoint`, and that came after `other` in the conversation. */
function followedLater(history: readonly LedgerMessage[], checkpoint: Checkpoint, other: Checkpoint): boolean {
  const [length, otherLength] = [continuedLength(history, checkpoint), continuedLength(history, other)]
  if (length === 0 || length < otherLength) return false
  return (otherLength > 0 && length > otherLength) || checkpoint.item.cache.at >= other.item.cache.at
}

/**
 * The request to go on from: the latest at the furthest boundary that this history has too, unless the conversation has
 * since gone on at an earlier one. It does that after an undo, and when a cut is stored late, as after an outage.
 */
export function previousTrim(ledger: Ledger, history: readonly LedgerMessage[]): Checkpoint | undefined {
  const fitting = ledger.trimmed().flatMap((checkpoint) => {
    const trim = checkpoint.item.trim as TrimState
    const at = boundaryIndex(trim.start, trim.clearedBefore)
    const fits = history[at]?.history === trim.boundary && (trim.start === 0 || isCut(history, trim.start))
    return fits ? [{ checkpoint, at }] : []
  })
  let found: Checkpoint | undefined
  for (const { checkpoint } of fitting.sort((a, b) => b.at - a.at)) {
    if (!found || followedLater(history, checkpoint, found)) found = checkpoint
  }
  return found
}

/** A history can be cut before a question, or before a reply to tool results. Neither parts a call from its result. */
function isCut(history: readonly LedgerMessage[], index: number): boolean {
  const [before, message] = [history[index - 1], history[index]]
  if (isQuestion(message)) return !isQuestion(before)
  return message?.role === "assistant" && before?.isToolResult === true
}

/** Goes by the provider's count of the last request that it answered, and before there is one by characters alone. */
function tokensOf(chars: number, counted: TrimState["counted"]): number {
  if (!counted) return estimateTokens(chars) * margin
  const perChar = counted.tokens / counted.chars
  if (chars <= counted.chars) return chars * perChar
  const added = chars - counted.chars
  return counted.tokens + Math.max(added * perChar, estimateTokens(added)) * margin
}

function isOver({ maxTokens }: TrimInput, { counted }: TrimState, chars: number, share = 1): boolean {
  return maxTokens !== undefined && tokensOf(chars, counted) > maxTokens * share
}

/** The sizes of the messages as they are sent. The provider ignores what stands before a compaction block. */
function sizesIn({ history, sizeOf }: TrimInput): TrimInput["sizeOf"] {
  const compacted = history.findLastIndex(({ compaction }) => compaction !== undefined)
  return (index) => (index < compacted ? { chars: 0, clearable: 0 } : sizeOf(index))
}

interface Kept {
  /** The size of the app's part of the request. */
  readonly chars: number
  /** The size of the messages after the cleared ones, and how much of that could be cleared. */
  readonly uncleared: number
  readonly clearable: number
}

function measureKept(input: TrimInput, start: number, clearedBefore: number): Kept {
  const sizeOf = sizesIn(input)
  const kept = { chars: input.frameChars, uncleared: 0, clearable: 0 }
  for (const index of keptIndexes(input.history, start)) {
    const { chars, clearable } = sizeOf(index)
    kept.chars += index < clearedBefore ? chars - clearable : chars
    if (index < clearedBefore) continue
    kept.uncleared += chars
    kept.clearable += clearable
  }
  return kept
}

function boundaryIndex(start: number, clearedBefore: number): number {
  return Math.max(start, clearedBefore - 1)
}

function boundaryOf({ history }: TrimInput, start: number, clearedBefore: number): string {
  return history[boundaryIndex(start, clearedBefore)]?.history ?? ""
}

/** Results are cleared once reading them has cost as much as clearing them adds to this request's bill. */
function clearingPays(
  { model }: TrimInput,
  { ttl }: CacheState,
  paid: number,
  { uncleared, clearable }: Kept,
): boolean {
  return paid >= (uncleared - clearable) * (writePrice(model, ttl) - model.read) - clearable * model.read
}

/** Keeps the boundary of the previous request, and clears more results if that pays. */
function carryOn(input: TrimInput): TrimState {
  const { previous } = input
  const before = previous?.item.trim
  const tokens = previous?.reply?.inputTokens
  const start = before?.start ?? 0
  const cleared = Math.min(before?.clearedBefore ?? 0, input.clearableBefore)
  const kept = measureKept(input, start, cleared)
  const paid = (before?.paid ?? 0) + kept.clearable * input.model.read
  const isWarm = previous !== undefined && input.isWarm(previous.item.cache)
  const mayClear =
    kept.clearable > 0 && !input.isRepeat && !(input.reasoningIsFragile && isInReasoningLoop(input.history))
  const clears = mayClear && (!isWarm || clearingPays(input, previous.item.cache, paid, kept))
  const clearedBefore = clears ? input.clearableBefore : cleared
  return {
    boundary: boundaryOf(input, start, clearedBefore),
    whole: { length: input.history.length, digest: input.history.at(-1)?.history ?? "" },
    start,
    clearedBefore,
    paid: clears ? 0 : paid,
    counted: before && tokens ? { chars: before.chars, tokens } : before?.counted,
    chars: kept.chars - (clears ? kept.clearable : 0),
    isMoved: (before && clearedBefore !== before.clearedBefore) || undefined,
  }
}

/**
 * Clears what may be cleared, and goes down to half of `maxTokens` in one step, by whole turns. The last turn loses its
 * first steps only if it is too large by itself. `addedChars` is what the planner is expected to add to what is left.
 * Undefined if nothing can go.
 */
function shrink(input: TrimInput, from: TrimState, addedChars: number): TrimState | undefined {
  const { history, clearableBefore: clearedBefore } = input
  if (input.isRepeat || (input.model.bindsThinking && isInReasoningLoop(history))) return undefined
  const sizeOf = sizesIn(input)
  const lastQuestion = history.findLastIndex(isQuestion)
  const kept = measureKept(input, from.start, from.clearedBefore)
  let { start } = from
  let chars = kept.chars - kept.clearable
  const isEnough = (): boolean =>
    chars < kept.chars && !isOver(input, from, chars + addedChars, start === lastQuestion ? 1 : 0.5)
  for (let index = start + 1, passed = 0; index < history.length && !isEnough(); index++) {
    const size = sizeOf(index - 1)
    if (index - 1 !== lastQuestion) passed += size.chars - size.clearable
    if (!isCut(history, index) || (index < lastQuestion && !isQuestion(history[index]))) continue
    start = index
    chars -= passed
    passed = 0
  }
  if (chars === kept.chars) return undefined
  const boundary = boundaryOf(input, start, clearedBefore)
  return {
    ...from,
    boundary,
    start,
    clearedBefore,
    paid: 0,
    chars: measureKept(input, start, clearedBefore).chars,
    isMoved: input.previous && true,
  }
}

/** Where to cut, as far as that can be said before the request is planned. */
export function chooseTrim(input: TrimInput): TrimState {
  const trim = carryOn(input)
  return (isOver(input, trim, trim.chars + input.sectionChars) && shrink(input, trim, input.sectionChars)) || trim
}

/** A later boundary, if the request is too large with all that the planner has added to it. */
export function cutFurther(input: TrimInput, planned: TrimState): TrimState | undefined {
  if (!isOver(input, planned, planned.chars)) return undefined
  // A first cut takes the old notes with it. What is still there after a cut will stay.
  const added = planned.chars - measureKept(input, planned.start, planned.clearedBefore).chars
  const isCutAlready = planned.start > (input.previous?.item.trim?.start ?? 0)
  return shrink(input, planned, isCutAlready ? added : input.sectionChars)
}
