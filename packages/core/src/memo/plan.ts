import type { Declared } from "@warmline/ledger"
import type { Entry, Memo } from "@warmline/store"
import { none } from "../none.ts"
import type { Catalog, Listing } from "../registry/catalog.ts"
import type { Registered } from "../registry/declare.ts"
import { agesAt, type Clocks, clockTolerance } from "./age.ts"
import { type Ctx, inputsDigester, type RememberedInput, rememberInput, stillGives } from "./inputs.ts"
import type { InvalidationIndex } from "./invalidations.ts"
import { computesAlike, rankOf, standing } from "./precedence.ts"
import type { Presence } from "./presence.ts"

/** A section that has to be computed. */
export interface Need {
  readonly section: Registered
  /** The reason, as `session.inspect` shows it. */
  readonly why: string
  /** The digest of its `uses` values. */
  readonly inputsDigest: string
  /** The latest reset and the latest invalidation that reach it. A compute begun before either is of no use. */
  readonly resetCount: number
  readonly invalidationSeq: number
  /** The entry that it replaces, if that was computed from the same values. */
  readonly previous: Entry | undefined
}

/** What a turn can take from the memo, and what it has to compute. */
export interface Plan {
  readonly kept: readonly Entry[]
  readonly needs: readonly Need[]
  /** The memo holds entries that have to go, or that are kept in another form. */
  readonly dropsEntries: boolean
  /** It takes some other worker for stopped, which may only be because this one has not asked lately. */
  readonly assumesStopped: boolean
  /** Some value could change within a turn id unless the turn has a snapshot of it. */
  readonly canVaryInTurn: boolean
  /** When the first kept entry becomes too old. */
  readonly expires: number
  /** The latest time at which it was used, which shows a clock that steps back. */
  usedAt: number
  /** What the plan was made from. */
  readonly listing: Listing
  readonly memo: Memo | undefined
  readonly invalidations: InvalidationIndex
  readonly seq: number
  readonly inputs: readonly RememberedInput[]
}

export interface PlanInputs {
  readonly catalog: Catalog["Service"]
  readonly presence: Presence["Service"]
  readonly memo: Memo | undefined
  readonly invalidations: InvalidationIndex
  readonly ctx: Ctx
  readonly now: number
  readonly turnId?: string | undefined
}

/** How long a worker that cannot compute a volatile section goes on serving another worker's value. */
export const carryVolatileFor = 600_000

/** The latest reset that reaches a section, as its number and the reason to give. */
function latestReset(memo: Memo | undefined, ...sections: Declared[]): readonly [resetCount: number, why: string] {
  if (!memo?.resetCount) return [0, "new"]
  let latest: [number, string] = [memo.resets.all ?? 0, memo.reset?.event ?? "clear"]
  if (latest[0] === memo.resetCount) return latest
  for (const { name, refreshOn = none } of sections) {
    for (const kind of [`section:${name}`, ...refreshOn.map((event) => `event:${event}`)]) {
      const resetCount = memo.resets[kind] ?? 0
      if (resetCount > latest[0]) latest = [resetCount, kind.startsWith("event:") ? kind : "invalidated"]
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
  return { section, text: null, digest: "", inputsDigest: "", at, why: "version", resetCount: 0, seq: 0 }
}

/** Checks each entry of the memo against this worker's sections, the context, the resets and the clock. */
export function makePlan({ catalog, presence, memo, invalidations, ctx, now, turnId }: PlanInputs): Plan {
  const clocks = { now, storeNow: presence.storeNow() }
  const listing = catalog.listing()
  const digestOf = inputsDigester(ctx)
  const snapshot = new Set(turnId === undefined ? none : memo?.turnSnapshots?.find(({ id }) => id === turnId)?.entries)
  const stored = new Map<string, Entry>()
  for (const entry of memo?.entries ?? none) stored.set(entry.section.name, entry)
  for (const entry of snapshot)
    if (!stored.get(entry.section.name)?.section.withdrawn) stored.set(entry.section.name, entry)
  const kept: Entry[] = []
  const needs: Need[] = []
  const used = new Set(listing.uses.map(([key]) => key))
  let expires = Infinity
  let canVaryInTurn = false
  let dropsEntries = false
  let assumesStopped = false

  /** Why an entry is out of date, whoever declared it. */
  const whyOutOfDate = (entry: Entry, own: Declared | undefined): string | undefined => {
    if (entry.section.withdrawn) return undefined
    if (entry.inputsDigest !== digestOf(entry.section.uses)) return "inputs"
    const [resetCount, why] = latestReset(memo, entry.section, own ?? entry.section)
    if (entry.resetCount < 0 || memo?.epoch !== invalidations.epoch) return "store-reset"
    if (entry.resetCount < resetCount) return why
    return entry.seq < invalidations.seq && entry.seq < invalidations.latest(entry.section, ctx)
      ? "invalidated"
      : undefined
  }

  /** Keeps the entry, or says why it cannot be kept. */
  const keepOrExplain = (entry: Entry, own: Declared | undefined): string | undefined => {
    catalog.notice(entry.section)
    const stands = standing(own, entry.section)
    const why = stands === "wins" ? "version" : whyOutOfDate(entry, own)
    if (why !== undefined) return why
    const carriedUntil = stands === "yields" ? presence.runsUntil(entry.section) : Infinity
    if (now >= carriedUntil) {
      assumesStopped = true
      if (!own || !computesAlike(own, entry.section)) return "version"
      dropsEntries = true
      return keepOrExplain({ ...entry, section: own }, own)
    }
    const expiry = expiryOf(entry, own, stands === "yields", clocks)
    if (now >= expiry && !snapshot.has(entry)) return own?.reason ? "volatile" : "max-age"
    expires = Math.min(expires, expiry, carriedUntil)
    canVaryInTurn ||= expiry !== Infinity
    for (const key of entry.section.uses ?? none) used.add(key)
    kept.push(entry)
    return undefined
  }

  for (const section of listing.sections) {
    const { declared } = section
    const entry = stored.get(declared.name)
    stored.delete(declared.name)
    const why = entry ? keepOrExplain(entry, declared) : declared.reason ? "volatile" : "new"
    if (why === undefined) continue
    canVaryInTurn ||= declared.reason !== undefined || declared.maxAge !== undefined
    const inputsDigest = digestOf(declared.uses)
    const [resetCount] = latestReset(memo, declared)
    const previous = entry?.inputsDigest === inputsDigest && !entry.section.withdrawn ? entry : undefined
    needs.push({
      section,
      why,
      inputsDigest,
      resetCount,
      invalidationSeq: invalidations.latest(declared, ctx),
      previous,
    })
  }
  // What is left was stored for sections that this worker does not have.
  for (const [name, entry] of stored) {
    const withdrawal = catalog.withdrawal(name)
    if (keepOrExplain(entry, withdrawal) === undefined) continue
    dropsEntries = true
    if (withdrawal) kept.push(withdrawalEntry(withdrawal, now))
  }
  for (const withdrawal of listing.withdrawnVolatile) {
    if (stored.has(withdrawal.name)) continue
    dropsEntries = true
    kept.push(withdrawalEntry(withdrawal, now))
  }

  return {
    kept: kept.length === memo?.entries.length && snapshot.size === 0 && !dropsEntries ? memo.entries : kept,
    needs: needs.length === 0 ? none : needs,
    dropsEntries,
    assumesStopped,
    canVaryInTurn,
    expires,
    usedAt: now,
    listing,
    memo,
    invalidations,
    seq: invalidations.seq,
    inputs: [...used].map((key) => rememberInput(ctx, key)),
  }
}

/** Whether `makePlan` would come to the same result, for a plan that was made without a turn id. */
export function stillHolds(plan: Plan, { catalog, memo, invalidations, ctx, now, turnId }: PlanInputs): boolean {
  if (
    plan.memo !== memo ||
    plan.invalidations !== invalidations ||
    plan.seq !== invalidations.seq ||
    plan.listing !== catalog.listing()
  ) {
    return false
  }
  if (now >= plan.expires || (turnId !== undefined && plan.canVaryInTurn) || plan.assumesStopped) return false
  return now >= plan.usedAt - clockTolerance && plan.inputs.every((input) => stillGives(ctx, input))
}
