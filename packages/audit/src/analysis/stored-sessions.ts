import { setImmediate } from "node:timers/promises"
import * as Effect from "effect/Effect"
import type { AuditRecord } from "../records/record.ts"
import { unfold } from "../records/turn-record.ts"
import { inTimeOrder } from "./audit-records.ts"
import type { Auditor } from "./auditor.ts"

export interface StoredSessions<E> {
  /** The store's keys. Each part of a key ends with a slash, and a fork's key starts with its parent's. */
  readonly keys: readonly string[]
  read(key: string): Effect.Effect<readonly AuditRecord[], E>
}

/** The sessions to audit, in columns, since there may be a great many. */
interface Listing {
  readonly keys: string[]
  readonly startTimes: number[]
  readonly recordCounts: number[]
}

/** How many records are in memory at once, besides the rest of the last session and its parents. */
const batchRecords = 1000
const concurrency = 16
/** How many records are handled before other work gets a turn. */
const sliceRecords = 200

const yieldToEventLoop = Effect.promise(() => setImmediate())

function parentKeys(key: string): string[] {
  return Array.from(key.slice(0, -1).matchAll(/\//g), ({ index }) => key.slice(0, index + 1))
}

/** Calls `use` with each session's records. A store in memory answers at once, so this pauses by itself. */
function readEach<E>(
  sessions: StoredSessions<E>,
  keys: Iterable<string>,
  use: (key: string, records: AuditRecord[]) => void,
): Effect.Effect<void, E> {
  let sincePause = 0
  // A generator function made here for each batch would keep that batch alive until a full collection.
  const readOne = (key: string): Effect.Effect<void, E> =>
    Effect.flatMap(sessions.read(key), (stored) => {
      const records = stored.flatMap(unfold)
      use(key, records)
      sincePause += records.length + 1
      if (sincePause < sliceRecords) return Effect.void
      return Effect.map(yieldToEventLoop, () => {
        sincePause = 0
      })
    })
  return Effect.forEach(keys, readOne, { concurrency, discard: true })
}

/** Groups sessions that began at about the same time, so that those which raced for one prefix meet. */
function* batchesOf({ keys, startTimes, recordCounts }: Listing): Generator<ReadonlySet<string>> {
  const order = Array.from(keys.keys()).sort((a, b) => (startTimes[a] as number) - (startTimes[b] as number))
  let batch = new Set<string>()
  let records = 0
  for (const index of order) {
    batch.add(keys[index] as string)
    records += recordCounts[index] as number
    if (records < batchRecords) continue
    yield batch
    batch = new Set()
    records = 0
  }
  if (batch.size > 0) yield batch
}

/**
 * Gives a store's records to the auditor, a batch of whole sessions at a time. A first pass notes only when each
 * session began, and drops those that ended before `since`. A fork's parents are read again with each batch that needs them.
 */
export const auditStoredSessions = Effect.fnUntraced(function* <E>(
  auditor: Auditor,
  sessions: StoredSessions<E>,
): Effect.fn.Return<void, E> {
  const storedKeys = new Set(sessions.keys)
  const listing: Listing = { keys: [], startTimes: [], recordCounts: [] }
  yield* readEach(sessions, sessions.keys, (key, records) => {
    if (!records.some(({ time }) => auditor.isInPeriod(time))) return
    listing.keys.push(key)
    listing.startTimes.push(records[0]?.time ?? 0)
    listing.recordCounts.push(records.length)
  })

  for (const batch of batchesOf(listing)) {
    const parents = [...batch].flatMap(parentKeys).filter((key) => storedKeys.has(key))
    // In this order a fork's records come after those that its parent made at the same time.
    const keys = [...new Set([...parents, ...batch])].sort()
    const read = new Map<string, AuditRecord[]>()
    yield* readEach(sessions, keys, (key, records) => read.set(key, records))
    const entries = keys.flatMap((key) => read.get(key)?.map((record) => ({ key, record, time: record.time })) ?? [])
    for (const [index, { key, record }] of inTimeOrder(entries).entries()) {
      if (index % sliceRecords === 0) yield* yieldToEventLoop
      if (batch.has(key)) auditor.add(record)
      else auditor.addEarlier(record)
    }
    read.clear()
    auditor.forgetCalls()
  }
})
