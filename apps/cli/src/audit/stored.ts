import { setFlagsFromString } from "node:v8"
import { type Auditor, auditStoredSessions, type ReportSource } from "@warmline/audit"
import { sessionKey } from "@warmline/store"
import * as Effect from "effect/Effect"
import { chooseRegistry, openStore } from "../open-store.ts"

/** A store's URL can hold a password, in its user part or its query. */
function withoutSecrets(location: string): string {
  if (!location.includes("://")) return location
  const { protocol, host, pathname } = new URL(location)
  return `${protocol}//${host}${pathname}`
}

/** Reads a store's records into the audit. It changes nothing there, and renews no session. */
export async function readStore(
  auditor: Auditor,
  location: string,
  name: string | undefined,
  prefix: readonly string[] = [],
): Promise<ReportSource> {
  // Left alone, V8 lets the batches that are done with pile up to four times the memory in use.
  setFlagsFromString("--heap-growing-percent=50")
  const store = await openStore(location)
  try {
    const space = { name: await chooseRegistry(store, name), sessionTtl: 0, now: Date.now }
    const keys = await store.sessions(space, sessionKey(prefix))
    const read = (key: string) => Effect.promise(async () => store.records(space, key))
    await Effect.runPromise(auditStoredSessions(auditor, { keys, read }))
    return { file: withoutSecrets(location), format: `registry ${space.name}`, skippedLines: 0 }
  } finally {
    await store.close()
  }
}
