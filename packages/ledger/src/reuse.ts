import { estimateTokens } from "@warmline/models"
import { addCounts, type Counts, chanceOf, hit, trial } from "./habits.ts"
import type { Ledger } from "./ledger.ts"
import type { Position } from "./locate.ts"
import { charsUpTo, type LedgerMessage, type PlannerInput, worthwhileChars } from "./planner-input.ts"
import type { CacheState, Parting } from "./planner-state.ts"

// Writing to the cache costs more than sending text uncached, so only what will be read again is marked.

/** How much of a request the next one is expected to repeat. */
export interface Reuse extends Pick<CacheState, "parting" | "opening"> {
  /** How many messages are worth writing to the cache. With 0, the history gets no marker. */
  readonly length: number
  /** An earlier place where the app's requests sometimes part, which is worth a marker too. */
  readonly fallback?: number | undefined
  readonly learned?: Counts | undefined
}

/** A shorter first request is always marked: at most a few tokens are lost, and a chat would lose more. */
const smallOpeningChars = 2_000

function isOfKind({ role, isToolResult }: LedgerMessage, kind: Parting["kind"]): boolean {
  return kind === "any" || (role === "user" && kind === (isToolResult ? "result" : "question"))
}

/** Where this request left the conversation's latest, as the nth last message of a kind, which the next may do too. */
function partingOf({ history }: PlannerInput, { latest, shared, start }: Position): Parting | undefined {
  const { parting: before, stableLength = 0 } = latest?.item.cache ?? {}
  const rate = (before?.rate ?? 0) / 2
  const left = start + stableLength - shared
  if (left <= 0) return before && rate > 0.1 ? { ...before, rate } : undefined
  const message = history[shared]
  const kind = left === 1 || message?.role !== "user" ? "any" : message.isToolResult ? "result" : "question"
  const count = kind === "any" ? left : history.slice(shared, shared + left).filter((m) => isOfKind(m, kind)).length
  return { kind, count, rate: rate + 0.5 }
}

function placeOf({ kind, count }: Parting, history: readonly LedgerMessage[], { stableEnd, shared }: Position): number {
  let index = stableEnd
  for (let left = count; left > 0 && index > shared; ) if (isOfKind(history[--index] as LedgerMessage, kind)) left--
  return index
}

/** A request that continues nothing is marked unless others like it, or the session's last two, went unread. */
function expectOfOpening(ledger: Ledger, input: PlannerInput, { stableEnd }: Position): Reuse {
  const { history, present, counts, model } = input
  const own = [...present.values.values()].filter(({ section }) => section.tier === "session")
  const chars = own.reduce((sum, { text }) => sum + (text?.length ?? 0), charsUpTo(history, stableEnd))
  if (chars < smallOpeningChars) return { length: stableEnd }
  const kind = `opening/${history.length > 1 ? "history" : "message"}/${Math.floor(Math.log2(chars) / 2)}`
  const inARow = (ledger.newest?.item.cache.opening?.inARow ?? 0) + 1
  // The more a wasted write costs, the less evidence it takes.
  const chance = chanceOf(counts, kind, 0.9, Math.max(0.6, 4_000 / estimateTokens(chars)))
  const isUnread = inARow > 2 && chars >= worthwhileChars
  const pays = !isUnread && chance * (model.write - model.read) > model.write - 1
  return {
    length: pays || model.write <= 1 ? stableEnd : 0,
    opening: { kind, historyChars: charsUpTo(history, stableEnd), inARow },
    learned: trial(counts, kind),
  }
}

export function expectReuse(ledger: Ledger, input: PlannerInput, position: Position): Reuse {
  const { history, counts } = input
  const { stableEnd, previous, latest, shared, source, isRepeat } = position
  // A cut of warmline's own says nothing of the app's habits, and is made so that what follows can be read.
  if (input.trim?.isMoved) return { length: stableEnd }
  if (!source) return expectOfOpening(ledger, input, position)
  const { opening, parting: before } = latest?.item.cache ?? {}
  if (!previous) return { length: stableEnd }
  if (isRepeat) return { length: position.start + (previous.item.cache.cachedLength ?? stableEnd), parting: before }

  const parting = partingOf(input, position)
  const learned = addCounts(
    opening && charsUpTo(history, shared) >= opening.historyChars / 2 ? hit(opening.kind) : {},
    // Whether one parting is followed by another tells an app's habit from a user's edit.
    before && before.rate >= 0.5 && parting && parting.rate > before.rate / 2 ? hit("parting") : {},
    before && before.rate >= 0.5 ? trial(counts, "parting") : {},
  )
  if (!parting) return { length: stableEnd, learned }
  const place = placeOf(parting, history, position)
  // A request that only has another last message is usually a side call, a retry, or the return from one.
  const isAside = parting.count <= 2 && stableEnd - position.start <= (latest?.item.cache.stableLength ?? 0)
  const isHabit = parting.rate >= (isAside ? 0.9 : chanceOf(counts, "parting", 0, 2) > 0.8 ? 0.5 : 0.7)
  return isHabit ? { length: place, parting, learned } : { length: stableEnd, fallback: place, parting, learned }
}
