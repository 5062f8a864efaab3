import { randomUUID } from "node:crypto"
import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"

let server = null
beforeAll(async () => {
  server = await startRedis()
})
afterAll(() => server.stop())

/** 30 sections of 1 KB, of which 24 are shared. `measure` counts what crosses the worker's socket. */
async function worker(name, extra = [], options = {}) {
  const client = server.client()
  await client.ping()
  const registry = createRegistry({ name, store: redisStore(client), onStoreError: "fail", ...options })
  for (let at = 0; at < 30; at++) {
    registry.register({ name: `s${at}`, shared: at < 24, compute: () => `${at} `.padEnd(1024, "text ") })
  }
  for (const section of extra) registry.register(section)
  const sent = vi.spyOn(client, "sendCommand")
  const bytes = () => client.stream.bytesRead + client.stream.bytesWritten
  const measure = async (work) => {
    await registry.flush()
    const before = bytes()
    sent.mockClear()
    const result = await work()
    return { result, commands: sent.mock.calls.length, bytes: bytes() - before }
  }
  return { registry, measure }
}

test("a warm turn is one command of under 300 bytes, and turns at once share commands", async () => {
  const { registry, measure } = await worker("support")
  const sessions = Array.from({ length: 64 }, () => registry.session(["acme", "user-123456", randomUUID()]))
  for (const session of sessions) await session.resolve()
  const one = await measure(() => sessions[0].resolve())
  expect(one.commands).toBe(1)
  expect(one.bytes).toBeLessThan(300)
  expect((await measure(() => Promise.all(sessions.map((session) => session.resolve())))).commands).toBeLessThan(4)
})

test("sessions that were cleared still share their text in the worker's cache, so they stay in it", async () => {
  // The cache has room for 40 sessions' private text, but not for a copy of the shared text in each.
  const { registry, measure } = await worker("cleared", [], { cacheBytes: 2_000_000 })
  const sessions = Array.from({ length: 40 }, () => registry.session(randomUUID()))
  for (const session of sessions) for (const step of ["resolve", "clear", "resolve"]) await session[step]()
  expect((await measure(() => sessions[0].resolve())).bytes).toBeLessThan(300)
})

async function converse(workers, turns) {
  const [simulator, messages, costs] = [createSimulator({ log: false }), [], []]
  for (let turn = 0; turn < turns; turn++) {
    const { registry, measure } = workers[turn % workers.length]
    messages.push({ role: "user", content: `question ${turn}` })
    const params = { model: "claude-sonnet-4-5", max_tokens: 10, messages }
    const before = await measure(() => prepare(registry.session("chat"), {}, params))
    const response = simulator.send(before.result.params)
    const after = await measure(() => before.result.settle(response).then(() => registry.flush()))
    messages.push({ role: "assistant", content: response.content })
    costs.push({ commands: before.commands, bytes: before.bytes + after.bytes })
  }
  return costs
}

test("a call through an adapter is two commands before it leaves, and moves no more at turn 1,000, even hopping", async () => {
  const costs = await converse([await worker("hops"), await worker("hops")], 1000)
  // Once a minute a worker may add a command that renews the shared texts.
  expect(costs.slice(4).filter(({ commands }) => commands > 2).length).toBeLessThan(3)
  expect(costs[999].bytes).toBeLessThan(2 * costs[9].bytes)
})

test("a changed section moves only its own text, to Redis and to the next worker", async () => {
  let count = 0
  const clock = { name: "clock", cacheBreak: "it ticks", compute: () => `tick ${++count}` }
  const large = { name: "large", compute: () => "large ".repeat(20_000) }
  const costs = await converse([await worker("changes", [clock, large]), await worker("changes", [clock, large])], 8)
  expect(costs[7].commands).toBe(2)
  expect(costs[7].bytes).toBeLessThan(12_000)
})
