import { digest } from "@warmline/layout"
import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"

// In each test, Redis evicts texts that sessions share, and a worker with no copy of them goes on with a conversation.

let server = null
beforeAll(async () => {
  server = await startRedis()
})
beforeEach(() => server.admin.flushall())
afterAll(() => server.stop())

const textKeys = () => server.admin.keys("warmline:app/t/*")

async function evict(isEvicted) {
  const keys = await textKeys()
  const texts = await server.admin.mget(keys)
  expect(await server.admin.del(keys.filter((_, at) => isEvicted(texts[at])))).toBeGreaterThan(0)
}
const isBlock = (text) => text.includes("<section")

function setUp() {
  const simulator = createSimulator({
    reply: () => [
      { type: "thinking", thinking: "Hm." },
      { type: "text", text: "Yes." },
    ],
  })
  const messages = []
  const source = { policy: "Policy 1" }
  const worker = (notice = "Notice 1") => {
    const registry = createRegistry({
      name: "app",
      store: redisStore(server.client()),
      storeTimeout: 10_000,
      onError() {},
    })
    registry.register({ name: "identity", text: "Be kind. ".repeat(2_000) })
    registry.register({ name: "notice", text: notice })
    registry.register({ name: "policy", uses: ["tenant"], shared: true, compute: () => source.policy })
    registry.register({ name: "memory", compute: () => "Likes tea" })
    onTestFinished(() => registry.close())
    const session = registry.session("chat")
    const say = async () => {
      messages.push({ role: "user", content: `Question ${messages.length}` })
      const call = await prepare(session, { tenant: "acme" }, { model: "claude-opus-5-6", max_tokens: 10, messages })
      const before = simulator.calls.at(-1)?.usage
      const reply = simulator.send(call.params)
      messages.push({ role: "assistant", content: reply.content })
      const receipt = await call.settle(reply)
      const isWarm = before && receipt.usage.read === before.read + before.written
      return { ...receipt, isWarm, text: JSON.stringify(call.params) }
    }
    return { registry, session, say }
  }
  return { source, worker }
}

const unbroken = { isWarm: true, rewriteCause: undefined, notes: [], omitted: { thinking: 0 } }

test("a worker with the same sections makes every text again, and puts them back", async () => {
  const { worker } = setUp()
  const first = worker()
  await first.say()
  // After a note, a new baseline would differ from the old.
  first.registry.register({ name: "late", compute: () => "Came late" })
  await first.say()
  const stored = await textKeys()
  await evict(() => true)
  const second = worker()
  second.registry.register({ name: "late", compute: () => "Came late" })
  expect(await second.say()).toMatchObject(unbroken)
  expect((await textKeys()).sort()).toEqual(stored.sort())
})

test("a block is laid out again from values that are still stored, though they are no longer current", async () => {
  const { worker, source } = setUp()
  const first = worker()
  await first.say()
  source.policy = "Policy 2"
  await first.registry.invalidate("policy")
  await first.say()
  await evict(isBlock)
  expect(await worker("Notice 2").say()).toMatchObject(unbroken)
})

test("a value is taken from the block that holds it, so a deploy's text does not come early", async () => {
  const { worker } = setUp()
  await worker().say()
  await evict((text) => !isBlock(text))
  expect(await worker("Notice 2").say()).toMatchObject(unbroken)
  expect(await server.admin.exists(`warmline:app/t/${digest("Notice 1")}`)).toBe(1)
})

test("where a text is nowhere to be had, the receipt and the audit name the cause, and the next call is warm", async () => {
  const { worker } = setUp()
  const first = worker()
  await first.say()
  await first.registry.flush()
  await evict(() => true)
  const second = worker("Notice 2")
  const { rewriteCause, text } = await second.say()
  expect([rewriteCause, text.match(/Notice \d/g)]).toEqual(["lost", ["Notice 2"]])
  expect((await second.session.audit()).breaks).toMatchObject([{ cause: "baseline", rewriteCause: "lost" }])
  for (const { say } of [second, first]) expect(await say()).toMatchObject({ isWarm: true, notes: [] })
})
