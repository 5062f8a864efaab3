import * as fc from "fast-check"
import { expect, test } from "vitest"
import { createSimulator } from "warmline/testing"
import { blocks, drivers } from "./support/drivers.ts"
import { believed, createWorld, reorderKeys } from "./support/world.ts"

const hasCompaction = (message) => JSON.stringify(message).includes('"type":"compaction"')

/** The tokens that a call left in the cache. A model that bills no writes caches all of it, in steps of 128. */
function total({ api, usage: { read, written, uncached } }) {
  const unbilled = written === 0 && ["chat", "responses", "gemini"].includes(api)
  return unbilled ? Math.floor((read + uncached - 3) / 128) * 128 : read + written
}

/** The texts that the provider reads: the system prompt, and the messages from the last compaction block on. */
function visible({ system, messages }) {
  const live = messages.slice(Math.max(0, messages.findLastIndex(hasCompaction)))
  return [...system, ...live.flatMap((message) => blocks(message.content))].map((block) => block.text ?? "")
}

/** The messages without the notes at their end that tell these sections. */
function withoutNotes(messages, sections) {
  const isNote = ({ text }) => sections.some((name) => text?.includes(` name="${name}"`))
  const from = messages.findLastIndex(({ role }) => role !== "system")
  return messages
    .map((message, index) => ({
      ...message,
      content: blocks(message.content).filter((block) => index < from || !isNote(block)),
    }))
    .filter(({ content }, index) => index < from || content.length > 0)
}

function createApp(driver, firstModel) {
  const world = createWorld()
  let script = null
  let serial = 0
  const simulator = createSimulator({
    now: () => world.clock.now,
    strict: driver.strict,
    models: { "claude-next": { bindsThinking: true } },
    reply: () =>
      script ?? [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: "Done." },
      ],
  })
  const app = {
    world,
    simulator,
    model: firstModel,
    tools: ["b", "a"],
    history: [],
    past: [],
    last: undefined,
  }
  // Replies are all alike and questions often are, so that different branches share their text.
  const ask = (step) => ({ role: "user", content: step.n % 2 ? "Go on." : `Question ${++serial}` })

  async function send(messages, step, otherMode) {
    const session = world.serve(step.worker)
    const expected = world.expected()
    let receipt = null
    const reply = await driver.send({
      ...{ fetch: simulator.fetch, session, ctx: world.ctx, model: app.model, tools: app.tools },
      ...{ turns: [...messages], via: step.via, otherMode, onReceipt: (given) => (receipt = given) },
    })
    const sent = simulator.calls.at(-1)
    const call = { ...sent, request: driver.read(sent.request) }
    expect(receipt.usage).toEqual(sent.usage)
    expect(sent.offeredTools.toSorted()).toEqual(app.tools.toSorted())
    const told = believed(visible(call.request))
    expect([told, receipt.deferred]).toEqual([expected, []])
    const trusted = [...call.request.system, ...call.request.messages.filter(({ role }) => role === "system")]
    expect(JSON.stringify(trusted)).not.toContain("docs ")
    expect(JSON.stringify(sent.request).match(/secret \d+/g)).toEqual([world.expected().secret])
    return { call, receipt, reply }
  }

  /** Sends the history with `added` after it, and checks that warmline only appended too, passing notes aside. */
  async function extend(added, step, otherMode) {
    const messages = [...app.history, ...added]
    const { call, receipt, reply } = await send(messages, step, otherMode)
    if (app.last) {
      expect(call.request.system).toEqual(app.last.request.system)
      expect(call.request.tools).toEqual(app.last.request.tools)
      const { passing } = app.last
      const comparable = (messages) => (passing.length > 0 ? withoutNotes(messages, passing) : messages)
      const before = comparable(app.last.request.messages)
      expect(comparable(call.request.messages.slice(0, before.length))).toEqual(before)
      // Qwen's template drops a tool loop's reasoning at the next question, whoever makes the request.
      const dropsReasoning = app.model.startsWith("qwen") && app.last.request.messages.at(-1).role === "tool"
      if (app.last.cached && !dropsReasoning) expect(call.usage.read).toBeGreaterThanOrEqual(total(app.last))
      expect(receipt.omitted.thinking).toBe(app.last.omitted)
    }
    app.past.push(app.history)
    app.history = [...messages, reply]
    const passing = receipt.deliveries.filter(({ as }) => as === "passing").map(({ section }) => section)
    app.last = { ...call, passing, omitted: receipt.omitted.thinking, cached: !otherMode && !app.marked }
  }
  const replace = (history) => Object.assign(app, { history, last: undefined })
  const scripted = async (reply, action) => {
    script = reply
    await action().finally(() => (script = null))
  }

  app.actions = {
    append: (step) => extend([ask(step)], step),
    async tools(step) {
      const uses = Array.from({ length: 1 + step.n * 3 }, (_, index) => [
        { type: "text", text: "Next." },
        { type: "tool_use", name: "a", input: { b: index, a: 1 } },
      ])
      await scripted([{ type: "thinking", thinking: "Plan." }, ...uses.flat()], () => extend([ask(step)], step))
      await world.change("git")
      await extend([driver.results(app.history.at(-1))], step)
      app.past.pop()
    },
    plain: (step) => scripted("Fine.", () => extend([ask(step)], step)),
    undo: () => replace(app.past.pop() ?? []),
    branch: (step) => replace(app.past[step.n % app.past.length] ?? []),
    async regenerate(step) {
      if (!/user|tool/.test(app.history.at(-2)?.role)) return
      replace(app.history.slice(0, -1))
      await extend([], step)
      app.past.pop()
    },
    sideCall: (step) =>
      send([...(step.n % 2 ? app.history : []), { role: "user", content: "Give this a title." }], step),
    fail: (step) =>
      scripted(529, () => expect(send([...app.history, ask(step)], step)).rejects.toThrow(/529|Scripted/)),
    async prefill(step) {
      const question = ask(step)
      await scripted("is 42.", () =>
        send([...app.history, question, { role: "assistant", content: "The answer" }], step),
      )
      replace([...app.history, question, { role: "assistant", content: "The answer is 42." }])
    },
    slide() {
      const start = app.history.findIndex(
        (message, index) =>
          index > 0 && message.role === "user" && !blocks(message.content).some(({ type }) => type === "tool_result"),
      )
      if (start > 0) replace(app.history.slice(start))
    },
    async clientCompaction() {
      await world.compact()
      replace([
        { role: "user", content: "A summary." },
        { role: "assistant", content: "Noted." },
      ])
    },
    async serverCompaction(step) {
      if (!driver.compacts) return
      const reply = [
        { type: "compaction", content: `Summary ${++serial}` },
        { type: "thinking", thinking: "So." },
        { type: "text", text: "On." },
      ]
      await scripted(reply, () => extend([ask(step)], step))
      world.compacted()
      app.last.cached = false
      // On OpenAI, changes of tools that the summary has ended are no longer sent.
      if (app.retooled && app.last.api === "responses") app.last = undefined
      if (step.n % 2) replace(app.history.slice(-1))
    },
    dropCompacted: () =>
      app.history.some(hasCompaction) && replace(app.history.slice(app.history.findLastIndex(hasCompaction))),
    switchModel: (step) => Object.assign(app, { model: driver.models[step.n % driver.models.length], last: undefined }),
    changeTools: (step) =>
      Object.assign(app, { tools: ["a", `c${step.n % 3}`].slice(0, step.n ? 2 : 1), last: undefined, retooled: true }),
    reorderTools: () => Object.assign(app, { tools: app.tools.toReversed() }),
    moveMarkers(step) {
      const ttl = (index) => index >= app.history.length - step.n && ((step.n + index) % 3 ? "5m" : "1h")
      app.history = app.history.map((turn, index) => driver.mark(turn, ttl(index)))
      // The app's own markers can take every slot.
      app.marked = true
      if (app.last) app.last.cached = false
    },
    async automaticMarker(step) {
      if (app.last) app.last.cached = false
      await extend([ask(step)], step, step.n % 2 ? "1h" : "5m")
    },
    database() {
      app.history = reorderKeys(app.history)
      if (app.last) app.last.cached = false
    },
    wait(step) {
      world.clock.now += step.n * 200_000
      // Once the cache is cold, the current list may take the place of the first list and its changes.
      if (app.retooled) app.rewritten = true
      if (app.last) app.last.cached = false
    },
    deploy: (step) => world.deploy(step.worker),
    fork: () => world.fork(),
    loseState() {
      world.loseState()
      app.last = undefined
    },
  }
  return app
}

const kinds = Object.keys(createApp({}).actions)
const step = fc.record({
  action: fc.oneof(fc.constant("append"), fc.constantFrom(...kinds), fc.constantFrom(...kinds)),
  change: fc.constantFrom(null, null, "git", "git", "memory", "policy", "docs", "optional", "secret"),
  via: fc.constantFrom("prepare", "create", "stream"),
  worker: fc.nat(1),
  n: fc.nat(7),
})

const promise =
  "whatever an app does, the model is told the current values, nothing is refused, and appends stay appends"

test.each(Object.keys(drivers))(`through %s: ${promise}`, { timeout: 600_000 }, async (name) => {
  const driver = drivers[name]
  const conversations = fc.asyncProperty(
    fc.constantFrom(...driver.models),
    fc.array(step, { maxLength: 30, size: "max" }),
    async (model, steps) => {
      const app = createApp(driver, model)
      for (const step of [...steps, { action: "append", via: "create", worker: 0, n: 0 }]) {
        app.world.clock.now += 1_000
        if (step.change) await app.world.change(step.change)
        if (step.change === "secret") app.rewritten = true
        if (app.rewritten) app.last = undefined
        const { last } = app
        await app.actions[step.action](step)
        if (app.last && app.last !== last) app.rewritten = false
      }
      expect(app.simulator.calls.filter(({ status }) => status === 400).map(({ error }) => error)).toEqual([])
      expect(app.world.errors).toEqual([])
    },
  )
  const numRuns = Number(process.env.RUNS ?? (name === "the Anthropic SDK" ? 150 : 30))
  await fc.assert(conversations, { seed: Number(process.env.SEED ?? 1), numRuns })
})
