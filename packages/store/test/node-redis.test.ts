import { startRedis, until } from "@warmline/test-support/redis-server"
import { createClient, createClientPool, createCluster, createSentinel, RESP_TYPES } from "redis"
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { storeContract } from "warmline/testing"
import { redisStore } from "../src/redis/store.ts"
import { agent } from "./samples.ts"

const healthy = { policy: "policy 1", memory: "memory 1", degraded: false }
let server = null
beforeAll(async () => {
  server = await startRedis()
})
afterAll(() => server.stop())

/** A client that has begun to connect. */
function connect({ url }, options) {
  const client = createClient({ url, socket: { reconnectStrategy: 20 }, ...options }).on("error", () => {})
  const connected = client.connect()
  onTestFinished(async () => (await connected).destroy())
  return client
}

const buffers = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } }

describe.each([
  ["its defaults", {}],
  ["RESP2, a prefix and replies as buffers", { RESP: 2, keyPrefix: "a[p]p*:", commandOptions: buffers }],
])("node-redis with %s", (_, options) => {
  beforeAll(() => server.admin.flushall())
  for (const { name, run } of storeContract(() => redisStore(connect(server, options)))) test(name, run)

  test("shares its sessions with ioredis", async () => {
    const { keyPrefix } = options
    expect(await agent(redisStore(connect(server, options))).turn("both")).toEqual(healthy)
    expect(await agent(redisStore(server.client({ keyPrefix })), 2).turn("both")).toEqual(healthy)
  })
})

test.each([
  ["freezes", (lone) => lone.freeze(), (lone) => lone.thaw()],
  ["dies", (lone) => lone.kill(), (lone) => lone.start()],
])("turns go on while the server %s, and the store is used again afterwards", async (_, stop, resume) => {
  const lone = await startRedis()
  onTestFinished(() => lone.stop())
  const { registry, turn, errors } = agent(redisStore(connect(lone)))
  expect(await turn()).toEqual(healthy)
  await stop(lone)
  expect([await turn(), await turn()]).toEqual([
    { ...healthy, degraded: true },
    { ...healthy, degraded: true },
  ])
  expect(errors[0]).toMatchObject({ _tag: "StoreError", reason: "unavailable" })
  await expect(registry.erase("chat")).rejects.toThrow(/unavailable/)
  await resume(lone)
  await until(async () => !(await turn()).degraded)
  expect(await registry.erase("chat")).toBe(1)
})

test("refuses node-redis's other clients", () => {
  const sentinel = createSentinel({ name: "main", sentinelRootNodes: [{ host: "127.0.0.1", port: server.port }] })
  const others = [createCluster({ rootNodes: [{ url: server.url }] }), createClientPool({ url: server.url }), sentinel]
  for (const client of others) expect(() => redisStore(client)).toThrow(/give it an ioredis client/)
})
