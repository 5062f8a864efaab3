import { randomUUID } from "node:crypto"
import { optionsGuard, StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import { textWeight } from "@warmline/ledger"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import {
  announcementTtl,
  type Invalidation,
  type Invalidations,
  type Known,
  maxInvalidations,
  type SessionCache,
  type SessionState,
  type Space,
  type Store,
  sharedId,
} from "../store.ts"
import type { SharedEntry } from "../stored.ts"
import { detach, sharedCacheShare, sharedWeight } from "../weight.ts"
import { RecordList } from "./record-list.ts"
import { MemoryUsage } from "./usage.ts"

const none: readonly never[] = Object.freeze([])

export interface MemoryStoreOptions {
  /** Default 100,000. Past either bound, the sessions idle longest are dropped. */
  readonly maxSessions?: number
  /** Default 512 MB of heap, which includes registries' caches of the sessions. */
  readonly maxBytes?: number
}

interface Held {
  state: SessionState
  expires: number
  log: readonly LogItem[]
  /** Changes when the log is replaced. A cursor is this and a count of items. */
  logId: number
  records: RecordList | undefined
  /** What each registry's cache of the session takes, oldest first. */
  charges: ReadonlyArray<{ readonly cache: SessionCache; readonly bytes: number }>
  readonly room: Room
  readonly key: string
}

/** One registry's sessions and invalidations. */
interface Room {
  readonly sessions: Map<string, Held>
  /** Oldest first. */
  readonly marks: Map<string, Invalidation>
  readonly widened: Map<string, Invalidation>
  current: Invalidations
  readonly announced: Map<string, number>
}

const Bound = Schema.optional(Schema.Int.check(Schema.isGreaterThan(0)))
const checkOptions = optionsGuard("memoryStore", Schema.Struct({ maxSessions: Bound, maxBytes: Bound }))
const maxRecordBytes = 3_500_000
const maxCaches = 8

/** The weight of a session apart from its memo and log. */
function overheadOf({ key, records, charges }: Held): number {
  return charges.reduce((sum, { bytes }) => sum + bytes, 900 + textWeight(key) + (records ? 250 + records.bytes : 0))
}

/** Keeps sessions in this process. It holds no timer: what has expired goes when the store is next used. */
export function memoryStore(options: MemoryStoreOptions = {}): Store {
  checkOptions(options)
  const { maxSessions = 100_000, maxBytes = 512_000_000 } = options
  const rooms = new Map<string, Room>()
  const usage = new MemoryUsage()
  const offers = new LRUCache<string, { readonly shared: SharedEntry; readonly expires: number }>({
    maxSize: Math.ceil(maxBytes / 8),
    sizeCalculation: ({ shared }, key) => sharedWeight(shared, key),
  })
  let stamps = 0

  const byUse = new LRUCache<Held, Held>({
    maxSize: maxSessions,
    sizeCalculation: () => 1,
    dispose: (held) => {
      held.room.sessions.delete(held.key)
      usage.bytes -= overheadOf(held)
      usage.memo(held.state.memo, -1)
      usage.items(held.log, -1)
      for (const { cache } of held.charges) cache.drop(held.key, held.state.life)
    },
  })

  const trim = (): void => {
    while (usage.bytes + offers.calculatedSize > maxBytes * (1 - sharedCacheShare) && byUse.size > 0) byUse.pop()
  }
  /** Trims after a session grew, and fails if even that session had to go. */
  const fit = (held: Held): void => {
    trim()
    if (byUse.has(held)) return
    const message = `One session is larger than the memory store's maxBytes of ${maxBytes}. Raise it.`
    throw new StoreError({ reason: "unavailable", message })
  }
  const roomOf = ({ name }: Space): Room => {
    let room = rooms.get(name)
    if (!room) {
      const current = { epoch: randomUUID(), seq: 0, added: none }
      room = { sessions: new Map(), marks: new Map(), widened: new Map(), current, announced: new Map() }
      rooms.set(name, room)
    }
    return room
  }
  const find = (space: Space, key: string, now: number = space.now()): Held | undefined => {
    const held = roomOf(space).sessions.get(key)
    if (!held || now < held.expires) return held
    byUse.delete(held)
    return undefined
  }
  const create = (room: Room, key: string, now: number): Held => {
    for (let oldest = byUse.rvalues().next().value; oldest?.room === room && oldest.expires <= now; ) {
      byUse.delete(oldest)
      oldest = byUse.rvalues().next().value
    }
    const life = `${room.current.epoch}.${++stamps}`
    const state = { life, stamp: life, memo: undefined }
    const held = {
      state,
      expires: now,
      log: none,
      logId: stamps,
      records: undefined,
      charges: none,
      room,
      key: detach(key),
    }
    room.sessions.set(held.key, held)
    byUse.set(held, held)
    usage.bytes += overheadOf(held)
    fit(held)
    return held
  }
  const invalidationsFor = ({ current, marks, widened }: Room, known: Known): Invalidations => {
    const since = known.epoch === current.epoch ? known.seq : 0
    if (since >= current.seq) return current
    return { ...current, added: [...widened.values(), ...marks.values()].filter(({ seq }) => seq > since) }
  }
  const sessions = (space: Space, start: string): string[] =>
    [...roomOf(space).sessions.keys()].filter((key) => key.startsWith(start) && find(space, key))
  const remove = (space: Space, key: string): void => {
    const held = find(space, key)
    if (held) byUse.delete(held)
  }

  return {
    maxBytes,
    budget: {
      charge(space, key, life, cache, bytes) {
        const held = roomOf(space).sessions.get(key)
        if (held?.state.life !== life) return cache.drop(key, life)
        const charges = held.charges.filter((charge) => charge.cache !== cache).concat({ cache, bytes })
        if (charges.length > maxCaches) charges.shift()?.cache.drop(key, life)
        usage.bytes -= overheadOf(held)
        held.charges = charges
        usage.bytes += overheadOf(held)
        trim()
      },
    },
    open(space, key, known) {
      const now = space.now()
      const held = find(space, key, now) ?? create(roomOf(space), key, now)
      byUse.get(held)
      held.expires = now + space.sessionTtl
      const { state } = held
      const invalidations = invalidationsFor(held.room, known)
      if (known.cursor === undefined) return { state, invalidations }
      const seen = itemsBefore(held, known.cursor)
      const log = { items: held.log.slice(seen), cursor: `${held.logId}:${held.log.length}`, whole: seen === undefined }
      return { state, invalidations, log }
    },
    peek(space, key, options) {
      const held = find(space, key)
      return held && { life: held.state.life, memo: held.state.memo, items: options?.log ? [...held.log] : undefined }
    },
    commit(space, key, base, memo) {
      const held = find(space, key)
      if (held?.state.stamp !== base.stamp) return undefined
      usage.memo(memo, 1)
      usage.memo(held.state.memo, -1)
      held.state = { life: base.life, stamp: `${held.room.current.epoch}.${++stamps}`, memo }
      fit(held)
      return held.state
    },
    append(space, key, life, items) {
      const held = find(space, key)
      if (held?.state.life !== life) return false
      held.log = extend(held.log, items)
      usage.items(items, 1)
      fit(held)
      return true
    },
    replaceLog(space, key, life, cursor, items) {
      const held = find(space, key)
      const replaced = held && itemsBefore(held, cursor)
      if (held?.state.life !== life || replaced === undefined) return false
      usage.items(items, 1)
      usage.items(held.log.slice(0, replaced), -1)
      held.log = items.concat(held.log.slice(replaced))
      held.logId = ++stamps
      fit(held)
      return true
    },
    shared: (space, keys) => keys.map((key) => offered(space, key)),
    share(space, key, offer, ttl, replaces) {
      const held = offered(space, key)
      if (held && (!replaces || sharedId(held) !== sharedId(replaces))) return held
      offers.set(JSON.stringify([space.name, key]), { shared: offer, expires: space.now() + ttl })
      trim()
      return offer
    },
    invalidate(space, section, scope) {
      const room = roomOf(space)
      const seq = room.current.seq + 1
      const key = JSON.stringify([section, scope])
      room.current = { ...room.current, seq }
      room.marks.delete(key)
      room.marks.set(key, { section, scope, seq })
      if (room.marks.size <= maxInvalidations) return
      const [oldestKey, oldest] = room.marks.entries().next().value as [string, Invalidation]
      room.marks.delete(oldestKey)
      room.widened.set(oldest.section, { ...oldest, scope: "" })
    },
    announce(space, ids) {
      const { announced } = roomOf(space)
      const now = space.now()
      for (const id of ids) announced.set(id, now)
      for (const [id, time] of announced) if (now - time > announcementTtl) announced.delete(id)
      return { times: Object.fromEntries(announced) }
    },
    remove,
    erase(space, start) {
      const keys = sessions(space, start)
      for (const key of keys) remove(space, key)
      return keys.length
    },
    sessions,
    record(space, batches) {
      for (const { session, life, records } of batches) {
        const held = find(space, session)
        if (held?.state.life !== life) continue
        usage.bytes -= overheadOf(held)
        held.records ??= new RecordList()
        for (const record of records) held.records.add(record, Math.min(maxRecordBytes, maxBytes / 8))
        usage.bytes += overheadOf(held)
      }
      trim()
    },
    records: (space, key) => find(space, key)?.records?.list() ?? none,
  }

  function offered(space: Space, key: string): SharedEntry | undefined {
    const offer = offers.get(JSON.stringify([space.name, key]))
    return offer && space.now() < offer.expires ? offer.shared : undefined
  }
}

/** How many items a cursor has passed, or undefined if it belongs to another log. */
function itemsBefore({ logId }: Held, cursor: string): number | undefined {
  const [id, read] = cursor.split(":")
  return id === String(logId) ? Number(read) : undefined
}

/** Adds to a list that the store owns. The first items are copied, which leaves no spare capacity in an idle session. */
function extend<T>(list: readonly T[], items: readonly T[]): T[] {
  if (list === none) return items.slice()
  for (const item of items) (list as T[]).push(item)
  return list as T[]
}
