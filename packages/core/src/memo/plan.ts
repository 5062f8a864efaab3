import type { Declared } from "@warmline/ledger"
import type { Entry, Memo } from "@warmline/store"
import type { Catalog, Listing } from "../registry/catalog.ts"
import type { Registered } from "../registry/declare.ts"
import { none, type Resolved } from "../session/resolved.ts"
import { agesAt, type Clocks, clockTolerance } from "./age.ts"
import { type Ctx, type Input, inputKeys, inputOf, stillGives } from "./inputs.ts"
import type { InvalidationIndex } from "./invalidations.ts"
import { computesAlike, rankOf, standing } from "./precedence.ts"
import type { Presence } from "./presence.ts"

/** A section that has to be computed. */
export interface Need {
  readonly section: Registered
  readonly why: string
  /** The digest of its `uses` values. */
  readonly key: string
  /** The latest reset and the latest invalidation that reach it. A compute begun before either is of no use. */
  readonly reset: number
  readonly invalidated: number
  /** The entry that it replaces, if that was computed from the same values. */
  readonly previous: Entry | undefined
}

/** What a turn can take from the memo, and what it has to compute. */
export interface Plan {
  readonly kept: readonly Entry[]
  readonly needs: readonly Need[]
  /** The memo holds entries that have to go, or that are kept in another form. */
  readonly dropped: boolean
  /** It takes some other worker for stopped, which may only be because this one has not asked lately. */
  readonly assumesStopped: boolean
  /** Some value could change within a turn id unless it is pinned. */
  readonly varies: boolean
  /** When the first kept entry becomes too old. */
  readonly expires: number
  /** The latest time at which it was used, which shows a clock that steps back. */
  usedAt: number
  /** What the plan was made from. */
  readonly listing: Listing
  readonly memo: Memo | undefined
  readonly index: InvalidationIndex
  readonly seq: number
  readonly inputs: readonly Input[]
  /** The kept entries, once they have been laid out. */
  resolved: Resolved | undefined
}

export interface Situation {
  readonly catalog: Catalog
  readonly presence: Presence
  readonly memo: Memo | undefined
  readonly index: InvalidationIndex
  readonly ctx: Ctx
  readonly now: number
  readonly turn?: string | undefined
}

/** How long a worker that cannot compute a volatile section goes on serving another worker's value. */
export const carryVolatileFor = 600_000

/** A reset that reaches a section, as its tick and the reason to give. */
function latestReset(memo: Memo | undefined, ...sections: Declared[]): readonly [tick: number, why: string] {
  if (!memo?.tick) return [0, "new"]
  let latest: [number, string] = [memo.resets.all ?? 0, memo.reset?.event ?? "clear"]
  if (latest[0] === memo.tick) return latest
  for (const { name, refreshOn = none } of sections) {
    for (const kind of [`section:${name}`, ...refreshOn.map((event) => `event:${event}`)]) {
      const tick = memo.resets[kind] ?? 0
      if (tick > latest[0]) latest = [tick, kind.startsWith("event:") ? kind : "invalidated"]
    }
  }
  return latest
}

/** When an entry becomes too old for a worker that declares its section as `own`, or does not know it. */
function expiryOf(entry: Entry, own: Declared | undefined, carried: boolean, clocks: Clocks): number {
  if (!carried && own?.reason) return -Infinity
  const { reason, maxAge = Infinity } = entry.section
  const ownMaxAge = (own && rankOf(own) === rankOf(entry.section) && own.maxAge) || Infinity
  return agesAt(entry, Math.min(reason ? carryVolatileFor : Infinity, maxAge, ownMaxAge), clocks)
}

/** It tells other workers that the section was withdrawn, and not merely never computed. */
function withdrawalEntry(section: Declared, at: number): Entry {
  return { section, text: null, digest: "", key: "", at, why: "version", tick: 0, seq: 0 }
}

export function makePlan({ catalog, presence, memo, index, ctx, now, turn }: Situation): Plan {
  const clocks = { now, storeNow: presence.storeNow() }
  const { listing } = catalog
  const keyOf = inputKeys(ctx)
  const pinned = new Set(turn === undefined ? none : memo?.turns?.find(({ id }) => id === turn)?.entries)
  const stored = new Map<string, Entry>()
  for (const entry of memo?.entries ?? none) stored.set(entry.section.name, entry)
  for (const entry of pinned)
    if (!stored.get(entry.section.name)?.section.withdrawn) stored.set(entry.section.name, entry)
  const kept: Entry[] = []
  const needs: Need[] = []
  const used = new Set(listing.uses.map(([key]) => key))
  let expires = Infinity
  let varies = false
  let dropped = false
  let assumesStopped = false

  /** Why an entry is out of date, whoever declared it. */
  const retired = (entry: Entry, own: Declared | undefined): string | undefined => {
    if (entry.section.withdrawn) return undefined
    if (entry.key !== keyOf(entry.section.uses)) return "inputs"
    const [tick, why] = latestReset(memo, entry.section, own ?? entry.section)
    if (entry.tick < 0 || memo?.epoch !== index.epoch) return "store-reset"
    if (entry.tick < tick) return why
    return entry.seq < index.seq && entry.seq < index.latest(entry.section, ctx) ? "invalidated" : undefined
  }

  /** Keeps the entry, or says why it cannot be kept. */
  const judge = (entry: Entry, own: Declared | undefined): string | undefined => {
    catalog.notice(entry.section)
    const stands = standing(own, entry.section)
    const why = stands === "wins" ? "version" : retired(entry, own)
    if (why !== undefined) return why
    const carriedUntil = stands === "yields" ? presence.runsUntil(entry.section) : Infinity
    if (now >= carriedUntil) {
      assumesStopped = true
      if (!own || !computesAlike(own, entry.section)) return "version"
      dropped = true
      return judge({ ...entry, section: own }, own)
    }
    const expiry = expiryOf(entry, own, stands === "yields", clocks)
    if (now >= expiry && !pinned.has(entry)) return own?.reason ? "volatile" : "max-age"
    expires = Math.min(expires, expiry, carriedUntil)
    varies ||= expiry !== Infinity
    for (const key of entry.section.uses ?? none) used.add(key)
    kept.push(entry)
    return undefined
  }

  for (const section of listing.sections) {
    const { declared } = section
    const entry = stored.get(declared.name)
    stored.delete(declared.name)
    const why = entry ? judge(entry, declared) : declared.reason ? "volatile" : "new"
    if (why === undefined) continue
    varies ||= declared.reason !== undefined || declared.maxAge !== undefined
    const key = keyOf(declared.uses)
    const [reset] = latestReset(memo, declared)
    const previous = entry?.key === key && !entry.section.withdrawn ? entry : undefined
    needs.push({ section, why, key, reset, invalidated: index.latest(declared, ctx), previous })
  }
  for (const [name, entry] of stored) {
    const withdrawal = catalog.withdrawal(name)
    if (judge(entry, withdrawal) === undefined) continue
    dropped = true
    if (withdrawal) kept.push(withdrawalEntry(withdrawal, now))
  }
  for (const withdrawal of listing.withdrawnVolatile) {
    if (stored.has(withdrawal.name)) continue
    dropped = true
    kept.push(withdrawalEntry(withdrawal, now))
  }

  return {
    kept: kept.length === memo?.entries.length && pinned.size === 0 && !dropped ? memo.entries : kept,
    needs: needs.length === 0 ? none : needs,
    dropped,
    assumesStopped,
    varies,
    expires,
    usedAt: now,
    listing,
    memo,
    index,
    seq: index.seq,
    inputs: [...used].map((key) => inputOf(ctx, key)),
    resolved: undefined,
  }
}

/** Whether `makePlan` would come to the same result, for a plan that was made without a turn id. */
export function stillHolds(plan: Plan, { catalog, memo, index, ctx, now, turn }: Situation): boolean {
  if (plan.memo !== memo || plan.index !== index || plan.seq !== index.seq || plan.listing !== catalog.listing) {
    return false
  }
  if (now >= plan.expires || (turn !== undefined && plan.varies) || plan.assumesStopped) return false
  return now >= plan.usedAt - clockTolerance && plan.inputs.every((input) => stillGives(ctx, input))
}
