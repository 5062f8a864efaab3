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

interface Listed {
  readonly key: string
  readonly records: number
}

/** How many records are in memory at once, besides the rest of the last session and its parents. */
const batchRecords = 5000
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
  const readOne = Effect.fnUntraced(function* (key: string) {
    const records = (yield* sessions.read(key)).flatMap(unfold)
    use(key, records)
    sincePause += records.length + 1
    if (sincePause < sliceRecords) return
    yield* yieldToEventLoop
    sincePause = 0
  })
  return Effect.forEach(keys, readOne, { concurrency, discard: true })
}

/** Groups sessions that began at about the same time, so that those which raced for one prefix meet. */
function* batchesOf(byStart: ReadonlyMap<number, readonly Listed[]>): Generator<ReadonlySet<string>> {
  let batch = new Set<string>()
  let records = 0
  for (const start of Float64Array.from(byStart.keys()).sort()) {
    for (const session of byStart.get(start)?.toSorted((a, b) => (a.key < b.key ? -1 : 1)) ?? []) {
      batch.add(session.key)
      records += session.records
      if (records < batchRecords) continue
      yield batch
      batch = new Set()
      records = 0
    }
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
  const withRecords = new Set<string>()
  const byStart = new Map<number, Listed[]>()
  yield* readEach(sessions, sessions.keys, (key, records) => {
    if (records.length > 0) withRecords.add(key)
    if (!records.some(({ time }) => auditor.isInPeriod(time))) return
    const start = records[0]?.time ?? 0
    const listed = byStart.get(start) ?? []
    if (listed.push({ key, records: records.length }) === 1) byStart.set(start, listed)
  })

  for (const batch of batchesOf(byStart)) {
    const parents = [...batch].flatMap(parentKeys).filter((key) => withRecords.has(key))
    const keys = [...new Set([...parents, ...batch])]
    const read = new Map<string, AuditRecord[]>()
    yield* readEach(sessions, keys, (key, records) => read.set(key, records))
    const entries = keys.flatMap((key) => read.get(key)?.map((record) => ({ key, record, time: record.time })) ?? [])
    for (const [index, { key, record }] of inTimeOrder(entries).entries()) {
      if (index % sliceRecords === 0) yield* yieldToEventLoop
      if (batch.has(key)) auditor.add(record)
      else auditor.addEarlier(record)
    }
    auditor.forgetCalls()
  }
})
