import { randomUUID } from "node:crypto"
import { addCounts, type Counts } from "@warmline/ledger"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Namespace } from "../store.ts"
import { lifetime, type SharedRow, type StoreBackend } from "./backend.ts"

// A registry's counts are one shared row, so a backend needs no step of its own for them.

const key = "counts"
const tries = 5
const decode = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Record(Schema.String, Schema.Finite)))

const countsIn = (row: SharedRow | undefined): Counts => Option.getOrElse(decode(row?.entry), () => ({}))

/** See `Store.count`. */
export async function count(backend: StoreBackend, namespace: Namespace, added: Counts): Promise<Counts> {
  let row = await backend.shared(namespace, key)
  for (let left = tries; left > 0 && Object.keys(added).length > 0; left--) {
    const sums = addCounts(countsIn(row), added)
    const offer = { id: randomUUID(), entry: JSON.stringify(sums) }
    row = await backend.share(namespace, key, offer, lifetime(namespace.sessionTtl), row?.id ?? "")
    if (!row) return sums
  }
  return countsIn(row)
}
