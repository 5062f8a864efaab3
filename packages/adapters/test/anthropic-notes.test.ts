import { expect, test } from "vitest"
import { memoryStore } from "warmline"
import { prepare } from "warmline/anthropic"
import { setUp, user } from "./support/anthropic.ts"

const thinking = { thinking: { type: "adaptive" } }
const lastText = ({ request }) => request.messages.at(-1).content.at(-1).text

const tagged = (suffix) =>
  `<system-update${suffix}>\n<section name="git">\ndirty\n</section>\n</system-update${suffix}>`

test.each([
  ["claude-opus-5-5", "system", () => '<section name="git">\ndirty\n</section>'],
  ["claude-sonnet-4-6", "user", tagged],
  ["a-new-model", "user", tagged],
])("%s gets a change as %s text", async (model, role, text) => {
  const { say, state } = setUp({ model })
  await say("One")
  state.git = "dirty"
  const call = await say("Two")
  const { system, messages } = call.request
  const [, suffix] = /<\/section>\n\nTags: <system-update(-\w{8})> <context-update\1>$/.exec(system.at(-1).text)
  expect([messages.at(-1).role, lastText(call)]).toEqual([role, text(suffix)])
  expect(system[0].text).toContain("</section>\n\nA section in a later system message or system-update tag replaces")
})

test("the model table can be overridden", async () => {
  const models = { "a-new-model": { systemMessages: true, price: { input: 1, output: 1 } } }
  const { say, state } = setUp({ model: "a-new-model", registry: { models }, simulator: { models } })
  await say("One")
  state.git = "dirty"
  const call = await say("Two")
  expect([call.request.messages.at(-1).role, state.receipts[1].costUsd]).toEqual(["system", call.costUsd])
})

test("a section words its own change, and is sent whole if it cannot", async () => {
  const { say, registry, state } = setUp()
  let list = "a"
  const describeChange = (before, now) =>
    now === "abc" ? JSON.parse("{") : `Added ${now.slice(before.length)}</section>`
  registry.register({ name: "list", cacheBreak: "it grows", compute: () => list, describeChange })
  await say("One")
  list = "ab"
  expect(lastText(await say("Two"))).toMatch(
    /^<section(-\w{8}) name="list" change="edit">\nAdded b<\/section>\n<\/section\1>$/,
  )
  list = "abc"
  expect([lastText(await say("Three")), state.errors.length]).toEqual(['<section name="list">\nabc\n</section>', 1])
  list = null
  expect(lastText(await say("Four"))).toBe('<section name="list" change="removed"></section>')
})

test.each([
  ["rejects", () => Promise.reject(new Error("no words")), "no words"],
  ["is async", async () => "late", "not in a promise"],
])("a describeChange that %s is reported, and the section is sent whole", async (_, describeChange, words) => {
  const { say, registry, state } = setUp()
  let list = "a"
  registry.register({ name: "list", cacheBreak: "it grows", compute: () => list, describeChange })
  await say("One")
  list = "ab"
  expect(lastText(await say("Two"))).toBe('<section name="list">\nab\n</section>')
  expect(state.errors.map(({ message }) => message)).toEqual([expect.stringContaining(words)])
})

test("a cut emoji is mended in text and in keys, and the cache holds", async () => {
  const { say, messages } = setUp()
  messages.push(user("Go"), {
    role: "assistant",
    content: [{ type: "tool_use", id: "t", name: "a", input: { "\ud83d": 1 } }],
  })
  const first = await say([
    { type: "tool_result", tool_use_id: "t" },
    { type: "text", text: "Hi \ud83d" },
  ])
  expect([lastText(first), first.request.messages[1].content[0].input]).toEqual(["Hi \ufffd", { "\ufffd": 1 }])
  expect(messages[2].content[1].text).toBe("Hi \ud83d")
  expect((await say("Two")).usage.read).toBe(first.usage.written)
})

test.each([
  ["the second call was settled", [false, true]],
  ["no call was settled", [false, false]],
])("a window that starts on a repeated question sends no stale thinking when %s", async (_, settles) => {
  const { session, ctx, params, messages, simulator } = setUp()
  const ask = async (settle) => {
    messages.push(user("Go on."))
    const call = await prepare(session, ctx, params(thinking))
    const reply = simulator.send(call.params)
    if (settle) await call.settle(reply)
    messages.push({ role: "assistant", content: reply.content })
    return call
  }
  await prepare(session, ctx, params({ ...thinking, messages: [user("Go on.")] }))
  for (const settle of settles) await ask(settle)
  messages.splice(0, 2)
  expect((await ask(true)).omitted.thinking).toBe(1)
})

test("a paused reply that is sent back keeps its thinking, and the change waits for the next user turn", async () => {
  const { session, ctx, params, say, state, simulator } = setUp()
  await say("One", thinking)
  state.git = "dirty"
  const paused = await prepare(session, ctx, params(thinking))
  expect([paused.deferred, paused.omitted.thinking]).toEqual([["git"], 0])
  simulator.send(paused.params)
  expect(lastText(await say("Two", thinking))).toContain("dirty")
})

test("a message edited in place is noticed", async () => {
  const { say, messages, state, session } = setUp()
  await say([{ type: "text", text: "One ".repeat(500) }], thinking)
  await say("Two", thinking)
  messages[0].content[0].text = "Uno ".repeat(500)
  await say("Three", thinking)
  expect(state.receipts[2].omitted.thinking).toBe(2)
  expect((await session.audit()).breaks).toMatchObject([{ cause: "history" }])
})

test("thinking survives when nobody calls settle", async () => {
  const { session, ctx, params, messages, simulator, state } = setUp()
  for (const turn of [1, 2, 3]) {
    state.git = `change ${turn}`
    messages.push(user(`Question ${turn}`))
    const call = await prepare(session, ctx, params(thinking))
    expect(call.omitted.thinking).toBe(0)
    messages.push({ role: "assistant", content: simulator.send(call.params).content })
  }
})

test("a reply that warmline never saw costs one refusal, which the app does not see", async () => {
  const { session, ctx, params, messages, simulator, say } = setUp()
  messages.push(user("One"))
  await prepare(session, ctx, params(thinking))
  messages.push({ role: "assistant", content: simulator.send(params(thinking)).content })
  await say("Two", thinking)
  await say("Three", thinking)
  expect(simulator.calls.map(({ status }) => status)).toEqual([200, 400, 200, 200])
})

test.each([
  ["a resumed turn", { resumption: { type: "enabled", token: "token" } }],
  ["a fallback on another model", { fallback_credit_token: "token", model: "claude-sonnet-4-6" }],
])("%s repeats the earlier body, and its change waits", async (_, rest) => {
  const { session, ctx, params, messages, say, state } = setUp()
  await say("One")
  state.git = "dirty"
  messages.push(user("Two"))
  const first = await prepare(session, ctx, params())
  state.git = "dirtier"
  const partial = { role: "assistant", content: "So far" }
  for (const added of [[], [partial]]) {
    const again = await prepare(session, ctx, params({ ...rest, messages: [...messages, ...added] }))
    expect(again.params).toEqual({ ...first.params, ...rest, messages: [...first.params.messages, ...added] })
    expect(again.deferred).toEqual(["git"])
  }
})

test("a server-side compaction fires compact once, and what was told before it is told again", async () => {
  const { session, ctx, params, messages, say, state, simulator, registry } = setUp()
  let computes = 0
  registry.register({ name: "memory", compute: () => `memory ${++computes}` })
  await say("One")
  state.git = "dirty"
  messages.push(user("Two"))
  const call = await prepare(session, ctx, params())
  state.replies.push([{ type: "compaction", content: "A summary." }])
  const reply = simulator.send(call.params)
  await call.settle(reply)
  messages.splice(0, Infinity, { role: "assistant", content: reply.content })
  expect((await prepare(session, ctx, params())).deferred).toEqual(["git", "memory"])
  await call.settle(reply)
  const next = await say("Three")
  expect([state.receipts.at(-1).notes, computes]).toEqual([["git", "memory"], 2])
  expect(next.request.system.map(({ text }) => text)).toEqual(call.params.system.map(({ text }) => text))
})

test.each([0, 1])(
  "an outage from turn %i on keeps the cache, and another worker can go on afterwards",
  async (start) => {
    const inner = memoryStore()
    let down = false
    const guard = (name) => [name, (...args) => (down ? Promise.reject(new Error("down")) : inner[name](...args))]
    const store = { ...inner, ...Object.fromEntries(["open", "commit", "append"].map(guard)) }
    const { say, state, simulator } = setUp({ registry: { store } })
    const other = setUp({ registry: { store } })
    for (const turn of [0, 1, 2, 3, 4]) {
      down = turn >= start && turn < 3
      state.git = other.state.git = `change ${turn}`
      await say(`Question ${turn}`, thinking, {}, turn === 4 ? other.session : undefined)
      expect(state.receipts[turn]).toMatchObject({ degraded: down, omitted: { thinking: 0 } })
      const before = simulator.calls[turn - 1]?.usage ?? { read: 0, written: 0 }
      expect(simulator.calls[turn].usage.read).toBe(before.read + before.written)
    }
  },
)

test("a refresh that gives the same text sends nothing, and one that follows a compact is appended", async () => {
  const { say, registry, session, state } = setUp()
  let memory = "likes tea"
  registry.register({ name: "memory", compute: () => memory })
  await say("One")
  await session.invalidate("memory")
  const second = await say("Two")
  memory = "likes coffee"
  await session.compact()
  expect((await say("Three")).usage.read).toBe(second.usage.read + second.usage.written)
  expect(state.receipts.map(({ notes }) => notes)).toEqual([[], [], ["memory"]])
})

test("a fork reads its parent's cache, and may have a shorter lifetime", async () => {
  const { say, session } = setUp()
  const parent = await say("One", thinking, { ttl: "1h" })
  const { usage } = await say("Look into this.", thinking, { ttl: "5m" }, await session.fork("helper"))
  expect(usage).toMatchObject({ read: parent.usage.written, writtenLong: 0 })
})
