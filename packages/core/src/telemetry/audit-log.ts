import { Auditor, type AuditRecord, auditStoredSessions, type Report, type TurnRecord } from "@warmline/audit"
import type { StoreError } from "@warmline/errors"
import { givenPrices } from "@warmline/models"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import type { Turn } from "../memo/turn-result.ts"
import { none } from "../none.ts"
import { sleepInBackground } from "../registry/background.ts"
import { deliver } from "../registry/deliver.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { type CachedSession, SessionCache } from "../session/session-cache.ts"
import { pricesLoaded } from "./prices-loaded.ts"
import { stateOf } from "./section-state.ts"
import { Telemetry } from "./telemetry.ts"

/** Waiting records are written after this many milliseconds, or once there are this many. */
const writeAfter = 100
const maxWaiting = 500
/** The most items in a record's `later`, which keeps the record under a kilobyte. */
const maxFolded = 54

/** Adds a turn to the `later` of the last record, if that lists the same sections and has room. Says whether it did. */
function foldIntoLast(records: AuditRecord[], { sections, time, reset }: TurnRecord): boolean {
  const last = records.at(-1)
  if (last?.kind !== "turn" || last.full || last.reset !== reset || (last.later?.length ?? 0) >= maxFolded) return false
  if (sections.length === 0 || sections.length !== last.sections.length) return false
  if (sections.some(({ name }, index) => name !== last.sections[index]?.name)) return false
  // The record itself may have gone to `onRecord`, so a copy takes the later turns.
  const later = (last.later ?? []) as Array<number | string>
  if (!last.later) records[records.length - 1] = { ...last, later }
  later.push(time - last.time, ...sections.map(({ digest }) => digest))
  return true
}

const make = Effect.gen(function* () {
  const { models, onRecord, onError } = yield* Settings
  const client = yield* StoreClient
  const sessionCache = yield* SessionCache
  const telemetry = yield* Telemetry
  let waiting = new Map<CachedSession, AuditRecord[]>()
  let waitingCount = 0
  /** The fibers that will write the waiting records, unless something else does so first. */
  let scheduled: { later?: Fiber.Fiber<void>; soon?: Fiber.Fiber<void> } = {}
  const writes = new Set<Fiber.Fiber<void>>()

  /** A batch that fails is not sent again: it may have arrived, and a call must not be counted twice. */
  const write = Effect.suspend(() => {
    const batches = Array.from(waiting, ([{ session, incarnationId }, records]) => ({
      session: session.key,
      incarnationId,
      records,
    }))
    for (const fiber of Object.values(scheduled)) fiber.interruptUnsafe()
    waiting = new Map()
    waitingCount = 0
    scheduled = {}
    return batches.length === 0 ? Effect.void : client.callBulk((store, namespace) => store.record(namespace, batches))
  })

  const startWrite = (): void => {
    const fiber = Effect.runFork(Effect.catch(write, (error) => Effect.sync(() => onError(error))))
    writes.add(fiber)
    fiber.addObserver(() => writes.delete(fiber))
  }
  const startWriteAfter = (wait: Effect.Effect<void>): Fiber.Fiber<void> => Effect.runFork(Effect.map(wait, startWrite))

  const tellListeners = (record: AuditRecord): void => {
    if (onRecord) deliver(onRecord, record, onError)
    telemetry.record(record)
  }

  const enqueue = (cached: CachedSession, record: AuditRecord): void => {
    tellListeners(record)
    const records = waiting.get(cached)
    if (records) records.push(record)
    else waiting.set(cached, [record])
    waitingCount++
    scheduled.later ??= startWriteAfter(sleepInBackground(writeAfter))
  }

  /** Turns a session's count of unchanged turns into a record. */
  const enqueueUnchanged = (cached: CachedSession): void => {
    const { session, unchangedTurns } = cached
    if (!unchangedTurns) return
    cached.unchangedTurns = undefined
    enqueue(cached, { format: 1, kind: "turn", session: session.id, full: false, sections: none, ...unchangedTurns })
  }
  sessionCache.onDrop(enqueueUnchanged)

  /** Without a session to keep it in, a record only reaches the listeners. */
  const add = (cached: CachedSession | undefined, made: AuditRecord): void => {
    // Whoever reads the store later does not have the registry's options.
    const prices = made.kind === "call" ? givenPrices(made, models) : undefined
    const record = prices ? { ...made, prices } : made
    if (!cached) {
      tellListeners(record)
      return
    }
    enqueueUnchanged(cached)
    enqueue(cached, record)
    if (waitingCount >= maxWaiting) startWrite()
    // What a program would miss if it ended now is written before it can.
    else if (record.kind !== "turn" || record.full) scheduled.soon ??= startWriteAfter(Effect.yieldNow)
  }

  /** Records a turn of `session.resolve`. */
  const addTurn = ({ cached, plan, added, errors, memo, now: time, wrote }: Turn): void => {
    if (!cached) return
    const full = wrote || !cached.isListedInAudit || errors.length > 0
    const reset = memo?.reset
    const counted = cached.unchangedTurns
    if (!full && added.length === 0 && (!counted || counted.reset?.count === reset?.count)) {
      cached.unchangedTurns ??= { turns: 0, time, reset }
      cached.unchangedTurns.turns++
      cached.unchangedTurns.time = time
      return
    }
    cached.isListedInAudit = errors.length === 0
    const sections = (full ? plan.kept.concat(added).filter(({ text }) => text !== null) : added).map(stateOf)
    const record: TurnRecord = {
      format: 1,
      kind: "turn",
      session: cached.session.id,
      time,
      turns: 1,
      full,
      sections,
      reset,
    }
    if (!full && !counted && foldIntoLast(waiting.get(cached) ?? [], record)) tellListeners(record)
    else add(cached, record)
  }

  /** Writes everything so far, and fails if it cannot. */
  const flush: Effect.Effect<void, StoreError> = Effect.gen(function* () {
    yield* Fiber.awaitAll([...writes])
    for (const cached of sessionCache.all()) enqueueUnchanged(cached)
    yield* write
  })

  /** Audits every worker's records for the sessions that `findKeys` gives, after writing this worker's own. */
  const audit = Effect.fnUntraced(function* (
    findKeys: Effect.Effect<readonly string[], StoreError>,
    filters: Report["filters"] = {},
  ): Effect.fn.Return<Report, StoreError> {
    yield* flush
    yield* pricesLoaded
    const read = (key: string) => client.callBulk((store, namespace) => store.records(namespace, key))
    const auditor = new Auditor({ models, ...filters })
    yield* auditStoredSessions(auditor, { keys: yield* findKeys, read })
    return auditor.report()
  })

  return { add, addTurn, flush, audit }
})

/** Takes audit records to the store in batches, off the path of a turn, and reads them back for an audit. */
export class AuditLog extends Context.Service<AuditLog>()("warmline/AuditLog", { make }) {
  static readonly layer = Layer.effect(AuditLog, make)
}
