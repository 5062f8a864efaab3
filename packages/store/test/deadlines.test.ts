import { DatabaseSync } from "node:sqlite"
import { setTimeout as sleep } from "node:timers/promises"
import { startRedis } from "@warmline/test-support/redis-server"
import { scratchFile } from "@warmline/test-support/scratch"
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest"
import { redisStore } from "../src/redis/store.ts"
import { sqliteStore } from "../src/sqlite/store.ts"
import { agent } from "./samples.ts"

let server = null
beforeAll(async () => {
  server = await startRedis()
})
afterAll(() => server.stop())

const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_200)

/** Each gives a store, and a function that makes it busy and gives the function that frees it. */
const places = {
  Redis: () => ({
    store: redisStore(server.client()),
    hold() {
      server.freeze()
      return () => server.thaw()
    },
  }),
  SQLite() {
    const path = scratchFile()
    const hold = () => {
      const db = new DatabaseSync(path)
      onTestFinished(() => db.close())
      db.exec("BEGIN IMMEDIATE")
      return () => db.exec("COMMIT")
    }
    return { store: sqliteStore(path), hold }
  },
}

test.each(Object.keys(places))("%s: a stall before or after a command leaves is no outage", async (place) => {
  const { store, hold } = places[place]()
  const { turn } = agent(store)
  await turn()
  for (const wait of [() => {}, () => sleep(20)]) {
    const release = hold()
    const waiting = turn(String(wait))
    await wait()
    stall()
    await sleep(20)
    release()
    expect((await waiting).degraded).toBe(false)
  }
})

test.each(Object.keys(places))("%s: storeTimeout lengthens and shortens the wait", async (place) => {
  const { store, hold } = places[place]()
  const [patient, hasty] = ["10 seconds", 100].map((storeTimeout) => agent(store, 1, { storeTimeout }))
  await patient.turn()
  const release = hold()
  const waiting = patient.turn("patient")
  const outcome = hasty.registry.session("hasty").resolve()
  expect(await Promise.race([outcome, sleep(800)])).toMatchObject({ degraded: true })
  await sleep(1_300)
  release()
  expect((await waiting).degraded).toBe(false)
})

test("a stall between the two steps of a removal does not fail it", async () => {
  const client = server.client()
  const { registry, turn } = agent(redisStore(client))
  await turn("ending")
  const call = client.call.bind(client)
  vi.spyOn(client, "call").mockImplementationOnce((...args) => call(...args).finally(stall))
  await registry.session("ending").end()
  expect(await server.admin.exists("warmline:agent/s/ending/")).toBe(0)
})

test("Redis works for a user who may not run TIME", async () => {
  await server.admin.acl("SETUSER", "timeless", "on", ">word", "~*", "+@all", "-time")
  const { registry, turn, errors } = agent(redisStore(server.client({ username: "timeless", password: "word" })))
  await server.admin.flushall()
  await Promise.all([turn("a"), turn("b")])
  await server.admin.persist("warmline:agent/s/b/")
  await registry.invalidate("policy")
  expect([await registry.erase("a"), await registry.erase("b"), errors]).toEqual([1, 1, []])
})
