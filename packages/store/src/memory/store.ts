import { randomUUID } from "node:crypto"
import { optionsGuard, StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import { addCounts, type Counts, textWeight } from "@warmline/ledger"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import {
  announcementTtl,
  type ChargedCache,
  type Invalidation,
  type Invalidations,
  type KnownState,
  maxInvalidations,
  type Namespace,
  type SessionState,
  type Store,
  sharedId,
} from "../store.ts"
import type { SharedEntry } from "../stored.ts"
import { detach, sharedWeight } from "../weight.ts"
import { RecordList } from "./record-list.ts"
import { MemoryUsage } from "./usage.ts"

const none: readonly never[] = Object.freeze([])

export interface MemoryStoreOptions {
  /** Default 100,000. Past either bound, the sessions idle longest are dropped. */
  readonly maxSessions?: number
  /** Default 512 MB of heap, which includes registries' caches of the sessions. */
  readonly maxBytes?: number
}

interface StoredSession {
  state: SessionState
  expires: number
  log: readonly LogItem[]
  /** Changes when the log is replaced. A cursor is this and a count of items. */
  logId: number
  records: RecordList | undefined
  /** What each registry's cache of the session takes, oldest first. */
  charges: ReadonlyArray<{ readonly cache: ChargedCache; readonly bytes: number }>
  readonly data: NamespaceData
  readonly key: string
}

/** One registry's sessions and invalidations. */
interface NamespaceData {
  readonly sessions: Map<string, StoredSession>
  /** By section and scope, oldest first. */
  readonly invalidations: Map<string, Invalidation>
  /** By section, the latest of those that were dropped for room. It now stands for the whole section. */
  readonly widened: Map<string, Invalidation>
  current: Invalidations
  readonly announced: Map<string, number>
  counts: Counts
}

const Bound = Schema.optional(Schema.Int.check(Schema.isGreaterThan(0)))
const checkOptions = optionsGuard("memoryStore", Schema.Struct({ maxSessions: Bound, maxBytes: Bound }))
const maxRecordBytes = 3_500_000
const maxCaches = 8
/** The share of `maxBytes` that is kept free for what is not weighed, such as invalidations. */
export const memoryHeadroom = 1 / 16

/** The weight of a session apart from its memo and log. */
function overheadOf({ key, records, charges }: StoredSession): number {
  return charges.reduce((sum, { bytes }) => sum + bytes, 900 + textWeight(key) + (records ? 250 + records.bytes : 0))
}

/** Keeps sessions in this process. It holds no timer: what has expired goes when the store is next used. */
export function memoryStore(options: MemoryStoreOptions = {}): Store {
  checkOptions(options)
  const { maxSessions = 100_000, maxBytes = 512_000_000 } = options
  const namespaces = new Map<string, NamespaceData>()
  const usage = new MemoryUsage()
  const offers = new LRUCache<string, { readonly shared: SharedEntry; readonly expires: number }>({
    maxSize: Math.ceil(maxBytes / 8),
    sizeCalculation: ({ shared }, key) => sharedWeight(shared, key),
  })
  let lastId = 0

  const byUse = new LRUCache<StoredSession, StoredSession>({
    maxSize: maxSessions,
    sizeCalculation: () => 1,
    dispose: (stored) => {
      stored.data.sessions.delete(stored.key)
      usage.bytes -= overheadOf(stored)
      usage.memo(stored.state.memo, -1)
      usage.items(stored.log, -1)
      for (const { cache } of stored.charges) cache.drop(stored.key, stored.state.incarnationId)
    },
  })

  const trim = (): void => {
    while (usage.bytes + offers.calculatedSize > maxBytes * (1 - memoryHeadroom) && byUse.size > 0) byUse.pop()
  }
  /** Trims after a session grew, and fails if even that session had to go. */
  const fit = (stored: StoredSession): void => {
    trim()
    if (byUse.has(stored)) return
    const message = `One session is larger than the memory store's maxBytes of ${maxBytes}. Raise it.`
    throw new StoreError({ reason: "unavailable", message })
  }
  const dataOf = ({ name }: Namespace): NamespaceData => {
    let data = namespaces.get(name)
    if (!data) {
      const current = { epoch: randomUUID(), seq: 0, added: none }
      data = {
        sessions: new Map(),
        invalidations: new Map(),
        widened: new Map(),
        current,
        announced: new Map(),
        counts: {},
      }
      namespaces.set(name, data)
    }
    return data
  }
  const find = (namespace: Namespace, key: string, now: number = namespace.now()): StoredSession | undefined => {
    const stored = dataOf(namespace).sessions.get(key)
    if (!stored || now < stored.expires) return stored
    byUse.delete(stored)
    return undefined
  }
  const create = (data: NamespaceData, key: string, now: number): StoredSession => {
    for (let oldest = byUse.rvalues().next().value; oldest?.data === data && oldest.expires <= now; ) {
      byUse.delete(oldest)
      oldest = byUse.rvalues().next().value
    }
    const incarnationId = `${data.current.epoch}.${++lastId}`
    const state = { incarnationId, etag: incarnationId, memo: undefined }
    const stored = {
      state,
      expires: now,
      log: none,
      logId: lastId,
      records: undefined,
      charges: none,
      data,
      key: detach(key),
    }
    data.sessions.set(stored.key, stored)
    byUse.set(stored, stored)
    usage.bytes += overheadOf(stored)
    fit(stored)
    return stored
  }
  const invalidationsFor = ({ current, invalidations, widened }: NamespaceData, known: KnownState): Invalidations => {
    const since = known.epoch === current.epoch ? known.seq : 0
    if (since >= current.seq) return current
    return { ...current, added: [...widened.values(), ...invalidations.values()].filter(({ seq }) => seq > since) }
  }
  const sessions = (namespace: Namespace, start: string): string[] =>
    [...dataOf(namespace).sessions.keys()].filter((key) => key.startsWith(start) && find(namespace, key))
  const remove = (namespace: Namespace, key: string): void => {
    const stored = find(namespace, key)
    if (stored) byUse.delete(stored)
  }

  return {
    budget: {
      charge(namespace, key, incarnationId, cache, bytes) {
        const stored = dataOf(namespace).sessions.get(key)
        if (stored?.state.incarnationId !== incarnationId) return cache.drop(key, incarnationId)
        const charges = stored.charges.filter((charge) => charge.cache !== cache).concat({ cache, bytes })
        if (charges.length > maxCaches) charges.shift()?.cache.drop(key, incarnationId)
        usage.bytes -= overheadOf(stored)
        stored.charges = charges
        usage.bytes += overheadOf(stored)
        trim()
      },
    },
    open(namespace, key, known) {
      const now = namespace.now()
      const stored = find(namespace, key, now) ?? create(dataOf(namespace), key, now)
      byUse.get(stored)
      stored.expires = now + namespace.sessionTtl
      const { state } = stored
      const invalidations = invalidationsFor(stored.data, known)
      if (known.cursor === undefined) return { state, invalidations }
      const seen = itemsBefore(stored, known.cursor)
      const log = {
        items: stored.log.slice(seen),
        cursor: `${stored.logId}:${stored.log.length}`,
        whole: seen === undefined,
      }
      return { state, invalidations, log }
    },
    peek(namespace, key, options) {
      const stored = find(namespace, key)
      return (
        stored && {
          incarnationId: stored.state.incarnationId,
          memo: stored.state.memo,
          items: options?.log ? [...stored.log] : undefined,
        }
      )
    },
    commit(namespace, key, base, memo) {
      const stored = find(namespace, key)
      if (stored?.state.etag !== base.etag) return undefined
      usage.replaceMemo(stored.state.memo, memo)
      stored.state = { incarnationId: base.incarnationId, etag: `${stored.data.current.epoch}.${++lastId}`, memo }
      fit(stored)
      return stored.state
    },
    append(namespace, key, incarnationId, items) {
      const stored = find(namespace, key)
      if (stored?.state.incarnationId !== incarnationId) return false
      stored.log = stored.log.concat(items)
      usage.items(items, 1)
      fit(stored)
      return true
    },
    replaceLog(namespace, key, incarnationId, cursor, items) {
      const stored = find(namespace, key)
      const replaced = stored && itemsBefore(stored, cursor)
      if (stored?.state.incarnationId !== incarnationId || replaced === undefined) return false
      usage.items(items, 1)
      usage.items(stored.log.slice(0, replaced), -1)
      stored.log = items.concat(stored.log.slice(replaced))
      stored.logId = ++lastId
      fit(stored)
      return true
    },
    shared: (namespace, keys) => keys.map((key) => offered(namespace, key)),
    share(namespace, key, offer, ttl, replaces) {
      const holder = offered(namespace, key)
      if (holder && (!replaces || sharedId(holder) !== sharedId(replaces))) return holder
      offers.set(JSON.stringify([namespace.name, key]), { shared: offer, expires: namespace.now() + ttl })
      trim()
      return offer
    },
    invalidate(namespace, section, scope) {
      const data = dataOf(namespace)
      const seq = data.current.seq + 1
      const key = JSON.stringify([section, scope])
      data.current = { ...data.current, seq }
      data.invalidations.delete(key)
      data.invalidations.set(key, { section, scope, seq })
      if (data.invalidations.size <= maxInvalidations) return
      const [oldestKey, oldest] = data.invalidations.entries().next().value as [string, Invalidation]
      data.invalidations.delete(oldestKey)
      data.widened.set(oldest.section, { ...oldest, scope: "" })
    },
    announce(namespace, ids) {
      const { announced } = dataOf(namespace)
      const now = namespace.now()
      for (const id of ids) announced.set(id, now)
      for (const [id, time] of announced) if (now - time > announcementTtl) announced.delete(id)
      return { times: Object.fromEntries(announced) }
    },
    count(namespace, added) {
      const data = dataOf(namespace)
      data.counts = addCounts(data.counts, added)
      return data.counts
    },
    remove,
    erase(namespace, start) {
      const keys = sessions(namespace, start)
      for (const key of keys) remove(namespace, key)
      return keys.length
    },
    sessions,
    record(namespace, batches) {
      for (const { session, incarnationId, records } of batches) {
        const stored = find(namespace, session)
        if (stored?.state.incarnationId !== incarnationId) continue
        usage.bytes -= overheadOf(stored)
        stored.records ??= new RecordList()
        for (const record of records) stored.records.add(record, Math.min(maxRecordBytes, maxBytes / 8))
        usage.bytes += overheadOf(stored)
      }
      trim()
    },
    records: (namespace, key) => find(namespace, key)?.records?.list() ?? none,
  }

  function offered(namespace: Namespace, key: string): SharedEntry | undefined {
    const offer = offers.get(JSON.stringify([namespace.name, key]))
    return offer && namespace.now() < offer.expires ? offer.shared : undefined
  }
}

/** How many items a cursor has passed, or undefined if it belongs to another log. */
function itemsBefore({ logId }: StoredSession, cursor: string): number | undefined {
  const [id, read] = cursor.split(":")
  return id === String(logId) ? Number(read) : undefined
}
