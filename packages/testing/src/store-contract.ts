import { randomUUID } from "node:crypto"
import type { Awaitable, Store } from "@warmline/store"
import { registryCases } from "./store-contract/registry-cases.ts"
import { saveCases } from "./store-contract/save-cases.ts"
import { sessionCases } from "./store-contract/session-cases.ts"

/** One rule of the store contract. `run` rejects if the store breaks it. */
export interface ContractCase {
  readonly name: string
  run(): Promise<void>
}

/**
 * The rules that every store must keep, as cases for any test runner:
 * `for (const { name, run } of storeContract(connect)) test(name, run)`.
 * Each case calls `connect` twice, as two workers would, and both stores must see the same data. Cases use registry
 * names of their own, so the data need not be empty, and they close the stores when they end.
 */
export function storeContract(connect: () => Awaitable<Store>): ContractCase[] {
  return Object.entries({ ...sessionCases, ...saveCases, ...registryCases }).map(([name, check]) => ({
    name,
    async run() {
      const [a, b] = [await connect(), await connect()]
      const namespace = { name: `contract-${randomUUID()}`, sessionTtl: 600_000, now: Date.now }
      try {
        await check({ a, b, namespace })
      } finally {
        await a.close?.()
        await b.close?.()
      }
    },
  }))
}
