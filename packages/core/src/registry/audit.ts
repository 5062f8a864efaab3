import { auditRecords, type Report, unfold } from "@warmline/audit"
import type { StoreError } from "@warmline/errors"
import { bulkDeadline } from "@warmline/store"
import * as Effect from "effect/Effect"
import type { Engine } from "./engine.ts"

/** Audits every worker's records for the sessions that `keys` finds, after writing this worker's own. */
export const auditSessions = Effect.fnUntraced(function* (
  engine: Engine,
  keys: Effect.Effect<readonly string[], StoreError>,
  since?: number,
): Effect.fn.Return<Report, StoreError> {
  const { store, space, models } = engine
  yield* engine.recorder.flush()
  const read = (key: string) => engine.ask(() => store.records(space, key), bulkDeadline)
  const records = yield* Effect.forEach((yield* keys).toSorted(), read, { concurrency: 32 })
  return auditRecords(records.flat().flatMap(unfold), { models, since })
})
