import { execFile } from "node:child_process"
import { inspect, promisify } from "node:util"
import { onSources } from "@warmline/test-support/processes"
import { startCluster, startRedis, until } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest"
import { redisStore } from "../src/redis/store.ts"
import { agent, cold, space } from "./samples.ts"

const healthy = { policy: "policy 1", memory: "memory 1", degraded: false }
let server = null
beforeAll(async () => {
  server = await startRedis()
})
beforeEach(() => server.admin.flushall())
afterAll(() => server.stop())

test("refuses what is not an ioredis client", () => {
  for (const wrong of [undefined, "redis://localhost", {}]) expect(() => redisStore(wrong)).toThrow(/ioredis client/)
})

test("sends nothing until it is used, and leaves the client open and as it was", async () => {
  const client = server.client({ lazyConnect: true })
  const listeners = client.eventNames()
  const { registry, turn } = agent(redisStore(client))
  expect(client.status).toBe("wait")
  await turn()
  await registry.close()
  await registry.close()
  expect(await client.ping()).toBe("PONG")
  expect(client.eventNames()).toEqual(listeners)
})

test("keeps no process alive once its client has quit", async () => {
  const program = `
    import { createRegistry } from "warmline"
    import { Redis } from "ioredis"
    import { redisStore } from "warmline/redis"
    const client = new Redis("${server.url}")
    const registry = createRegistry({ name: "script", store: redisStore(client) })
    registry.register({ name: "memory", compute: () => "text" })
    await registry.session("chat").resolve()
    await registry.flush()
    await client.quit()
    await new Promise((resolve) => client.once("end", resolve))
    console.log(process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length)`
  const options = { cwd: import.meta.dirname, timeout: 30_000 }
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...onSources, "--input-type=module", "-e", program],
    options,
  )
  expect(stdout.trim()).toBe("0")
})

test("clears without scanning, and keeps clients with different prefixes apart", async () => {
  const [a, b] = ["a:", "a:b"].map((keyPrefix, at) => agent(redisStore(server.client({ keyPrefix })), at + 1))
  await a.turn("{chat}")
  expect(await b.turn("{chat}")).toMatchObject({ policy: "policy 2", memory: "memory 2" })
  await server.admin.config("RESETSTAT")
  await a.registry.session("{chat}").clear()
  await a.registry.invalidate("policy")
  expect(await server.admin.info("commandstats")).not.toMatch(/cmdstat_(scan|keys|publish)/)
  expect([await a.registry.erase("{chat}"), await b.registry.erase("{chat}")]).toEqual([1, 1])
})

test("works on a server in cluster mode through a plain client", async () => {
  const cluster = await startCluster({ masters: 1 })
  onTestFinished(() => cluster.stop())
  const { registry, turn } = agent(redisStore(cluster.nodes[0].client()))
  expect(await Promise.all([turn("a"), turn("b")])).toEqual([healthy, healthy])
  await registry.session("a").clear()
  expect(await registry.erase("b")).toBe(1)
})

test("works for a user who may touch only its keys, and run no dangerous command", async () => {
  await server.admin.acl("SETUSER", "app", "on", ">word", "~warmline:*", "+@all", "-@dangerous")
  const connect = () => redisStore(server.client({ username: "app", password: "word", enableReadyCheck: false }))
  expect(await agent(connect()).turn()).toEqual(healthy)
  const second = agent(connect(), 2)
  expect(await second.turn()).toEqual(healthy)
  expect(await second.registry.erase("chat")).toBe(1)
})

test("does not trust a replica, which may be behind", async () => {
  const lone = await startRedis()
  onTestFinished(() => lone.stop())
  const { turn, errors } = agent(redisStore(lone.client()))
  await turn()
  await lone.admin.replicaof("127.0.0.1", server.port)
  expect((await turn()).degraded).toBe(true)
  expect(errors[0].message).toMatch(/replica|LOADING/)
})

test("puts no section's text in an error", async () => {
  const client = server.client()
  const store = redisStore(client)
  const { state } = await store.open(space, "chat/", cold)
  await server.admin.acl("SETUSER", "mute", "on", ">word", "+@connection")
  await client.auth("mute", "word")
  const error = await store
    .append(space, "chat/", state.incarnationId, [{ type: "reply", id: "secret" }])
    .catch((e) => e)
  expect(error.message).toContain("NOPERM")
  expect(inspect(error, { depth: 9 })).not.toContain("secret")
})

test("renews an active session, and the texts of its memo and its ledger for longer", async () => {
  const first = redisStore(server.client())
  await agent(first).turn()
  const { state } = await first.open(space, "chat/", cold)
  const values = state.memo.entries
  const blocks = values.map(({ section, text, digest }) => ({ tier: section.tier, text, digest }))
  await first.append(space, "chat/", state.incarnationId, [
    { type: "baseline", id: "b", blocks, values, tagSuffix: "-0" },
  ])
  const { registry, turn } = agent(redisStore(server.client()), 2)
  await registry.session("chat").clear()
  await turn()
  const texts = await server.admin.keys("warmline:agent/t/*")
  const others = ["warmline:agent/s/chat/", "warmline:agent/i"]
  expect(texts).toHaveLength(2)

  for (const key of [...texts, ...others]) await server.admin.pexpire(key, 100_000)
  await turn()
  expect(await server.admin.pttl(others[0])).toBeLessThanOrEqual(100_000)
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + space.sessionTtl / 10)
  await turn()
  clock.mockRestore()
  for (const key of texts) await until(async () => (await server.admin.pttl(key)) > space.sessionTtl)
  for (const key of others) expect((await server.admin.pttl(key)) / space.sessionTtl).toBeCloseTo(0.99, 1)
})

test("a process that quits after one turn has renewed the session's shared texts", async () => {
  await agent(redisStore(server.client())).turn()
  const [text] = await server.admin.keys("warmline:agent/t/*")
  await server.admin.pexpire(text, 100_000)
  const client = server.client()
  await agent(redisStore(client)).registry.session("chat").resolve()
  client.disconnect()
  expect(await server.admin.pttl(text)).toBeGreaterThan(space.sessionTtl)
})

test("gives a lifetime to every key even when sessionTtl is enormous", async () => {
  expect(await agent(redisStore(server.client()), 1, { sessionTtl: 1e300 }).turn()).toEqual(healthy)
  for (const key of await server.admin.keys("*")) expect(await server.admin.pttl(key)).toBeGreaterThan(0)
})

test("keeps the ledger when a restart retires the values", async () => {
  const lone = await startRedis()
  onTestFinished(() => lone.stop())
  const store = redisStore(lone.client())
  const reply = (id) => ({ type: "reply", id, checkpoint: "c", reply: "r" })
  const { incarnationId } = (await store.open(space, "chat/", cold)).state
  await store.append(space, "chat/", incarnationId, [reply("saved")])
  await lone.admin.save()
  await store.append(space, "chat/", incarnationId, [reply("lost")])
  const before = await store.open(space, "chat/", cold)
  await lone.kill()
  await lone.start()
  await until(() => store.append(space, "chat/", incarnationId, [reply("new")]))
  const after = await store.open(space, "chat/", { ...before.invalidations, state: before.state, ...before.log })
  expect(after.log.items.map(({ id }) => id)).toEqual(["saved", "new"])
  expect(after.state.etag).not.toBe(before.state.etag)
  expect(after.invalidations.epoch).not.toBe(before.invalidations.epoch)
})
