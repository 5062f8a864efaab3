import { estimateTokens, type Model, writePrice } from "@warmline/models"
import { changesSince, sentBy } from "./changes.ts"
import type { Checkpoint, Ledger } from "./ledger.ts"
import { isQuestion, type LedgerMessage } from "./planner-input.ts"
import type { CacheState, TrimState } from "./planner-state.ts"
import type { CurrentValue } from "./revoke.ts"

// Where to cut a history that the app passes whole. Each cut breaks the cache, so a boundary stays put until moving it
// is needed or pays. What is left then goes through the planner like any history that an app has edited.

export interface TrimInput {
  readonly now: number
  readonly model: Model
  /** The app's whole history. */
  readonly history: readonly LedgerMessage[]
  /** The size of all that is sent besides. */
  readonly otherChars: number
  readonly values: readonly CurrentValue[]
  readonly tools: NonNullable<TrimState["tools"]>
  readonly maxTokens: number | undefined
  /** The results in the messages before this index may be cleared. */
  readonly clearableBefore: number
  /** The body must equal an earlier one. */
  readonly isRepeat: boolean
  /** See `PlannerInput.reasoningIsFragile`. */
  readonly reasoningIsFragile: boolean
  /** The size of the message at this index, and how much less it is with its results cleared. */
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

/** The latest request that was trimmed at a boundary which this history has too. */
function previousOf(ledger: Ledger, history: readonly LedgerMessage[]): Checkpoint | undefined {
  for (let index = history.length - 1; index >= 0; index--) {
    const checkpoint = ledger.trimmedAt((history[index] as LedgerMessage).history)
    const { start = Infinity } = checkpoint?.item.trim ?? {}
    if (start === 0 || isCut(history, start)) return checkpoint
  }
  return undefined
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

/** The size of the notes that this request adds. Earlier ones are in the provider's count. */
function newNoteChars(previous: Checkpoint | undefined, { values, maxTokens }: TrimInput): number {
  if (!previous || maxTokens === undefined) return 0
  return changesSince(sentBy(previous), values, () => undefined).reduce((sum, { wording }) => sum + wording.length, 0)
}

/** Results are cleared once reading them has cost as much as clearing them adds to this request's bill. */
function clearingPays(
  { model }: TrimInput,
  { ttl }: CacheState,
  paid: number,
  clearable: number,
  unclearedChars: number,
): boolean {
  return paid >= (unclearedChars - clearable) * (writePrice(model, ttl) - model.read) - clearable * model.read
}

export function chooseTrim(ledger: Ledger, input: TrimInput): TrimState {
  const { history, model, maxTokens, otherChars, tools, sizeOf } = input
  const previous = previousOf(ledger, history)
  const before = previous?.item.trim
  const tokens = previous?.reply?.inputTokens
  const counted = before && tokens ? { chars: before.chars, tokens } : before?.counted
  let start = before?.start ?? 0
  let clearedBefore = Math.min(before?.clearedBefore ?? 0, input.clearableBefore)

  // The provider ignores what stands before a compaction block.
  const compacted = history.findLastIndex(({ compaction }) => compaction !== undefined)
  const charsAt = (index: number, cleared: number): number =>
    index < compacted ? 0 : sizeOf(index).chars - (index < cleared ? sizeOf(index).clearable : 0)
  const historyChars = (cleared: number): number =>
    keptIndexes(history, start).reduce((sum, index) => sum + charsAt(index, cleared), 0)
  const isOver = (chars: number, share: number): boolean =>
    maxTokens !== undefined && tokensOf(otherChars + chars, counted) > maxTokens * share

  const lastQuestion = history.findLastIndex(isQuestion)
  const inReasoningLoop = history.findLastIndex(({ thinking }) => thinking) > lastQuestion
  const chars = historyChars(clearedBefore)
  const clearable = chars - historyChars(input.clearableBefore)
  const uncleared = keptIndexes(history, start).reduce((sum, at) => sum + (at < clearedBefore ? 0 : charsAt(at, 0)), 0)
  let paid = (before?.paid ?? 0) + clearable * model.read
  // Tools that are removed or replaced may stay declared, beside the new ones.
  const oldToolChars = before?.tools && before.tools.digest !== tools.digest ? before.tools.chars : 0
  const noteChars = newNoteChars(previous, input) + oldToolChars
  const mustShrink = isOver(chars + noteChars, 1) && !(inReasoningLoop && model.bindsThinking)
  const mayClear = clearable > 0 && !(inReasoningLoop && input.reasoningIsFragile)
  const isWarm = previous !== undefined && input.isWarm(previous.item.cache)
  const pays = !isWarm || clearingPays(input, previous.item.cache, paid, clearable, uncleared)
  if (!input.isRepeat && (mustShrink || (mayClear && pays))) {
    clearedBefore = input.clearableBefore
    paid = 0
  }

  if (!input.isRepeat && mustShrink) {
    // Down to half in one step, by whole turns. The last turn loses its first steps only if it is too large by itself.
    let left = historyChars(clearedBefore) + noteChars
    let passed = 0
    for (let index = start + 1; index < history.length && isOver(left, start === lastQuestion ? 1 : 0.5); index++) {
      if (index - 1 !== lastQuestion) passed += charsAt(index - 1, clearedBefore)
      if (!isCut(history, index) || (index < lastQuestion && !isQuestion(history[index]))) continue
      start = index
      left -= passed
      passed = 0
    }
  }

  const boundary = history[Math.max(start, clearedBefore - 1)]?.history ?? ""
  const isMoved = start !== (before?.start ?? 0) || clearedBefore !== (before?.clearedBefore ?? 0)
  const sent = otherChars + historyChars(clearedBefore)
  return {
    boundary,
    start,
    clearedBefore,
    paid,
    counted,
    tools,
    chars: sent,
    isMoved: (before && isMoved) || undefined,
  }
}
