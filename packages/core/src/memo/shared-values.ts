import type { ComputeError, StoreError } from "@warmline/errors"
import type { Declared } from "@warmline/ledger"
import { type Entry, type SharedEntry, sharedWeight } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { agesAt } from "./age.ts"
import type { Need } from "./plan.ts"
import { declarationId } from "./precedence.ts"
import { Presence } from "./presence.ts"

/** The value for a need, whether computed or adopted. */
export interface Obtained {
  readonly entry: Entry
  /** The store failed while the value was being shared. The value itself is good. */
  readonly storeError?: StoreError
}

/** A session that has reset a section wants it computed now, not copied from another session. */
export function mayAdopt({ section, resetCount }: Need): boolean {
  return section.declared.tier !== "session" && resetCount === 0
}

/** The keys of sections without `uses`, which every new session looks up. Each lasts as long as its declaration. */
const globalKeys = new WeakMap<Declared, string>()

/** Equal for the needs that one value can meet, in any session and on any worker. */
export function sharedKey({ section: { declared }, inputsDigest }: Need): string {
  const known = globalKeys.get(declared)
  if (known) return known
  // A section that was registered again may have another compute under the same settings.
  const revision = declared.replaces === undefined ? 0 : declared.revision
  const key = `${declarationId(declared)}.${revision}.${inputsDigest}.${declared.name}`
  if (!declared.uses) globalKeys.set(declared, key)
  return key
}

const make = Effect.gen(function* () {
  const { namespace, cacheBudget } = yield* Settings
  const client = yield* StoreClient
  const presence = yield* Presence
  const cache = new LRUCache<string, SharedEntry>({ maxSize: cacheBudget.sharedValues, sizeCalculation: sharedWeight })

  /** Whether it is neither invalidated nor too old. `epoch` is that of the invalidations that the need was found under. */
  const isAdoptable = (shared: SharedEntry, need: Need, epoch: string, now = namespace.now()): boolean => {
    if (shared.epoch !== epoch || shared.entry.seq < need.invalidationSeq) return false
    const { fixed, shareFor, declared } = need.section
    const clocks = { now, storeNow: presence.storeNow() }
    return now < agesAt(shared.entry, fixed ? (declared.maxAge ?? Infinity) : shareFor, clocks)
  }

  /** The shared value that this worker already has, if it is good for this need. */
  const cached = (need: Need, epoch: string, now: number): Entry | undefined => {
    const shared = cache.get(sharedKey(need))
    return shared && isAdoptable(shared, need, epoch, now) ? shared.entry : undefined
  }

  /** Takes the value that another worker shared, or computes and shares it. Of workers that race, the first wins. */
  const adoptOrShare = Effect.fnUntraced(function* (
    need: Need,
    epoch: string,
    compute: Effect.Effect<Obtained, ComputeError>,
    isEpochNew = false,
  ): Effect.fn.Return<Obtained, ComputeError> {
    const key = sharedKey(need)
    const adopt = (found: Entry): Obtained => {
      // Under this worker's own declaration, it ranks as a value computed here would.
      const entry = { ...found, section: need.section.declared }
      cache.set(key, { epoch, entry })
      return { entry }
    }
    // A new session always gets this worker's own `text`.
    if (need.section.fixed) return adopt((yield* compute).entry)

    // A value from before the epoch could not be adopted, so there is nothing to look for in a new one.
    const found = yield* Effect.result(client.call((store) => (isEpochNew ? [] : store.shared(namespace, [key]))))
    if (found._tag === "Failure") return { ...(yield* compute), storeError: found.failure }
    const [stored] = found.success
    if (stored && isAdoptable(stored, need, epoch)) return adopt(stored.entry)

    const { entry } = yield* compute
    const ttl = Math.min(need.section.shareFor, namespace.sessionTtl)
    const share = (replaces: SharedEntry | undefined) =>
      Effect.result(client.call((store) => store.share(namespace, key, { epoch, entry }, ttl, replaces)))
    let winner = yield* share(stored)
    if (isEpochNew && winner._tag === "Success" && winner.success.epoch !== epoch) winner = yield* share(winner.success)
    if (winner._tag === "Failure") return { entry, storeError: winner.failure }
    return adopt(isAdoptable(winner.success, need, epoch) ? winner.success.entry : entry)
  })

  return { cached, adoptOrShare }
})

/** The values of `shared` sections, which a new session adopts from other sessions in place of computing them. */
export class SharedValues extends Context.Service<SharedValues>()("warmline/SharedValues", { make }) {
  static readonly layer = Layer.effect(SharedValues, make)
}
