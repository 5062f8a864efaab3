import { afterEach, beforeEach, describe, expect, test, vi } from "vitest"
import { memoryStore } from "warmline"
import { prepare } from "warmline/anthropic"
import { markersOf, setUp, tool, user } from "./support/anthropic.ts"

beforeEach(() => vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] }))
afterEach(() => vi.useRealTimers())

const minutes = async (count) => {
  for (let left = count * 2; left > 0; left--) {
    await vi.advanceTimersByTimeAsync(30_000)
    await new Promise((resolve) => setImmediate(resolve))
  }
}
const agentTools = { tools: [tool("edit", { description: "Edits a file. ".repeat(1_500) })] }
const big = "A long file. ".repeat(5_000)

describe('ttl: "auto"', () => {
  /** Plays 40 conversations, a minute apart, that each come back once after `pause` minutes or never. */
  async function learn({ registry, ctx, params }, rest, pause) {
    const turn = (id, messages) => prepare(registry.session(id), ctx, params({ ...rest, messages }))
    for (let minute = 0; minute < 40; minute++) {
      await turn(`c${minute}`, [user("Hi")])
      if (minute >= pause)
        await turn(`c${minute - pause}`, [user("Hi"), { role: "assistant", content: "Hello" }, user("Back")])
      vi.advanceTimersByTime(60_000)
    }
    return (await turn("new", [user("Hi")])).ttl
  }

  test("buys no hour before the registry has seen a pause", async () => {
    expect(markersOf((await setUp().say("Hi", agentTools)).request).join()).not.toContain("1h")
  })

  test("a new process starts with what the others have learned", async () => {
    const registry = { store: memoryStore() }
    const first = setUp({ registry })
    await learn(first, {}, 8)
    await first.registry.flush()
    expect(markersOf((await setUp({ registry }).say("Hi")).request).at(-1)).toBe("message 0 1h")
  })

  test("follows the pauses that the registry sees", async () => {
    expect([await learn(setUp(), {}, 8), await learn(setUp(), agentTools, Infinity)]).toEqual(["1h", "5m"])
  })

  test("learns the same when conversations come back on another worker", async () => {
    const registry = { store: memoryStore() }
    const workers = [1, 2, 3].map(() => setUp({ registry }))
    const hopping = { session: (id) => workers[turns++ % 3].registry.session(id) }
    let turns = 0
    expect(await learn({ ...workers[0], registry: hopping }, {}, 8)).toBe("1h")
  })

  test("takes an edit far back for no pause", async () => {
    const { say, messages, state } = setUp()
    for (let turn = 0; turn < 60; turn++) {
      if (turn >= 10) messages[2 * (turn - 10)] = user("Cleared.")
      await say(`Question ${turn}`, agentTools)
      vi.advanceTimersByTime(60_000)
    }
    expect(state.receipts.filter(({ ttl }) => ttl === "1h")).toEqual([])
  })

  test("buys the hour for tenants' blocks only once conversations are seen to share them", async () => {
    const lifetimes = async (tenants) => {
      const { registry, params } = setUp()
      const ttls = []
      for (const [index, tenant] of tenants.entries()) {
        const call = await prepare(registry.session(`c${index}`), { tenant }, params({ messages: [user("Hi")] }))
        ttls.push(markersOf(call.params)[1].slice(-2))
      }
      return ttls.join()
    }
    expect([await lifetimes([..."abcd"]), await lifetimes([..."aabc"])]).toEqual(["5m,5m,5m,5m", "5m,5m,1h,1h"])
  })

  test("takes a tenant that comes back after a pause as a sign of sharing", async () => {
    const { registry, params } = setUp()
    const ttls = []
    for (const [index, tenant] of [..."abcdeaf"].entries()) {
      const call = await prepare(registry.session(`c${index}`), { tenant }, params({ messages: [user("Hi")] }))
      ttls.push(markersOf(call.params)[1].slice(-2))
      vi.advanceTimersByTime(6 * 60_000)
    }
    expect(ttls.join()).toBe("5m,5m,5m,5m,5m,1h,1h")
  })

  test("follows the model's prices", async () => {
    expect(await learn(setUp({ registry: { models: { "claude-opus-5-5": { writeLong: 9 } } } }), {}, 8)).toBe("5m")
  })

  test("does not pay for an hour while the app's own prompt keeps changing", async () => {
    const { say } = setUp()
    await say("One", { ...agentTools, system: "It is 09:00." })
    expect((await say("Two", { ...agentTools, system: "It is 09:01." })).usage.writtenLong).toBe(0)
  })

  test("never moves a live conversation, which would write it again", async () => {
    const app = setUp()
    const { say, state } = app
    await learn(app, agentTools, 8)
    const first = await say("One", agentTools, { ttl: "5m" })
    await minutes(4)
    expect((await say("Two", agentTools)).usage.read).toBe(first.usage.written + first.usage.read)
    await minutes(61)
    await say("Three", agentTools)
    expect(state.receipts.map(({ ttl }) => ttl)).toEqual(["5m", "5m", "1h"])
  })
})

describe("keepAlive", () => {
  const renewals = ({ calls }) => calls.filter(({ request }) => request.max_tokens === 0).length

  test("is off by default", async () => {
    const { say, simulator } = setUp()
    await say(big)
    await minutes(30)
    expect(simulator.calls).toHaveLength(1)
  })

  test("renews less where conversations are seen not to come back", async () => {
    const { say, simulator, registry, ctx, params } = setUp({ model: "claude-sonnet-4-6" })
    for (let chat = 0; chat < 100; chat++)
      await prepare(registry.session(`c${chat}`), ctx, params({ messages: [user("Hi")] }))
    await say(big, {}, { keepAlive: true })
    await minutes(30)
    expect(renewals(simulator)).toBe(0)
  })

  /** The bill for ten agents, after ten to learn from, that each come back twice after `pause` minutes. */
  async function billFor(model, pause, options) {
    const { registry, ctx, params, simulator } = setUp({ model })
    const keepAlive = options.keepAlive && { ...options.keepAlive, send: async (body) => simulator.send(body) }
    let before = 0
    for (let agent = 0; agent < 20; agent++) {
      if (agent === 10) before = simulator.totals.costUsd
      const messages = [user(`${agent} ${big}${big}`)]
      for (let turn = 0; turn < 3; turn++) {
        const session = registry.session(`c${agent}`)
        const call = await prepare(session, ctx, params({ messages }), { ...options, keepAlive })
        await call.settle(simulator.send(call.params))
        messages.push({ role: "assistant", content: "Done." }, user("Go on."))
        await minutes(turn < 2 ? pause : 2 * pause)
      }
    }
    return simulator.totals.costUsd - before
  }

  test.each([
    ["short pauses are bridged by renewals", "claude-sonnet-4-6", 7, {}, {}, 0.9],
    ["long pauses get the hour instead", "claude-opus-5-5", 50, {}, {}, 1.001],
    ["a pause beyond the limit gets the hour too", "claude-opus-5-5", 15, { maxIdle: "9 minutes" }, {}, 1.001],
    ["a one-hour entry is renewed if the limit allows", "claude-sonnet-4-6", 90, { maxIdle: "2 hours" }, {}, 0.7],
    ["even under a fixed lifetime", "claude-sonnet-4-6", 25, {}, { ttl: "5m" }, 0.95],
  ])("learns how long pauses last: %s", { timeout: 60_000 }, async (_, model, pause, keepAlive, options, most) => {
    const without = await billFor(model, pause, options)
    expect((await billFor(model, pause, { ...options, keepAlive })) / without).toBeLessThan(most)
  })

  test("does not renew a history that it has not marked", async () => {
    const { say, messages, simulator, state } = setUp()
    for (let call = 0; call < 4; call++) {
      messages.length = 0
      await say(`${call} ${big}`, {}, { keepAlive: true })
    }
    await minutes(30)
    expect(state.receipts.at(-1).usage.uncached).toBeGreaterThan(10_000)
    expect(renewals(simulator)).toBe(0)
  })

  test("keeps what an edit of the last question reads", async () => {
    const { say, messages } = setUp()
    const first = await say(big, {}, { keepAlive: true })
    await say("Two", {}, { keepAlive: true })
    await minutes(12)
    messages.splice(-2)
    expect((await say("Two, reworded")).usage.read).toBe(first.usage.written)
  })

  test("bridges a pause, and shows in the audit", async () => {
    const { say, session, simulator } = setUp()
    const first = await say(big, {}, { keepAlive: true })
    await minutes(12)
    expect((await say("Back")).usage.read).toBe(first.usage.written)
    expect(await session.audit()).toMatchObject({
      keepAlive: { calls: 2 },
      breaks: [],
      costUsd: simulator.totals.costUsd,
    })
  })

  test("does not move a conversation that it has kept to the other lifetime", async () => {
    const { say } = setUp({ model: "claude-sonnet-4-6" })
    const first = await say(big, agentTools, { keepAlive: true, ttl: "5m" })
    await minutes(7)
    expect((await say("Back", agentTools, { keepAlive: true })).usage.read).toBe(first.usage.written)
  })

  test.each([
    ["a large conversation", big, "claude-opus-5-5", true, 8],
    ["dearer reads", big, "claude-sonnet-4-6", true, 3],
    ["a cap", big, "claude-opus-5-5", { maxIdle: "9 minutes" }, 1],
    ["a history too short to pay", "Hi", "claude-opus-5-5", true, 0],
  ])("stops by itself with %s", async (_, content, model, keepAlive, expected) => {
    const { say, simulator } = setUp({ model })
    await say(content, {}, { keepAlive })
    await minutes(120)
    expect(renewals(simulator)).toBe(expected)
  })

  test.each([
    ["clear", ({ session }) => session.clear()],
    ["end", ({ session }) => session.end()],
    ["erase", ({ registry }) => registry.erase("s")],
    ["close", ({ registry }) => registry.close()],
    ["another worker's clear", (_, other) => other.session.clear()],
    ["another worker's end", (_, other) => other.session.end()],
    ["another worker's turn", (_, other) => other.say("Hi")],
  ])("stops on %s", async (_, stop) => {
    const registry = { store: memoryStore() }
    const app = setUp({ registry })
    await app.say(big, {}, { keepAlive: true })
    await minutes(5)
    await stop(app, setUp({ registry }))
    await minutes(30)
    expect([renewals(app.simulator), app.state.errors]).toEqual([1, []])
  })

  test("goes on through a side call, and works by hand", async () => {
    const { session, ctx, params, simulator } = setUp()
    const keepAlive = { send: async (body) => simulator.send(body) }
    for (const content of [big, "Give this a title."]) {
      const call = await prepare(session, ctx, params({ messages: [user(content)] }), { keepAlive })
      await call.settle(simulator.send(call.params))
    }
    await minutes(5)
    expect(simulator.calls[2].usage.read).toBe(simulator.calls[0].usage.written)
  })

  test("sends nothing that the provider would refuse", async () => {
    const { say, simulator, messages } = setUp({ model: "claude-sonnet-4-6" })
    for (const rest of [
      { thinking: { type: "enabled", budget_tokens: 1024 }, max_tokens: 2048 },
      { tools: [tool("a")], tool_choice: { type: "any" } },
    ]) {
      messages.length = 0
      await say(big, rest, { keepAlive: true })
      await minutes(5)
    }
    expect(simulator.calls.map(({ status }) => status)).toEqual([200, 200, 200])
  })
})
