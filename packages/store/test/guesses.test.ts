import { randomUUID } from "node:crypto"
import { startCluster, startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"

// A worker drafts a call from what it last saw of the session. In each test, that has become out of date.

function setUp(server) {
  const [name, simulator, messages] = [randomUUID(), createSimulator(), []]
  const source = { policy: "Policy 1", memory: "Likes tea", time: 0, clock: () => `Time ${++source.time}` }
  const worker = () => {
    const store = redisStore(server.client())
    const registry = createRegistry({ name, store, storeTimeout: 10_000, onError: () => {} })
    registry.register({ name: "identity", text: "Be kind. ".repeat(2_000) })
    registry.register({ name: "policy", uses: ["tenant"], shared: true, compute: () => source.policy })
    registry.register({ name: "memory", compute: () => source.memory })
    registry.register({ name: "clock", cacheBreak: "time passes", compute: () => source.clock() })
    onTestFinished(() => registry.close())
    const say = async () => {
      messages.push({ role: "user", content: `Question ${messages.length}` })
      const params = { model: "claude-opus-5-6", max_tokens: 10, messages }
      const call = await prepare(registry.session("chat"), { tenant: "acme" }, params)
      const before = simulator.calls.at(-1)?.usage
      const reply = simulator.send(call.params)
      messages.push({ role: "assistant", content: reply.content })
      const receipt = await call.settle(reply)
      const isWarm = before && receipt.usage.read === before.read + before.written && !receipt.omitted.thinking
      return { ...receipt, isWarm, text: JSON.stringify(call.params) }
    }
    const stored = () => store.peek({ name, sessionTtl: 60_000, now: Date.now }, "chat/", { log: true })
    return { registry, store, say, stored }
  }
  return { source, a: worker(), b: worker() }
}

describe.each([
  ["Redis", startRedis],
  ["Cluster", startCluster],
])("%s", (_, start) => {
  let server = null
  beforeAll(async () => {
    server = await start()
  })
  afterAll(() => server.stop())

  test("an invalidation on another worker reaches the next call, and both go on from what was sent", async () => {
    const { source, a, b } = setUp(server)
    await a.say()
    for (const [edition, next] of [a, b, a].entries()) {
      await a.say()
      source.policy = `Policy ${edition + 2}`
      await b.registry.invalidate("policy")
      const { text, notes, isWarm } = await a.say()
      expect([text.includes(source.policy), notes.toSorted(), isWarm]).toEqual([true, ["clock", "policy"], true])
      expect(await next.say()).toMatchObject({ notes: ["clock"], isWarm: true })
    }
  })

  test("an invalidation for other sessions costs no second write", async () => {
    const { a, b } = setUp(server)
    await a.say()
    await b.registry.invalidate("policy", { tenant: "other" })
    const save = vi.spyOn(a.store, "save")
    expect(await a.say()).toMatchObject({ notes: ["clock"], isWarm: true })
    expect(save.mock.calls.map((call) => call[3].items.at(-1).type)).toEqual(["checkpoint", "reply"])
  })

  test("after another worker's turn the cache holds, and the clock is read once", async () => {
    const { source, a, b } = setUp(server)
    await a.say()
    for (const worker of [b, a, b, b, a]) expect(await worker.say()).toMatchObject({ notes: ["clock"], isWarm: true })
    expect(source.time).toBe(6)
  })

  test("a guess is refused after another worker's call in another conversation", async () => {
    const { a, b } = setUp(server)
    await a.say()
    const params = { model: "claude-opus-5-6", max_tokens: 10, messages: [{ role: "user", content: "A title?" }] }
    await prepare(b.registry.session("chat"), { tenant: "acme" }, params)
    const save = vi.spyOn(a.store, "save")
    expect(await a.say()).toMatchObject({ notes: ["clock"], isWarm: true })
    expect(save.mock.settledResults.map(({ value }) => value !== undefined)).toEqual([false, true, true])
  })

  test.each(["clear", "end"])("text from before another worker's %s is neither sent nor stored", async (event) => {
    const { source, a, b } = setUp(server)
    await a.say()
    source.memory = "Likes coffee"
    await b.registry.session("chat")[event]()
    const { text } = await a.say()
    expect(text.match(/Likes \w+/g)).toEqual(["Likes coffee"])
    const { memo, items } = await b.stored()
    expect(JSON.stringify(event === "end" ? [memo, items] : memo)).not.toContain("Likes tea")
  })

  test("an erase during a slow volatile compute is not undone", async () => {
    const { source, a, b } = setUp(server)
    await a.say()
    const open = vi.spyOn(a.store, "open")
    source.clock = async () => {
      await vi.waitUntil(() => open.mock.settledResults[0]?.type === "fulfilled", { timeout: 10_000 })
      await b.registry.erase("chat")
      return "A secret"
    }
    await a.say()
    expect(JSON.stringify((await b.stored()) ?? null)).not.toMatch(/secret|Likes/)
  })
})

test("a full Redis degrades a call without recomputing it, and the cache survives", async () => {
  const server = await startRedis()
  onTestFinished(() => server.stop())
  const { source, a, b } = setUp(server)
  await a.say()
  source.memory = "Likes coffee"
  await server.admin.config("SET", "maxmemory", 1)
  const { degraded, isWarm, text } = await a.say()
  expect([degraded, isWarm, text.match(/Likes \w+/g)]).toEqual([true, true, ["Likes tea"]])
  await server.admin.config("SET", "maxmemory", 0)
  for (const worker of [a, b]) expect(await worker.say()).toMatchObject({ degraded: false, isWarm: true })
})

test("a save that the client sends twice is made once", async () => {
  const server = await startRedis()
  onTestFinished(() => server.stop())
  const twice = () => {
    const client = server.client()
    const call = client.call.bind(client)
    return Object.assign(client, { call: (...args) => call(...args).then(() => call(...args)) })
  }
  const { a } = setUp({ client: twice })
  await a.say()
  expect(await a.say()).toMatchObject({ notes: ["clock"], isWarm: true })
  const types = (await a.stored()).items.map(({ type }) => type)
  expect(types).toEqual(["baseline", "checkpoint", "reply", "checkpoint", "reply"])
})
