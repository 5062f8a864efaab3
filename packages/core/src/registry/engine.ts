import type { AuditRecord } from "@warmline/audit"
import { ClosedError, type ComputeError, StoreError } from "@warmline/errors"
import { Ledger, textWeight, valuesWeight } from "@warmline/ledger"
import type { ModelOverrides } from "@warmline/models"
import type { Memo, SharedEntry } from "@warmline/store"
import {
  type Awaitable,
  bulkDeadline,
  callStore,
  defaultTimeout,
  detach,
  memoOverhead,
  memoValues,
  type Opened,
  type SessionState,
  type Space,
  type Store,
  sharedCacheShare,
  sharedWeight,
} from "@warmline/store"
import * as Effect from "effect/Effect"
import { LRUCache } from "lru-cache"
import type { Filled } from "../memo/fill.ts"
import type { Flights } from "../memo/flights.ts"
import { InvalidationIndex } from "../memo/invalidations.ts"
import type { Plan } from "../memo/plan.ts"
import { Presence } from "../memo/presence.ts"
import { type Ending, reached } from "../session/ending.ts"
import type { Sighting } from "../session/inspect.ts"
import { type Quiet, Recorder } from "../telemetry/recorder.ts"
import type { Telemetry } from "../telemetry/telemetry.ts"
import { Catalog, type Listing } from "./catalog.ts"

export interface SessionRef {
  readonly id: readonly string[]
  readonly key: string
}

/** This worker's cache of one life of a session. The store is asked on every turn whether it is current. */
export interface Local {
  readonly session: SessionRef
  readonly life: string
  state: SessionState
  plan: Plan | undefined
  ledger: Ledger | undefined
  /** The number of the latest read whose log is in the ledger. */
  logRead: number
  /** The latest of each volatile section, which may not be stored. */
  latest: Map<string, Sighting> | undefined
  /** The audit has had a full list of the sections from this worker, and no turn since has strayed from the memo. */
  listed: boolean
  quiet: Quiet | undefined
}

/** A session as one read of the store found it. */
export interface Visit {
  readonly local: Local
  readonly state: SessionState
  readonly index: InvalidationIndex
}

export interface Settings {
  readonly space: Space
  readonly store: Store
  readonly failOnStoreError: boolean
  readonly models: ModelOverrides | undefined
  readonly telemetry: Telemetry | undefined
  readonly onRecord: ((record: AuditRecord) => unknown) | undefined
  readonly onError: (error: Error) => void
}

/** What a cached session takes beyond its memo: its id, plan, laid-out sections and ledger. */
function ownWeight({ session, state, ledger }: Local, { sections, uses }: Listing): number {
  const parts = Math.max(sections.length, state.memo?.entries.length ?? 0)
  return 1_500 + 3 * textWeight(session.key) + 200 * (parts + uses.length) + (ledger?.weight ?? 0)
}

/** Brings the ledger up to date with read number `read`, which asked for what follows the cursor of `asked`. */
function takeLog(local: Local, log: NonNullable<Opened["log"]>, read: number, asked: Ledger | undefined): void {
  const held = local.ledger
  // A read that began later has seen all that this one had to, and a part of one log must not be added to another.
  if (read < local.logRead || (!log.whole && held !== asked)) return
  const ledger = held && (!log.whole || held.cursor === log.cursor) ? held : new Ledger()
  for (const item of log.items) ledger.add(item)
  if (held && held !== ledger) {
    for (const item of held.unwritten) ledger.add(item)
    ledger.unwritten = held.unwritten.splice(0)
  }
  ledger.cursor = log.cursor
  local.ledger = ledger
  local.logRead = read
}

/** The state of one registry in one process, and its way to the store. */
export class Engine implements Settings {
  readonly space: Space
  readonly store: Store
  readonly failOnStoreError: boolean
  readonly models: ModelOverrides | undefined
  readonly telemetry: Telemetry | undefined
  readonly onRecord: Settings["onRecord"]
  readonly onError: Settings["onError"]
  readonly catalog = new Catalog()
  readonly presence: Presence
  readonly recorder: Recorder = new Recorder(this)
  readonly flights: Flights<Filled, ComputeError> = new Map()
  readonly locals: LRUCache<string, Local>
  readonly shared: LRUCache<string, SharedEntry>
  /** The ledgers of sessions that this worker first met while the store was down. */
  readonly offline = new LRUCache<string, Ledger>({
    maxSize: 64_000_000,
    sizeCalculation: ({ weight }) => weight + 2_000,
  })
  /** Told when sessions are cleared, compacted or deleted, and of all of them when the registry closes. */
  readonly onEnding = new Set<(ending: Ending) => void>()
  /** The lives of the sessions that this worker began to fork into, by their keys, until it hears that it finished. */
  readonly unfinishedForks = new LRUCache<string, string>({ maxSize: 1_000, sizeCalculation: () => 1 })
  closed = false
  #reads = 0
  #index = new InvalidationIndex("")

  constructor(settings: Settings) {
    this.space = settings.space
    this.store = settings.store
    this.failOnStoreError = settings.failOnStoreError
    this.models = settings.models
    this.telemetry = settings.telemetry
    this.onRecord = settings.onRecord
    this.onError = settings.onError
    const maxSize = settings.store.maxBytes ?? 256_000_000
    this.presence = new Presence(settings.store, settings.space)
    this.locals = new LRUCache({
      maxSize: maxSize - Math.floor(maxSize * sharedCacheShare),
      sizeCalculation: (local) => {
        const { memo } = local.state
        return ownWeight(local, this.catalog.listing) + memoOverhead(memo) + valuesWeight(memoValues(memo))
      },
      dispose: (local) => this.recorder.release(local),
    })
    this.shared = new LRUCache({ maxSize: Math.ceil(maxSize * sharedCacheShare), sizeCalculation: sharedWeight })
  }

  closedError(): ClosedError | undefined {
    if (!this.closed) return undefined
    return new ClosedError({ message: `The registry ${JSON.stringify(this.space.name)} is closed. Create a new one.` })
  }

  /** Calls the store under the registry's `storeTimeout`, or under `atLeast` if that is longer. */
  ask<A>(call: () => Awaitable<A>, atLeast = 0): Effect.Effect<A, StoreError> {
    return Effect.suspend(() => callStore(call, Math.max(atLeast, this.space.timeout ?? defaultTimeout)))
  }

  /** Reports what a turn went on without, or fails it if the store is among them and that is not allowed. */
  tolerate(errors: ReadonlyArray<ComputeError | StoreError>): Effect.Effect<void, StoreError> {
    const fatal = this.failOnStoreError && errors.find((error) => error._tag === "StoreError")
    if (fatal) return Effect.fail(fatal)
    for (const error of errors) this.onError(error)
    return Effect.void
  }

  /** Unlike `ask`, this calls the store at once, since every turn waits for it. Call it from within an effect. */
  open(session: SessionRef, withLog: boolean): Effect.Effect<Visit, StoreError> {
    const cached = this.locals.get(session.key)
    const before = this.#index
    const asked = cached?.ledger
    const read = ++this.#reads
    const cursor = withLog ? (asked?.cursor ?? "") : undefined
    const known = { state: cached?.state, epoch: before.epoch, seq: before.seq, cursor }
    return Effect.mapEager(
      callStore(() => this.store.open(this.space, session.key, known), this.space.timeout),
      ({ state, invalidations, log, corrupt }) => {
        if (corrupt) this.onError(new StoreError({ reason: "corrupt", message: `${corrupt} It is being rebuilt.` }))
        if (before.epoch !== "" && before.epoch !== invalidations.epoch) this.presence.repeat()
        let index = before.epoch === invalidations.epoch ? before : this.#index
        if (index.epoch !== invalidations.epoch) index = this.#index = new InvalidationIndex(invalidations.epoch)
        index.merge(invalidations)
        const local = this.#localFor(session, state, cached)
        const grew = state !== local.state || log?.items.length || log?.whole
        local.state = state
        if (log) takeLog(local, log, read, asked)
        if (grew) this.reweigh(local)
        return { local, state, index }
      },
    )
  }

  /** Writes the memo if the session is still as the visit found it, and gives the new state if it was. */
  commit(
    session: SessionRef,
    { local, state }: Visit,
    memo: Memo,
  ): Effect.Effect<SessionState | undefined, StoreError> {
    return Effect.map(
      this.ask(() => this.store.commit(this.space, session.key, state, memo)),
      (next) => {
        if (!next) return undefined
        local.state = next
        local.plan = undefined
        this.reweigh(local)
        return next
      },
    )
  }

  reweigh(local: Local): void {
    const { key } = local.session
    if (this.locals.peek(key) !== local) return
    // The cache takes a new size only with a new entry. Putting it back is no reason to record its quiet turns.
    const { quiet } = local
    local.quiet = undefined
    this.locals.delete(key)
    local.quiet = quiet
    this.#keep(local)
  }

  #keep(local: Local): void {
    const { key } = local.session
    this.locals.set(key, local)
    this.store.budget?.charge(this.space, key, local.life, this, ownWeight(local, this.catalog.listing))
  }

  /** Forgets a session that a store in this process no longer has. */
  drop(session: string, life: string): void {
    if (this.locals.peek(session)?.life === life) this.locals.delete(session)
  }

  /** Deletes sessions in the store, and here both before and after, since a turn may run meanwhile. */
  delete<A>(sessions: Omit<Ending, "deleted">, call: () => Awaitable<A>): Effect.Effect<A, StoreError> {
    const forget = Effect.sync(() => this.ended({ ...sessions, deleted: true }))
    const deadline = sessions.prefix ? bulkDeadline : 0
    return Effect.andThen(forget, Effect.tap(this.ask(call, deadline), forget))
  }

  /** Stops whatever is kept going for these sessions, and forgets those that were deleted. */
  ended(ending: Ending): void {
    if (ending.deleted) {
      for (const cache of [this.locals, this.offline]) {
        for (const key of reached(ending, cache)) cache.delete(key)
      }
    }
    for (const listener of this.onEnding) listener(ending)
  }

  #localFor(session: SessionRef, state: SessionState, cached: Local | undefined): Local {
    if (cached?.life === state.life) return cached
    const current = this.locals.get(session.key)
    if (current?.life === state.life) return current
    const local = {
      session: { id: session.id.map(detach), key: detach(session.key) },
      life: state.life,
      state,
      plan: undefined,
      ledger: undefined,
      logRead: 0,
      latest: undefined,
      listed: false,
      quiet: undefined,
    }
    this.#keep(local)
    return local
  }
}
