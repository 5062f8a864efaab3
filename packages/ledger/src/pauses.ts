import { ttlMillis } from "@warmline/models"

const short = ttlMillis["5m"]
const long = ttlMillis["1h"]

/** A cache entry is renewed this long before it would expire. */
export const renewalMargin = 30_000
const step = short - renewalMargin

/** Use of one prefix, from its start or its last pause until its next. */
interface ActivePeriod {
  readonly kind: string
  last: number
}

interface Tally {
  /** How many periods that began here are over. */
  over: number
  /** `returned[n]` counts the returns seen here from pauses that n + 1 renewals would have bridged. */
  readonly returned: number[]
}

interface Paused {
  /** Each counts as over by the share of returns that would have come by now. */
  over: number
  /** `at[n]` counts those that n + 1 renewals would have bridged so far. */
  readonly at: number[]
}

/** Past this many open periods, further ones count as over at once. */
const maxPeriods = 50_000
/** The counts are halved at this many periods, so that they follow a change in traffic. */
const memory = 1_000
/** How many observed periods an expectation is worth. */
const trust = 10

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0)
const stepOf = (pause: number): number => Math.floor((pause - short) / step)
const noCounts = (): number[] => Array(stepOf(long) + 1).fill(0)

function addAt(counts: number[], pause: number): void {
  counts[stepOf(pause)] = (counts[stepOf(pause)] ?? 0) + 1
}

/** A kind is a path, from the general to the particular: `a/b` is also of the kind `a`. */
function lineOf(kind: string): string[] {
  return kind.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"))
}

export function isPause(gap: number): boolean {
  return gap >= short && gap < long
}

/**
 * Learns how often a prefix that has gone unused for five minutes is used again within the hour. A period counts where
 * it began and a return where it is seen, so a worker with any share of the traffic finds the same proportion.
 */
export class Pauses {
  readonly #periods = new Map<string, ActivePeriod>()
  readonly #tallies = new Map<string, Tally>()
  /** By kind, the periods that are in a pause. */
  #paused = new Map<string, Paused>()
  #surveyed = -Infinity

  begin(key: string, kind: string, now: number): void {
    this.#survey(now)
    this.#close(key)
    if (this.#periods.size < maxPeriods) this.#periods.set(key, { kind, last: now })
    else this.#count(kind)
  }

  /** How long ago this process last saw a period, if it is following it. */
  idle(key: string, now: number): number | undefined {
    const period = this.#periods.get(key)
    return period && now - period.last
  }

  /** Notes a use after `gap`, and says whether the period goes on. */
  use(key: string, kind: string, now: number, gap: number): boolean {
    const period = this.#periods.get(key)
    if (period) period.last = now
    if (gap < short) return true
    if (isPause(gap)) for (const name of lineOf(kind)) addAt(this.#tally(name).returned, gap)
    this.#close(key)
    return false
  }

  /** The chance that a period ends in a pause which one hour's lifetime bridges. */
  chance(kind: string, expected: number, now: number): number {
    this.#survey(now)
    const evidence = lineOf(kind).map((name) => {
      const { returned, over } = this.#tally(name)
      return { returns: sum(returned), periods: over + (this.#paused.get(name)?.over ?? 0) }
    })
    // Each kind refines the estimate of the one before it. A period is counted once, under its most particular.
    return evidence.reduce((prior, { returns, periods }, index) => {
      const next = evidence[index + 1] ?? { returns: 0, periods: 0 }
      return (Math.max(0, returns - next.returns) + prior * trust) / (Math.max(0, periods - next.periods) + trust)
    }, expected)
  }

  /** The chance that a pause which `renewals` have not bridged is bridged by one more. */
  hazard(kind: string, renewals: number, now: number): number {
    this.#survey(now)
    const { returned, over } = this.#tally(kind)
    const outlasting = sum(this.#paused.get(kind)?.at.slice(renewals + 1) ?? [])
    // Neighbouring steps are pooled, since each alone has few cases.
    const near = returned.slice(renewals, renewals + 2)
    const exposed = Math.max(0, over - sum(returned.slice(0, renewals))) + outlasting
    const expected = 0.3 / (renewals + 1)
    return ((renewals === 0 ? (near[0] ?? 0) : sum(near) / 2) + expected * trust) / (exposed + trust)
  }

  #tally(kind: string): Tally {
    const tally = this.#tallies.get(kind) ?? { over: 0, returned: noCounts() }
    this.#tallies.set(kind, tally)
    return tally
  }

  #close(key: string): void {
    const period = this.#periods.get(key)
    this.#periods.delete(key)
    if (period) this.#count(period.kind)
  }

  #count(kind: string): void {
    const line = lineOf(kind)
    for (const name of line) this.#tally(name).over++
    if (this.#tally(line[0] as string).over < memory) return
    for (const [name, tally] of this.#tallies) {
      if (lineOf(name)[0] !== line[0]) continue
      tally.over /= 2
      for (const [index, count] of tally.returned.entries()) tally.returned[index] = count / 2
    }
  }

  #survey(now: number): void {
    if (Math.abs(now - this.#surveyed) < renewalMargin) return
    this.#surveyed = now
    this.#paused = new Map()
    for (const [key, period] of this.#periods) {
      const idle = now - period.last
      if (idle >= long) this.#close(key)
      if (!isPause(idle)) continue
      for (const kind of lineOf(period.kind)) {
        const paused = this.#paused.get(kind) ?? { over: 0, at: noCounts() }
        this.#paused.set(kind, paused)
        paused.over += (1 - short / idle) / (1 - short / long)
        addAt(paused.at, idle)
      }
    }
  }
}
