import { ttlMillis } from "@warmline/models/cost"

const short = ttlMillis["5m"]
const long = ttlMillis["1h"]

/** A cache entry is renewed this long before it would expire. */
export const renewalMargin = 30_000
const step = short - renewalMargin

/** Use of one prefix, from its start or its last pause until its next. */
interface Spell {
  readonly kinds: readonly string[]
  last: number
}

/** How spells of one kind have ended. `returned[n]` counts the pauses that n + 1 renewals would have bridged. */
interface Tally {
  readonly returned: number[]
  ended: number
}

/** Past this many spells, new ones are not followed: a sample is enough. */
const maxSpells = 2_000
/** The counts are halved at this total, so that they follow a change in traffic. */
const memory = 1_000
/** How many observed spells an expectation is worth. */
const trust = 10

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0)
const stepOf = (pause: number): number => Math.floor((pause - short) / step)

export function isPause(gap: number): boolean {
  return gap >= short && gap < long
}

/** Learns how often a prefix that has gone unused for five minutes is used again within the hour. */
export class Pauses {
  readonly #spells = new Map<string, Spell>()
  readonly #tallies = new Map<string, Tally>()
  /** By kind, how long each spell that is in a pause has been idle. */
  #idle = new Map<string, number[]>()
  #surveyed = -Infinity

  /** Follows a prefix from now on. `kinds` runs from the general to the particular. */
  begin(key: string, kinds: readonly string[], now: number): void {
    this.#survey(now)
    if (this.#spells.size < maxSpells) this.#spells.set(key, { kinds, last: now })
  }

  /** Notes a use, and says whether the spell goes on. `gap` is the true one, where other workers share the prefix. */
  use(key: string, now: number, gap?: number): boolean {
    const spell = this.#spells.get(key)
    if (!spell) return false
    const pause = gap ?? now - spell.last
    spell.last = now
    if (pause >= short) this.#close(key, spell, pause)
    return pause < short
  }

  /** The chance that a spell ends in a pause which one hour's lifetime bridges. Each kind refines the one before. */
  chance(kinds: readonly string[], expected: number, now: number): number {
    this.#survey(now)
    const evidence = kinds.map((kind) => {
      const { returned, ended } = this.#tally(kind)
      // A pause that is still going on counts as an end by the share of returns that would have come by now.
      const ending = sum((this.#idle.get(kind) ?? []).map((idle) => (1 - short / idle) / (1 - short / long)))
      return { returns: sum(returned), spells: sum(returned) + ended + ending }
    })
    // A spell is counted once, under its most particular kind.
    return evidence.reduce((prior, { returns, spells }, index) => {
      const next = evidence[index + 1] ?? { returns: 0, spells: 0 }
      return (Math.max(0, returns - next.returns) + prior * trust) / (Math.max(0, spells - next.spells) + trust)
    }, expected)
  }

  /** The chance that a pause which `renewals` have not bridged is bridged by one more. */
  hazard(kind: string, renewals: number, now: number): number {
    this.#survey(now)
    const { returned, ended } = this.#tally(kind)
    const outlasting = (this.#idle.get(kind) ?? []).filter((idle) => stepOf(idle) > renewals).length
    // Neighbouring steps are pooled, since each alone has few cases.
    const near = returned.slice(renewals, renewals + 2)
    const exposed = sum(returned.slice(renewals)) + ended + outlasting
    const expected = 0.3 / (renewals + 1)
    return ((renewals === 0 ? (near[0] ?? 0) : sum(near) / 2) + expected * trust) / (exposed + trust)
  }

  #tally(kind: string): Tally {
    const tally = this.#tallies.get(kind) ?? { returned: Array(stepOf(long) + 1).fill(0), ended: 0 }
    this.#tallies.set(kind, tally)
    return tally
  }

  #close(key: string, { kinds }: Spell, pause: number): void {
    this.#spells.delete(key)
    for (const kind of kinds) {
      const tally = this.#tally(kind)
      const { returned } = tally
      if (isPause(pause)) returned[stepOf(pause)] = (returned[stepOf(pause)] ?? 0) + 1
      else tally.ended++
      if (sum(returned) + tally.ended < memory) continue
      tally.ended /= 2
      for (const [index, count] of returned.entries()) returned[index] = count / 2
    }
  }

  #survey(now: number): void {
    if (Math.abs(now - this.#surveyed) < renewalMargin) return
    this.#surveyed = now
    this.#idle = new Map()
    for (const [key, spell] of this.#spells) {
      const idle = now - spell.last
      if (idle >= long) this.#close(key, spell, idle)
      if (!isPause(idle)) continue
      for (const kind of spell.kinds) this.#idle.get(kind)?.push(idle) ?? this.#idle.set(kind, [idle])
    }
  }
}
