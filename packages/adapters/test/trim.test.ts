import * as fc from "fast-check"
import { describe, expect, test, vi } from "vitest"
import { memoryStore } from "warmline"
import { createSimulator } from "warmline/testing"
import { setUp, tool, user } from "./support/anthropic.ts"
import { blocks, drivers } from "./support/drivers.ts"
import { believed, createWorld } from "./support/world.ts"

const inputOf = ({ usage }) => usage.uncached + usage.written + usage.read
const resultsIn = ({ request }) => JSON.stringify(request).match(/result-\d+/g) ?? []
const thought = { type: "thinking", thinking: "Hm." }
const callOf = (name) => ({ type: "tool_use", name, input: {} })

/** One turn of an agent: a question, a call of each named tool in turn, and an answer. Gives the calls made. */
async function work({ say, state, messages, simulator }, names, trim, { thinks = false, session } = {}) {
  const before = simulator.calls.length
  const steps = [...names.map((name) => [callOf(name)]), [{ type: "text", text: "Done." }]]
  for (const [index, step] of steps.entries()) {
    state.replies.push(thinks ? [thought, ...step] : step)
    const id = messages.at(-1)?.content.at(-1).id
    const result = [{ type: "tool_result", tool_use_id: id, content: `result-${messages.length} `.padEnd(4_000, "x ") }]
    await say(index === 0 ? "Go on." : result, { tools: [tool("read"), tool("memory")] }, { trim }, session)
  }
  return simulator.calls.slice(before)
}

describe("maxTokens", () => {
  test.each([
    ["English", "A long question. ", undefined],
    ["text of a token a character", "長い質問です。", (block) => block.text?.replace(/[ -~]{4}/g, " ").length],
  ])("holds for %s, and breaks the cache only now and then", async (_, words, tokens) => {
    const { say, simulator, state } = setUp({ simulator: { tokens } })
    for (let turn = 0; turn < 60; turn++) {
      await say(`${turn} ${words.repeat(100)}`, {}, { trim: { maxTokens: 12_000 } })
    }
    const sizes = simulator.calls.map(inputOf)
    expect(Math.max(...sizes)).toBeLessThanOrEqual(12_000)
    expect(Math.max(...sizes)).toBeGreaterThan(10_000)
    const cuts = state.receipts.flatMap(({ rewriteCause }, index) => (rewriteCause === "trim" ? [index] : []))
    expect(cuts).toEqual([...sizes.keys()].filter((index) => sizes[index] < sizes[index - 1]))
    expect(cuts.length).toBeLessThan(9)
    for (const index of cuts) expect(sizes[index]).toBeLessThan(6_500)
    for (const [index, { usage }] of simulator.calls.entries()) {
      if (index > 0 && !cuts.includes(index)) expect(usage.read).toBeGreaterThan(sizes[index - 1] - 10)
    }
  })

  test("holds in the request that tells a change, though the section is no larger than before", async () => {
    const { say, simulator, state } = setUp()
    for (let turn = 0; turn < 30; turn++) {
      state.git = `File ${Math.floor(turn / 5)} changed. `.repeat(200)
      await say(`${turn} ${"A long question. ".repeat(60)}`, {}, { trim: { maxTokens: 6_500 } })
    }
    expect(Math.max(...simulator.calls.map(inputOf))).toBeLessThanOrEqual(6_500)
  })

  test("holds when a section's own wording of a change is longer than the diff", async () => {
    const describeChange = () => "Much has changed. ".repeat(400)
    for (let changedAt = 8; changedAt < 16; changedAt++) {
      const { say, simulator, registry } = setUp()
      let line = "first"
      const compute = () => `${"A line of the plan.\n".repeat(60)}${line}`
      registry.register({ name: "plan", cacheBreak: "it is edited", compute, describeChange })
      for (let turn = 0; turn <= changedAt; turn++) {
        if (turn === changedAt) line = "second"
        await say(`${turn} ${"A long question. ".repeat(100)}`, {}, { trim: { maxTokens: 8_000 } })
      }
      expect(Math.max(...simulator.calls.map(inputOf))).toBeLessThanOrEqual(8_000)
    }
  })

  test("holds in a first request, whose sections' tags are longer than their texts", async () => {
    const { say, simulator, registry, messages } = setUp()
    for (let n = 0; n < 100; n++)
      registry.register({ name: `a-section-with-a-long-name-${n}`, placement: "user", compute: () => "On." })
    for (let turn = 0; turn < 8; turn++) {
      messages.push(user(`${turn} ${"A long question. ".repeat(100)}`), { role: "assistant", content: "Yes." })
    }
    await say("And?", {}, { trim: { maxTokens: 6_000 } })
    expect(inputOf(simulator.calls[0])).toBeLessThanOrEqual(6_000)
  })

  test("asks a section once for its wording of a change", async () => {
    const { say, registry } = setUp()
    const describeChange = vi.fn(() => "It has changed.")
    let plan = "first"
    registry.register({ name: "plan", cacheBreak: "it is edited", compute: () => plan, describeChange })
    await say("Hi", {}, { trim: { maxTokens: 8_000 } })
    plan = "second"
    await say("And?", {}, { trim: { maxTokens: 8_000 } })
    expect(describeChange).toHaveBeenCalledTimes(1)
  })

  test("holds when tools are removed and stay declared", async () => {
    const large = tool("large", { description: "Does much. ".repeat(600) })
    for (let removedAt = 8; removedAt < 16; removedAt++) {
      const { say, simulator } = setUp()
      for (let turn = 0; turn <= removedAt; turn++) {
        const tools = turn < removedAt ? [tool("read"), large] : [tool("read")]
        await say(`${turn} ${"A long question. ".repeat(100)}`, { tools }, { trim: { maxTokens: 9_000 } })
      }
      expect(Math.max(...simulator.calls.map(inputOf))).toBeLessThanOrEqual(9_000)
    }
  })

  test("a change that was told in a dropped turn still counts", async () => {
    const { say, state } = setUp()
    const ask = () => say("A long question. ".repeat(200), {}, { trim: { maxTokens: 6_000 } })
    await ask()
    state.git = "one file changed"
    for (let turn = 0; turn < 12; turn++) expect(JSON.stringify((await ask()).request)).toContain("one file changed")
    expect(state.receipts.some(({ rewriteCause }) => rewriteCause === "trim")).toBe(true)
  })

  test("one long turn loses its first steps, and keeps its question", async () => {
    const app = setUp({ model: "claude-sonnet-4-6" })
    const calls = await work(app, Array(30).fill("read"), { maxTokens: 12_000 })
    expect(Math.max(...calls.map(inputOf))).toBeLessThanOrEqual(12_000)
    for (const { request } of calls) expect(JSON.stringify(request.messages[0])).toContain("Go on.")
  })

  test("one long turn makes room for the changes that are told inside it", async () => {
    const app = setUp({ model: "claude-sonnet-4-6" })
    const say = (...args) => {
      app.state.git = `File ${Math.floor(app.messages.length / 6)} changed. `.repeat(400)
      return app.say(...args)
    }
    const calls = await work({ ...app, say }, Array(15).fill("read"), { maxTokens: 7_000 })
    expect(Math.max(...calls.map(inputOf))).toBeLessThanOrEqual(7_000)
  })

  test("a cut that was stored late does not undo the requests that went on without it", async () => {
    const store = memoryStore()
    let isDown = false
    const flaky = new Proxy(store, {
      get(_, name) {
        const member = store[name]
        if (typeof member !== "function") return member
        return (...args) => (isDown ? Promise.reject(new Error("down")) : member.apply(store, args))
      },
    })
    const { say, state, simulator } = setUp({ registry: { store: flaky } })
    const other = setUp({ registry: { store } }).session
    const ask = (maxTokens, session) => say("A long question. ".repeat(200), {}, { trim: { maxTokens } }, session)
    for (let turn = 0; turn < 6; turn++) await ask(20_000)
    isDown = true
    await ask(6_000)
    isDown = false
    expect(state.receipts.at(-1)).toMatchObject({ degraded: true, rewriteCause: "trim" })
    await ask(20_000, other)
    for (const session of [undefined, other]) {
      const before = simulator.calls.at(-1).usage
      expect((await ask(20_000, session)).usage.read).toBe(before.read + before.written)
    }
  })

  test("an image counts as an image, and not as its encoding", async () => {
    const { say, state } = setUp({ simulator: { tokens: ({ type }) => (type === "image" ? 1_500 : undefined) } })
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "QUJD".repeat(100_000) } }
    for (const content of ["Hi", [image], "And?"]) await say(content, {}, { trim: { maxTokens: 20_000 } })
    expect(state.receipts.map(({ rewriteCause }) => rewriteCause)).toEqual([undefined, undefined, undefined])
  })

  test("the audit counts a cut as expected, and names it", async () => {
    const { say, session } = setUp()
    for (let turn = 0; turn < 12; turn++)
      await say(`${turn} ${"Long. ".repeat(600)}`, {}, { trim: { maxTokens: 8_000 } })
    const { breaks } = await session.audit()
    expect(breaks.filter(({ cause, event }) => cause !== "compaction" || event !== "trim")).toEqual([])
  })
})

describe("keepToolResults", () => {
  const trim = { keepToolResults: 3, except: ["memory"] }

  test("clears in batches, keeps the latest and the excepted, and says how to get one back", async () => {
    const app = setUp({ model: "claude-sonnet-4-6" })
    const calls = await work(app, ["memory", ...Array(40).fill("read")], trim)
    for (const [index, call] of calls.entries()) {
      const all = Array.from({ length: index }, (_, step) => `result-${2 * step + 2}`)
      expect(resultsIn(call)).toEqual(expect.arrayContaining([...all.slice(0, 1), ...all.slice(-3)]))
    }
    expect(resultsIn(calls.at(-1)).length).toBeLessThan(20)
    expect(JSON.stringify(calls.at(-1).request)).toContain("make the same tool call again")
    expect(app.state.receipts.filter(({ rewriteCause }) => rewriteCause === "trim").length).toBeLessThan(8)
    expect(JSON.stringify(app.messages)).not.toContain("cleared")

    const whole = setUp({ model: "claude-sonnet-4-6" })
    await work(whole, ["memory", ...Array(40).fill("read")], undefined)
    expect(app.simulator.totals.costUsd).toBeLessThan(whole.simulator.totals.costUsd)
  })

  test("waits for a user turn where thinking is bound", async () => {
    const app = setUp()
    const loop = await work(app, Array(40).fill("read"), trim, { thinks: true })
    expect(resultsIn(loop.at(-1))).toHaveLength(40)
    expect(app.state.receipts.every(({ omitted }) => omitted.thinking === 0)).toBe(true)
    expect(resultsIn((await work(app, [], trim, { thinks: true }))[0])).toHaveLength(3)
  })

  test("after an undo, results that it brought back are not cleared again without a cause", async () => {
    let time = 0
    const now = () => time
    const app = setUp({ model: "claude-sonnet-4-6", registry: { now }, simulator: { now } })
    const trim = { keepToolResults: 2 }
    // A cold cache makes it clear what it can.
    const sayLater = (...args) => {
      time += 7_200_000
      return app.say(...args)
    }
    await work(app, Array(3).fill("read"), trim)
    await work({ ...app, say: sayLater }, ["read"], trim)
    app.messages.length = 7
    app.messages.push({ role: "assistant", content: [{ type: "text", text: "Done, in other words." }] })
    time += 1_000
    const calls = await work(app, ["read"], trim)
    const causes = app.state.receipts.slice(-calls.length).map(({ rewriteCause }) => rewriteCause)
    expect(causes[0]).toBe("trim")
    for (const [at, { usage }] of calls.slice(0, -1).entries()) {
      if (!causes[at + 1]) expect(calls[at + 1].usage.read).toBe(usage.read + usage.written)
    }
  })

  test("another worker sends the same bytes", async () => {
    const registry = { store: memoryStore() }
    const app = setUp({ model: "claude-sonnet-4-6", registry })
    const last = (await work(app, Array(20).fill("read"), trim)).at(-1)
    const [next] = await work(app, [], trim, { session: setUp({ registry }).session })
    expect(resultsIn(last).length).toBeLessThan(20)
    expect(next.usage.read).toBe(last.usage.read + last.usage.written)
  })

  test("a wrong option is named", () => {
    expect(() => setUp().warmed({ trim: { maxTokens: 0 } })).toThrow(/maxTokens/)
  })
})

const step = fc.record({
  calls: fc.nat(3),
  loops: fc.nat(4),
  change: fc.constantFrom(null, "git", "memory", "docs", "secret"),
  undo: fc.constantFrom(false, false, false, true),
  wait: fc.constantFrom(1_000, 1_000, 4_000_000),
  worker: fc.nat(1),
})
const options = fc.constantFrom({ keepToolResults: 2 }, { maxTokens: 9_000 }, { maxTokens: 12_000, keepToolResults: 0 })

test.each(Object.keys(drivers))(
  "through %s: a trimmed history is accepted and current",
  { timeout: 120_000 },
  async (name) => {
    const driver = drivers[name]
    let trimmed = 0
    const property = async (model, trim, steps) => {
      const world = createWorld()
      let reply = null
      let serial = 0
      const simulator = createSimulator({ now: () => world.clock.now, strict: driver.strict, reply: () => reply })
      const turns = []
      const send = async (worker, added, scripted) => {
        reply = [thought, ...scripted]
        turns.at(-1).push(added)
        const session = world.serve(worker)
        const onReceipt = ({ rewriteCause }) => (trimmed += Number(rewriteCause === "trim"))
        const given = { fetch: simulator.fetch, session, ctx: world.ctx, model, tools: ["a"], via: "create" }
        turns.at(-1).push(await driver.send({ ...given, turns: turns.flat(), onReceipt, trim }))
        const { system, messages } = driver.read(simulator.calls.at(-1).request)
        const texts = [...system, ...messages.flatMap(({ content }) => blocks(content))].map(({ text }) => text ?? "")
        expect(believed(texts)).toEqual(world.expected())
      }
      for (const { calls, loops, change, undo, wait, worker } of steps) {
        world.clock.now += wait
        if (undo) turns.pop()
        if (change) await world.change(change)
        turns.push([])
        let next = { role: "user", content: `Question ${++serial}` }
        for (let left = calls && loops; left > 0; left--) {
          await send(worker, next, Array(calls).fill(callOf("a")))
          const long = JSON.stringify(`result-${++serial} `.padEnd(2_500, "x "))
          next = JSON.parse(JSON.stringify(driver.results(turns.at(-1).at(-1))).replaceAll('"ok"', long))
        }
        await send(worker, next, [{ type: "text", text: "Done." }])
      }
      expect(simulator.calls.filter(({ error }) => error).map(({ error }) => error)).toEqual([])
      expect(world.errors).toEqual([])
    }
    const runs = fc.asyncProperty(
      fc.constantFrom(...driver.models),
      options,
      fc.array(step, { minLength: 5, maxLength: 8 }),
      property,
    )
    await fc.assert(runs, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 4),
      endOnFailure: true,
    })
    expect(trimmed).toBeGreaterThan(0)
  },
)
