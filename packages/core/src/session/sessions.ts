import { StoreError } from "@warmline/errors"
import { Ledger } from "@warmline/ledger"
import type { Invalidations, Memo, OpenResult, SessionChange, SessionState } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { InvalidationIndex } from "../memo/invalidations.ts"
import { Presence } from "../memo/presence.ts"
import { Lifecycle, type SessionRange } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { type CachedSession, SessionCache } from "./session-cache.ts"
import type { SessionRef } from "./session-id.ts"

/** A session as one read of the store found it. */
export interface SessionRead {
  readonly cached: CachedSession
  readonly state: SessionState
  readonly invalidations: InvalidationIndex
  /** Nothing has been shared yet under these invalidations. */
  readonly beganEpoch?: boolean | undefined
}

/** What `save` has stored. The session cache is told by one of these, once no earlier read can still overwrite it. */
export interface Saved {
  readonly state: SessionState
  /** Adds the items to this worker's ledger. */
  adopt(): void
  /** Their request will not be sent, so this worker's ledger goes on without them. */
  skip(): void
}

/** Brings the cached ledger up to date with a read, which asked for the items after the cursor of `askedFor`. */
function applyLog(
  cached: CachedSession,
  log: NonNullable<OpenResult["log"]>,
  readNumber: number,
  askedFor: Ledger | undefined,
): void {
  const current = cached.ledger
  // A read that began later has seen all that this one had to, and a part of one log must not be added to another.
  if (readNumber < cached.logReadNumber || (!log.whole && current !== askedFor)) return
  const ledger = current && (!log.whole || current.cursor === log.cursor) ? current : new Ledger()
  for (const item of log.items) ledger.add(item)
  if (current && current !== ledger) {
    for (const item of current.unwritten) ledger.add(item)
    ledger.unwritten = current.unwritten.splice(0)
  }
  ledger.cursor = log.cursor
  cached.ledger = ledger
  cached.logReadNumber = readNumber
}

const make = Effect.gen(function* () {
  const { onError, store } = yield* Settings
  const client = yield* StoreClient
  const cache = yield* SessionCache
  const presence = yield* Presence
  const lifecycle = yield* Lifecycle
  let latestIndex = new InvalidationIndex("")
  let reads = 0

  /** Adds the invalidations of a read that began when this worker had `before`. */
  const mergeInvalidations = (before: InvalidationIndex, read: Invalidations): InvalidationIndex => {
    if (before.epoch !== read.epoch) {
      // The store has lost data, perhaps with this worker's announcement.
      if (before.epoch !== "") presence.forgetAnnouncement()
      if (latestIndex.epoch !== read.epoch) latestIndex = new InvalidationIndex(read.epoch)
    }
    const index = before.epoch === read.epoch ? before : latestIndex
    index.merge(read)
    return index
  }

  /** Reads what has changed in a session since this worker last did. A session that does not exist is created. */
  const open = (session: SessionRef, withLog: boolean): Effect.Effect<SessionRead, StoreError> =>
    Effect.suspend(() => {
      const before = cache.get(session.key)
      const [index, ledger, readNumber] = [latestIndex, before?.ledger, ++reads]
      const cursor = withLog ? (ledger?.cursor ?? "") : undefined
      const known = { state: before?.state, epoch: index.epoch, seq: index.seq, cursor }
      const read = client.call((store, namespace) => store.open(namespace, session.key, known))
      return Effect.map(read, ({ state, invalidations, log, corrupt, beganEpoch }) => {
        if (corrupt) onError(new StoreError({ reason: "corrupt", message: `${corrupt} It is being rebuilt.` }))
        const cached = before?.incarnationId === state.incarnationId ? before : cache.getOrCreate(session, state)
        const hasChanged = state !== cached.state || log?.items.length || log?.whole
        cached.state = state
        if (log) applyLog(cached, log, readNumber, ledger)
        if (hasChanged) cache.reweigh(cached)
        return { cached, state, invalidations: mergeInvalidations(index, invalidations), beganEpoch }
      })
    })

  const setState = (cached: CachedSession, state: SessionState): void => {
    cached.state = state
    cached.plan = undefined
    cache.reweigh(cached)
  }

  /** Writes the memo if the session is still as the read found it, and gives the new state if it was. */
  const commit = Effect.fnUntraced(function* (
    { cached, state }: SessionRead,
    memo: Memo,
  ): Effect.fn.Return<SessionState | undefined, StoreError> {
    const next = yield* client.call((store, namespace) => store.commit(namespace, cached.session.key, state, memo))
    if (next) setState(cached, next)
    return next
  })

  /** Writes a memo and log items together, if the session is as the read found it and has no items that are unread. */
  const save = (
    { cached, state }: Pick<SessionRead, "cached" | "state">,
    change: SessionChange,
  ): Effect.Effect<Saved | undefined, StoreError> => {
    const { ledger } = cached
    if (!store.save || !ledger?.cursor) return Effect.undefined
    const { cursor } = ledger
    const call = client.call((store, namespace) =>
      store.save?.(namespace, cached.session.key, { state, cursor }, change),
    )
    return Effect.map(call, (end) => {
      if (!end) return undefined
      const finish = (items: SessionChange["items"]): void => {
        for (const item of items) cached.ledger?.add(item)
        if (ledger.cursor === cursor) ledger.cursor = end.cursor
        if (change.memo) setState(cached, end.state)
      }
      return { state: end.state, adopt: () => finish(change.items), skip: () => finish([]) }
    })
  }

  /** Adds to the log, unless the session is gone. It tries `save` first, which keeps the cursor at the log's end. */
  const append = Effect.fnUntraced(function* (
    cached: CachedSession,
    items: SessionChange["items"],
  ): Effect.fn.Return<boolean, StoreError> {
    const { session, state, incarnationId } = cached
    const saved = yield* save({ cached, state }, { memo: undefined, items })
    saved?.adopt()
    return saved
      ? true
      : yield* client.call((store, namespace) => store.append(namespace, session.key, incarnationId, items))
  })

  /** This worker forgets the sessions both before and after the store deletes them, since a turn may run meanwhile. */
  const deleting = <A>(range: SessionRange, inStore: Effect.Effect<A, StoreError>): Effect.Effect<A, StoreError> => {
    const forget = Effect.sync(() => lifecycle.endSessions({ ...range, deleted: true }))
    return Effect.andThen(forget, Effect.tap(inStore, forget))
  }

  return {
    open,
    commit,
    save,
    append,
    canSave: store.save !== undefined,
    /** The session as this worker last saw it. The store may have moved on. */
    recall(session: SessionRef): SessionRead | undefined {
      const cached = cache.get(session.key)
      return cached && { cached, state: cached.state, invalidations: latestIndex }
    },
    remove: (key: string): Effect.Effect<void, StoreError> =>
      deleting(
        { key, isPrefix: false },
        client.call((store, namespace) => store.remove(namespace, key)),
      ),
    /** Deletes every session whose key starts with `prefix`, and says how many there were. */
    erase: (prefix: string): Effect.Effect<number, StoreError> =>
      deleting(
        { key: prefix, isPrefix: true },
        client.callBulk((store, namespace) => store.erase(namespace, prefix)),
      ),
  }
})

/** Reads, writes and deletes sessions in the store, and keeps the session cache in step with it. */
export class Sessions extends Context.Service<Sessions>()("warmline/Sessions", { make }) {
  static readonly layer = Layer.effect(Sessions, make)
}
