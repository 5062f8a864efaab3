import type { Catalog, Listing } from "../catalog.ts"
import type { Registered } from "../declare.ts"
import { none, type Resolved } from "../resolved.ts"
import type { Declared, Entry, Memo } from "../stored.ts"
import { type Ctx, inputKeys } from "./inputs.ts"
import type { InvalidationIndex } from "./invalidations.ts"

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
  /** The memo holds entries that have to go. */
  readonly dropped: boolean
  /** Some value could change within a turn id unless it is pinned. */
  readonly varies: boolean
  /** When the first kept entry becomes too old. */
  readonly expires: number
  /** What the plan was made from. */
  readonly listing: Listing
  readonly memo: Memo | undefined
  readonly index: InvalidationIndex
  readonly seq: number
  /** The context's keys and values, in turn. */
  readonly inputs: readonly unknown[]
  /** The kept entries, once they have been laid out. */
  resolved: Resolved | undefined
}

export interface Situation {
  readonly catalog: Catalog
  readonly memo: Memo | undefined
  readonly index: InvalidationIndex
  readonly ctx: Ctx
  readonly now: number
  readonly turn?: string | undefined
}

/**
 * How long a worker that cannot compute a volatile section goes on serving another worker's value. It covers a
 * rolling deploy, and lets a clock that a deploy removed leave live sessions.
 */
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

/** Positive if `a` is the newer declaration. */
function compareVersions(a: Declared, b: Declared): number {
  return a.version - b.version || (a.revision ?? 0) - (b.revision ?? 0)
}

/** When an entry becomes too old for a worker that declares its section as `own`, or does not know it. */
function expiryOf(entry: Entry, own: Declared | undefined): number {
  const carried = !own || compareVersions(entry.section, own) > 0
  if (!carried && own.reason) return -Infinity
  const limit = carried && entry.section.reason ? carryVolatileFor : Infinity
  return entry.at + Math.min(limit, entry.section.maxAge ?? Infinity, (!carried && own.maxAge) || Infinity)
}

export function makePlan({ catalog, memo, index, ctx, now, turn }: Situation): Plan {
  const { listing } = catalog
  const keyOf = inputKeys(ctx)
  const pinned = new Set(turn === undefined ? none : memo?.turns?.find(({ id }) => id === turn)?.entries)
  const stored = new Map<string, Entry>()
  for (const entry of memo?.entries ?? none) stored.set(entry.section.name, entry)
  for (const entry of pinned) stored.set(entry.section.name, entry)
  const kept: Entry[] = []
  const needs: Need[] = []
  const used = new Set(listing.uses.map(([key]) => key))
  let expires = Infinity
  let varies = false

  /** Keeps the entry, or says why it cannot be kept. */
  const judge = (entry: Entry, own: Declared | undefined): string | undefined => {
    if (own && compareVersions(own, entry.section) > 0) return "version"
    if (entry.key !== keyOf(entry.section.uses)) return "inputs"
    const [tick, why] = latestReset(memo, entry.section, own ?? entry.section)
    if (entry.tick < 0 || memo?.epoch !== index.epoch) return "store-reset"
    if (entry.tick < tick) return why
    if (entry.seq < index.seq && entry.seq < index.latest(entry.section, ctx)) return "invalidated"
    const expiry = expiryOf(entry, own)
    if (now >= expiry && !pinned.has(entry)) return own?.reason ? "volatile" : "max-age"
    expires = Math.min(expires, expiry)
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
    const previous = entry?.key === key ? entry : undefined
    needs.push({ section, why, key, reset, invalidated: index.latest(declared, ctx), previous })
  }
  let dropped = false
  for (const [name, entry] of stored) if (catalog.wasWithdrawn(name) || judge(entry, undefined)) dropped = true

  return {
    kept: kept.length === memo?.entries.length && pinned.size === 0 ? memo.entries : kept,
    needs: needs.length === 0 ? none : needs,
    dropped,
    varies,
    expires,
    listing,
    memo,
    index,
    seq: index.seq,
    inputs: [...used].flatMap((key) => [key, ctx[key]]),
    resolved: undefined,
  }
}

/** Whether `makePlan` would come to the same result, for a plan that was made without a turn id. */
export function stillHolds(plan: Plan, { catalog, memo, index, ctx, now, turn }: Situation): boolean {
  if (plan.memo !== memo || plan.index !== index || plan.seq !== index.seq || plan.listing !== catalog.listing) {
    return false
  }
  if (now >= plan.expires || (turn !== undefined && plan.varies)) return false
  const { inputs } = plan
  for (let at = 0; at < inputs.length; at += 2) if (ctx[inputs[at] as string] !== inputs[at + 1]) return false
  return true
}
