import { setImmediate } from "node:timers/promises"
import { StoreError } from "@warmline/errors"
import { chunksOf } from "effect/Array"
import { maxRecords, type Namespace, type RecordBatch } from "../store.ts"
import type { StoreBackend } from "./backend.ts"
import { packRecord } from "./records.ts"

/** Work on many sessions goes in batches of this many, so that turns are not queued behind it. */
const batchSize = 64
/** Without a bound, a user who keeps opening sessions would keep an erase from ending. */
const erasePasses = 5

/** Deletes every session whose key starts with `prefix`, and says how many there were. */
export async function erase(backend: StoreBackend, namespace: Namespace, prefix: string): Promise<number> {
  const removed = new Set<string>()
  let newer: StoreError | undefined
  const remove = async (session: string): Promise<void> => {
    try {
      if (await backend.remove(namespace, session)) removed.add(session)
    } catch (error) {
      // A session in a newer format stays and is reported, but does not shield the others.
      if (!(error instanceof StoreError && error.reason === "newer-format")) throw error
      newer = error
    }
  }
  // A fork may copy a session after it was listed and before it was removed, so look again.
  for (let pass = 0, before = -1; pass < erasePasses && removed.size > before; pass++) {
    before = removed.size
    for (const some of chunksOf(await backend.sessions(namespace, prefix), batchSize)) {
      await Promise.all([...some.map(remove), setImmediate()])
    }
  }
  await backend.scrub?.(namespace, prefix)
  if (newer) throw newer
  return removed.size
}

export async function addRecords(
  backend: StoreBackend,
  namespace: Namespace,
  batches: readonly RecordBatch[],
): Promise<void> {
  for (const some of chunksOf(batches, batchSize)) {
    const writes = some.map((batch) => ({ ...batch, records: batch.records.slice(-maxRecords).map(packRecord) }))
    await backend.record(namespace, writes)
  }
}
