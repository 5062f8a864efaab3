import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { memoryStore } from "@warmline/store"
import { serverPrograms, startCluster, startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import { storeContract } from "../src/store-contract.ts"

function keepsTheContract(connect) {
  for (const { name, run } of storeContract(connect)) test(name, run)
}

function onServer(title, start, options) {
  describe(title, () => {
    let server = null
    beforeAll(async () => {
      server = await start()
    })
    afterAll(() => server.stop())
    keepsTheContract(() => redisStore(server.client(options)))

    test("leaves no key without a lifetime, and none outside its prefix", async () => {
      const nodes = server.nodes ?? [server]
      for (const { admin } of nodes) {
        const keys = await admin.keys("*")
        expect(keys.length).toBeGreaterThan(0)
        expect(keys.filter((key) => !key.startsWith(`${options?.keyPrefix ?? ""}warmline:`))).toEqual([])
        expect(await Promise.all(keys.map((key) => admin.pttl(key)))).not.toContain(-1)
      }
    })
  })
}

describe("memory", () => {
  const store = memoryStore()
  keepsTheContract(() => store)
})

describe("SQLite", () => {
  const folder = mkdtempSync(join(tmpdir(), "warmline-"))
  afterAll(() => rmSync(folder, { recursive: true }))
  keepsTheContract(() => sqliteStore(join(folder, "store.db")))
})

for (const program of serverPrograms) onServer(program, () => startRedis({ program }))
onServer("Redis, on a client with other settings", startRedis, {
  keyPrefix: "a[p]p*\\:",
  protocol: 2,
  stringNumbers: true,
  enableAutoPipelining: true,
  lazyConnect: true,
})
onServer("Redis Cluster", startCluster, { keyPrefix: "app:", scaleReads: "all" })

test("the suite fails a store that lets every commit through", async () => {
  const store = memoryStore()
  const commit = (space, key, _, memo) => store.commit(space, key, store.open(space, key, { epoch: "" }).state, memo)
  const cases = storeContract(() => ({ ...store, commit }))
  await expect(cases.find(({ name }) => name.includes("racing commits")).run()).rejects.toThrow()
})
