import { type Ledger, textWeight } from "@warmline/ledger"
import { type ChargedCache, detach, type Memo, MemoryUsage, type SessionState } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import type { Plan } from "../memo/plan.ts"
import { Catalog, type Listing } from "../registry/catalog.ts"
import { keysIn, Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import type { EntrySummary } from "./inspect.ts"
import type { SessionRef } from "./session-id.ts"

/** What this worker remembers of one incarnation of a session. Every turn asks the store whether it is current. */
export interface CachedSession {
  readonly session: SessionRef
  readonly incarnationId: string
  state: SessionState
  /** The memo that the cache has counted. */
  weighedMemo: Memo | undefined
  /** The last turn's plan, which the next turn uses again if nothing has changed. */
  plan: Plan | undefined
  ledger: Ledger | undefined
  /** The number of the latest read whose log is in the ledger. */
  logReadNumber: number
  /** By name, the latest value of each volatile section, for `inspect`. The store may not have it. */
  volatileValues: Map<string, EntrySummary> | undefined
  /** The audit has had all of the sections from this worker, so later records need only list what changed. */
  isListedInAudit: boolean
  /** Turns that changed nothing. They are only counted, so that such a turn writes nothing. */
  unchangedTurns: { turns: number; time: number; readonly reset: Memo["reset"] } | undefined
}

/** The heap that a cached session takes beyond its memo: its id, plan, parts and ledger. */
function ownWeight({ session, state, ledger }: CachedSession, { sections, uses }: Listing): number {
  const parts = Math.max(sections.length, state.memo?.entries.length ?? 0)
  return 1_500 + 3 * textWeight(session.key) + 200 * uses.length + partsWeight(parts, state) + (ledger?.weight ?? 0)
}

/** A global section costs a session only its place in a few lists. */
function partsWeight(parts: number, { memo }: SessionState): number {
  const global = memo?.entries.filter(({ section }) => section.tier === "global").length ?? 0
  return 200 * (parts - global) + 40 * global
}

const make = Effect.gen(function* () {
  const { store, namespace, cacheBudget } = yield* Settings
  const catalog = yield* Catalog
  const lifecycle = yield* Lifecycle
  const dropListeners: Array<(cached: CachedSession) => void> = []
  /** Memos are weighed together, since a text that they share takes room only once. */
  const memos = new MemoryUsage()

  // The cache takes a new size only with a new value, so each weighing puts the session in a new box.
  const boxes = new LRUCache<string, { readonly cached: CachedSession }>({
    maxSize: cacheBudget.sessions,
    noDisposeOnSet: true,
    dispose: ({ cached }) => {
      memos.memo(cached.weighedMemo, -1)
      cached.weighedMemo = undefined
      for (const listener of dropListeners) listener(cached)
    },
  })
  lifecycle.onSessionsEnded((ended) => {
    if (ended.deleted) for (const key of keysIn(ended, boxes)) boxes.delete(key)
  })

  const peek = (key: string): CachedSession | undefined => boxes.peek(key)?.cached
  const charged: ChargedCache = {
    drop(key, incarnationId) {
      if (peek(key)?.incarnationId === incarnationId) boxes.delete(key)
    },
  }

  const put = (cached: CachedSession): void => {
    const { session, incarnationId, state } = cached
    const own = ownWeight(cached, catalog.listing())
    boxes.set(session.key, { cached }, { size: own })
    // A store on this heap holds the very same memo, and has counted it.
    if (store.budget) store.budget.charge(namespace, session.key, incarnationId, charged, own)
    else if (boxes.has(session.key)) {
      memos.replaceMemo(cached.weighedMemo, state.memo)
      cached.weighedMemo = state.memo
      while (boxes.calculatedSize + memos.bytes > cacheBudget.sessions && boxes.size > 0) boxes.pop()
    }
  }

  return {
    get: (key: string): CachedSession | undefined => boxes.get(key)?.cached,
    /** Like `get`, but it does not count as a use. */
    peek,
    all: (): CachedSession[] => Array.from(boxes.values(), ({ cached }) => cached),

    /** The cached session of this state's incarnation. A new one takes the place of any other incarnation's. */
    getOrCreate(session: SessionRef, state: SessionState): CachedSession {
      const found = boxes.get(session.key)?.cached
      if (found?.incarnationId === state.incarnationId) return found
      boxes.delete(session.key)
      const cached: CachedSession = {
        session: { id: session.id.map(detach), key: detach(session.key) },
        incarnationId: state.incarnationId,
        state,
        weighedMemo: undefined,
        plan: undefined,
        ledger: undefined,
        logReadNumber: 0,
        volatileValues: undefined,
        isListedInAudit: false,
        unchangedTurns: undefined,
      }
      put(cached)
      return cached
    },

    /** Call this after a session's memo or ledger has changed. */
    reweigh(cached: CachedSession): void {
      if (peek(cached.session.key) === cached) put(cached)
    },

    onDrop(listener: (cached: CachedSession) => void): void {
      dropListeners.push(listener)
    },
  }
})

/** The sessions that this worker has used lately. */
export class SessionCache extends Context.Service<SessionCache>()("warmline/SessionCache", { make }) {
  static readonly layer = Layer.effect(SessionCache, make)
}
