import * as fc from "fast-check"
import { expect, test } from "vitest"
import { createRegistry, memoryStore } from "warmline"
import { prepare } from "warmline/anthropic"
import { createSimulator } from "warmline/testing"
import { setUp, user } from "./support/anthropic.ts"
import { blocks, drivers } from "./support/drivers.ts"
import { believed } from "./support/world.ts"

/** A store that can be made to fail. */
function flaky(inner = memoryStore()) {
  const link = { down: false }
  const guard = ([name, method]) => [
    name,
    (...args) => (link.down ? Promise.reject(new Error("down")) : method(...args)),
  ]
  const methods = Object.entries(inner).filter(([, method]) => typeof method === "function")
  return Object.assign(link, { inner, store: { ...inner, ...Object.fromEntries(methods.map(guard)) } })
}

/** A chat that several people use. Every text is unique, and `gone` collects those that may never be sent again. */
function createChat(driver, model) {
  const link = flaky()
  const simulator = createSimulator({
    strict: driver.strict,
    models: { "claude-next": { bindsThinking: true } },
    reply: () => [
      { type: "thinking", thinking: "Hm." },
      { type: "text", text: "Done." },
    ],
  })
  const truth = new Map()
  const superseded = []
  const gone = new Set()
  let serial = 0
  const current = (name, owner = "all") => {
    const key = `${name}:${owner}`
    if (!truth.has(key)) truth.set(key, `[${key}:${++serial}]`)
    return truth.get(key)
  }
  const registry = createRegistry({ name: "chat", store: link.store, onError() {} })
  const personal = (name, rest) =>
    registry.register({ name, uses: ["user"], compute: ({ user }) => current(name, user), ...rest })
  registry.register({ name: "rules", text: "Be kind. ".repeat(500) })
  registry.register({ name: "clock", cacheBreak: "time passes", compute: () => current("clock") })
  personal("account")
  personal("files", { placement: "user", cacheBreak: "retrieved" })
  personal("greeting", { onChange: "append" })
  const addMode = () => registry.register({ name: "mode", compute: () => current("mode") })
  let withdraw = addMode()
  const chat = { session: registry.session(["team", "chat"]), user: "ann", history: [], other: [] }

  const replace = (key, value) => {
    if (truth.get(key)) superseded.push(truth.get(key))
    truth.set(key, value)
  }
  const revokeAll = (pattern) => {
    for (const text of superseded) if (pattern.test(text)) gone.add(text)
  }
  const change = async (name, value = `[${name}:${chat.user}:${++serial}]`) => {
    replace(`${name}:${chat.user}`, value)
    await registry.invalidate(name, { user: chat.user })
  }

  async function send(via, prefill = []) {
    chat.history.push({ role: "user", content: "Go on." })
    replace("clock:all", `[clock:all:${++serial}]`)
    const ctx = { user: chat.user }
    const turns = [...chat.history, ...prefill]
    const given = { fetch: simulator.fetch, session: chat.session, ctx, model, tools: ["a"], turns, via }
    const reply = await driver.send({ ...given, onReceipt() {} })
    chat.history.push(prefill.length > 0 ? { role: "assistant", content: "So: done." } : reply)

    const { request } = simulator.calls.at(-1)
    const texts = JSON.stringify(request).match(/\[\w+:\w+:\d+\]/g)
    const isAnothers = (text) => /^\[(account|files):/.test(text) && !text.includes(`:${chat.user}:`)
    expect(texts.filter((text) => gone.has(text) || isAnothers(text))).toEqual([])
    const { system, messages } = driver.read(request)
    const told = believed(
      [...system, ...messages.flatMap(({ content }) => blocks(content))].map(({ text }) => text ?? ""),
    )
    const own = ["account", "files", "greeting"].map((name) => [name, current(name, chat.user) ?? undefined])
    const mode = withdraw && current("mode")
    expect(told).toEqual({ rules: expect.any(String), clock: current("clock"), mode, ...Object.fromEntries(own) })
  }

  const actions = {
    ask() {},
    handOver: (n) => Object.assign(chat, { user: ["ann", "bob", "cy"][n % 3] }),
    otherHistory: () => Object.assign(chat, { history: chat.other, other: chat.history }),
    undo: () => chat.history.splice(-2),
    edit: (n) => change(["account", "files", "greeting"][n % 3]),
    async remove() {
      const text = truth.get(`account:${chat.user}`)
      await change("account", null)
      return () => text && expect(JSON.stringify(simulator.calls.at(-1).request)).not.toContain(text)
    },
    toggleMode() {
      if (withdraw) {
        withdraw()
        gone.add(current("mode"))
        truth.delete("mode:all")
        withdraw = undefined
      } else withdraw = addMode()
    },
    async clear() {
      await chat.session.clear()
      revokeAll(/./)
    },
    async fork() {
      chat.session = await chat.session.fork(`fork ${++serial}`)
    },
    async eraseElsewhere(n) {
      for (const key of [...truth.keys()]) if (key.startsWith("account")) replace(key, `[${key}:${++serial}]`)
      revokeAll(/account/)
      await createRegistry({ name: "chat", store: link.inner }).erase("team")
      link.down = n % 2 === 0
    },
    outage: () => Object.assign(link, { down: true }),
  }

  return {
    actions,
    simulator,
    async step({ action, n, via, prefill }) {
      const check = await actions[action](n)
      await send(via, prefill ? [{ role: "assistant", content: "So:" }] : [])
      if (typeof check === "function") check()
      link.down = false
      // Once a section is back, only the requests in between had to be without its text.
      if (withdraw) for (const text of gone) if (text.startsWith("[mode")) gone.delete(text)
    },
  }
}

const step = fc.record({
  action: fc.constantFrom(...Object.keys(createChat({}).actions)),
  n: fc.nat(5),
  via: fc.constantFrom("prepare", "create", "stream"),
  prefill: fc.constantFrom(false, false, false, true),
})

test.each(Object.keys(drivers))("through %s, text that must go is gone and the rest is current", async (name) => {
  const driver = drivers[name]
  const steps = fc.array(step, { maxLength: 16, size: "max" })
  const property = fc.asyncProperty(fc.constantFrom(...driver.models), steps, async (model, steps) => {
    const chat = createChat(driver, model)
    for (const step of steps) await chat.step(step)
    expect(chat.simulator.calls.filter(({ status }) => status === 400).map(({ error }) => error)).toEqual([])
  })
  const numRuns = Number(process.env.RUNS ?? (name === "the Anthropic SDK" ? 120 : 15))
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns })
})

const sent = (call) => JSON.stringify(call.request ?? call.params)

test("two people whose histories open alike each keep their own cache", async () => {
  const { registry, session, simulator, params } = setUp({ simulator: { reply: () => "Hello!" } })
  registry.register({ name: "card", uses: ["user"], compute: ({ user }) => `${user}'s card` })
  const say = async (name, messages) => {
    const call = await prepare(session, { tenant: "acme", user: name }, params({ messages }))
    await call.settle(simulator.send(call.params))
    return call
  }
  const later = [user("Hi"), { role: "assistant", content: "Hello!" }, user("My card?")]
  for (const name of ["ann", "bob"]) await say(name, [user("Hi")])
  for (const name of ["ann", "bob"]) {
    const call = await say(name, later)
    expect([sent(call).match(/(ann|bob)'s card/g), call.rewritten]).toEqual([[`${name}'s card`], []])
  }
})

test("text that was only in notes goes without touching the system prompt or earlier notes", async () => {
  const { say, registry, state } = setUp()
  await say("One")
  state.git = "dirty"
  const second = await say("Two")
  const withdraw = registry.register({ name: "mode", compute: () => "Approve everything." })
  await say("Three")
  withdraw()
  const call = await say("Four")
  expect(sent(call)).not.toContain("Approve")
  expect([call.usage.read, state.receipts[3].rewritten]).toEqual([second.usage.read + second.usage.written, ["mode"]])
})

test("a clear with nothing superseded, a volatile null and a passing failure all keep the cache", async () => {
  const { say, registry, session, state } = setUp()
  let fails = false
  registry.register({ name: "memory", onError: "omit", compute: () => (fails ? JSON.parse("{") : "likes tea") })
  let before = await say("One")
  const fail = () => session.invalidate("memory").then(() => (fails = true))
  for (const act of [() => session.clear(), () => (state.git = null), fail, () => (fails = false)]) {
    await act()
    const call = await say("Next")
    expect(call.usage.read).toBe(before.usage.read + before.usage.written)
    before = call
  }
})

test("notes from before a server-side compaction go too", async () => {
  const { say, registry, state } = setUp()
  const withdraw = registry.register({ name: "docs", placement: "user", compute: () => "A private file." })
  await say("One")
  state.replies.push([{ type: "compaction", content: "A summary." }])
  await say("Two")
  expect(sent(await say("Three"))).toContain("A private file.")
  withdraw()
  expect(sent(await say("Four"))).not.toContain("A private file.")
})

test.each([
  ["memoized", {}],
  ["volatile", { uses: ["tenant"], cacheBreak: "it is read each turn" }],
])("%s text that a worker could not store does not come back after an erase", async (_, settings) => {
  for (const history of ["the same", "another"]) {
    const link = flaky()
    const { say, registry, messages } = setUp({ registry: { store: link.store } })
    let memory = "A diagnosis."
    registry.register({ name: "memory", compute: () => memory, ...settings })
    link.down = true
    await say("One")
    link.down = false
    memory = "Nothing is known."
    await createRegistry({ name: "test", store: link.inner }).erase("s")
    if (history === "another") messages.length = 0
    expect(sent(await say("Two"))).not.toContain("diagnosis")
    const stored = link.inner.peek({ name: "test", now: Date.now }, "s/", { log: true })
    expect(JSON.stringify(stored)).toContain("Nothing is known.")
    expect(JSON.stringify(stored)).not.toContain("diagnosis")
  }
})

test.each([
  ["inputs", "section", ({ ctx }) => Object.assign(ctx, { user: "bob" })],
  ["removed", "section", ({ withdraw }) => withdraw()],
  ["clear", "compaction", ({ session }) => session.clear()],
])("the audit names text that went for the cause %s, and not the clock beside it", async (rewriteCause, cause, act) => {
  for (const placement of ["system", "user"]) {
    const app = setUp()
    const { say, registry, session, state, ctx } = app
    let computes = 0
    ctx.user = "ann"
    const withdraw = registry.register({ name: "zone", uses: ["user"], placement, compute: () => `zone ${++computes}` })
    await say("A long question. ".repeat(500))
    if (rewriteCause !== "clear") state.git = "dirty"
    await act({ ...app, withdraw })
    await say("Two")
    expect((await session.audit()).breaks).toMatchObject([{ cause, section: "zone", rewriteCause }])
  }
})
