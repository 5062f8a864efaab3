import { SessionExistsError, type StoreError } from "@warmline/errors"
import { itemsForFork, Ledger } from "@warmline/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import { emptyMemo, forkRootKeyOf } from "../memo/update.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { SessionCache } from "./session-cache.ts"
import type { SessionRef } from "./session-id.ts"
import { Sessions } from "./sessions.ts"

function taken({ id }: SessionRef): SessionExistsError {
  const message = `The session ${JSON.stringify(id)} exists already. End it, or give the fork another name.`
  return new SessionExistsError({ session: id, message })
}

const make = Effect.gen(function* () {
  const { name } = (yield* Settings).namespace
  const client = yield* StoreClient
  const sessions = yield* Sessions
  const cache = yield* SessionCache
  /** The incarnation ids of the forks whose last write got no answer. It may have landed all the same. */
  const unconfirmed = new LRUCache<string, true>({ maxSize: 1_000, sizeCalculation: () => 1 })

  /**
   * Copies a session's memo and ledger to an id that is not in use. It claims the id, copies the log, and writes the
   * memo last. Until then the copy is marked `forking`: another fork may take it over, and a turn discards it.
   */
  const fork = Effect.fnUntraced(function* (
    parent: SessionRef,
    child: SessionRef,
  ): Effect.fn.Return<void, StoreError | SessionExistsError> {
    // The child is opened first. An erase that comes later then ends this incarnation, and the copy is not stored.
    const target = yield* sessions.open(child, false)
    const { incarnationId, memo: existing } = target.state
    const isRetry = unconfirmed.delete(incarnationId)
    if (existing && !existing.forking) return isRetry ? undefined : yield* taken(child)

    const source = yield* client.callBulk((store, namespace) => store.peek(namespace, parent.key, { log: true }))
    const cached = cache.get(parent.key)
    const unwritten = (cached?.incarnationId === source?.incarnationId && cached?.ledger?.unwritten) || []
    const ledger = new Ledger()
    for (const item of [...(source?.items ?? []), ...unwritten]) ledger.add(item)
    const items = itemsForFork(ledger)
    const blank = emptyMemo(target.invalidations.epoch, forkRootKeyOf(name, parent.key))
    const memo = { ...(source?.memo ?? blank), turnSnapshots: undefined, forking: undefined }

    const claimed = yield* sessions.commit(target, { ...blank, forking: true })
    if (!claimed) return yield* taken(child)
    if (items.length > 0) {
      yield* client.callBulk((store, namespace) => store.append(namespace, child.key, incarnationId, items))
    }
    const finished = yield* Effect.onError(sessions.commit({ ...target, state: claimed }, memo), () =>
      Effect.sync(() => unconfirmed.set(incarnationId, true)),
    )
    if (!finished) return yield* taken(child)
  })

  return { fork }
})

/** Makes one session from another. */
export class Forks extends Context.Service<Forks>()("warmline/Forks", { make }) {
  static readonly layer = Layer.effect(Forks, make)
}
