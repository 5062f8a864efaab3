import { type Model, type Ttl, ttlMillis, writePrice } from "@warmline/models"
import { addCounts, type Counts, chanceOf, hit, trial } from "./habits.ts"

// A renewal costs a read, and saves a write if the conversation comes back before the entry expires again. How many are
// worth sending depends on how long pauses last, which is learned for a few spans of time.

/** A cache entry is renewed this long before it would expire. */
export const renewalMargin = 30_000

/** A request's size in characters. */
export interface Sizes {
  readonly tools: number
  /** What no other conversation keeps cached: the session block and the marked history. */
  readonly own: number
  /** What follows the last marker. */
  readonly unmarked: number
  readonly all: number
}

const minute = 60_000

/** In minutes, each with the chance, until more is known, that an idle conversation comes back then. */
const spans = [
  { from: 5, to: 10, prior: 0.17 },
  { from: 10, to: 20, prior: 0.17 },
  { from: 20, to: 40, prior: 0.17 },
  { from: 40, to: 60, prior: 0.09 },
  { from: 60, to: 120, prior: 0.04 },
  { from: 120, to: 240, prior: 0.04 },
  { from: 240, to: 480, prior: 0.02 },
]
const longestPause = Math.max(...spans.map(({ to }) => to)) * minute

const kindOf = (family: string, { to }: { to: number }): string => `${family}/back/${to}`

/** What to add to the counts for a conversation that will go idle. */
export function pauseTrials(counts: Counts, family: string): Counts {
  return addCounts(...spans.map((span) => trial(counts, kindOf(family, span))))
}

/** What to add when it has come back after `gap` milliseconds. */
export function pauseHit(family: string, gap: number): Counts {
  const span = spans.find(({ from, to }) => gap >= from * minute && gap < to * minute)
  return span ? hit(kindOf(family, span)) : {}
}

/** The chance that a conversation which has gone idle is back within this many milliseconds of its last request. */
export type ReturnCurve = (idle: number) => number

/** The curve has the shape of the family's pauses, and reaches `withinHour` at an hour. */
export function returnCurve(counts: Counts, family: string, withinHour: number): ReturnCurve {
  const learned = spans.map((span) => ({ ...span, chance: chanceOf(counts, kindOf(family, span), span.prior, 10) }))
  const upTo: ReturnCurve = (idle) =>
    learned.reduce(
      (sum, { from, to, chance }) => sum + chance * Math.min(1, Math.max(0, (idle / minute - from) / (to - from))),
      0,
    )
  const usual = upTo(ttlMillis["1h"])
  return (idle) =>
    Math.min(1, idle <= ttlMillis["1h"] ? (upTo(idle) * withinHour) / usual : upTo(idle) - usual + withinHour)
}

export interface RenewalFacts {
  readonly model: Model
  readonly sizes: Sizes
  /** The longest pause to bridge, in milliseconds. */
  readonly maxIdle: number
}

export interface RenewalPlan {
  /** How many renewals to send if the conversation stays idle. */
  readonly count: number
  /** What going idle is then expected to cost, in renewals and in rewrites, as characters at the full price. */
  readonly cost: number
}

/**
 * The number of renewals with the least expected cost. It looks ahead, since renewals that do not pay by themselves can
 * lead to a time when many conversations come back.
 */
export function planRenewals(isBackBy: ReturnCurve, ttl: Ttl, { model, sizes, maxIdle }: RenewalFacts): RenewalPlan {
  const every = ttlMillis[ttl] - renewalMargin
  const renewal = model.read * (sizes.all - sizes.unmarked) + sizes.unmarked
  const rewrite = (writePrice(model, ttl) - model.read) * sizes.own
  const expiryAfter = (count: number): number => count * every + ttlMillis[ttl]
  const missed = (count: number): number =>
    Math.max(0, isBackBy(Math.max(maxIdle, ttlMillis["1h"])) - isBackBy(expiryAfter(count)))
  let best = { count: 0, cost: missed(0) * rewrite }
  let spent = 0
  for (let count = 1; expiryAfter(count - 1) < Math.min(maxIdle, longestPause); count++) {
    spent += renewal * (1 - isBackBy(count * every))
    const cost = spent + missed(count) * rewrite
    if (cost < best.cost) best = { count, cost }
  }
  return best
}
