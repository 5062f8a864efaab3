import type { LogAudit } from "@warmline/audit"
import { unfold } from "@warmline/audit"
import { sessionKey } from "@warmline/store"
import { chunksOf } from "effect/Array"
import { chooseRegistry, openStore } from "../open-store.ts"

/** Reads a store's records into the audit. It changes nothing there, and renews no session. */
export async function readStore(
  audit: LogAudit,
  location: string,
  name: string | undefined,
  prefix: readonly string[] = [],
): Promise<void> {
  const store = await openStore(location)
  try {
    const space = { name: await chooseRegistry(store, name), sessionTtl: 0, now: Date.now }
    // In this order a fork comes after its parent.
    const keys = (await store.sessions(space, sessionKey(prefix))).toSorted()
    for (const some of chunksOf(keys, 32)) {
      const lists = await Promise.all(some.map((key) => store.records(space, key)))
      for (const record of lists.flat().flatMap(unfold)) audit.add(record)
    }
  } finally {
    await store.close()
  }
}
