import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema"
import { describe, expect, test } from "vitest"
import { auditRecords, buildPrompt, promptBuilder } from "warmline"
import { formatReceipt, observe, prepare, prewarm, systemBlocks, warm, warmClient } from "warmline/anthropic"
import { markersOf, setUp, tool, user } from "./support/anthropic.ts"

describe("the SDK's calls", () => {
  test.each([
    ["create", (client, params) => client.messages.create(params)],
    ["stream", (client, params) => client.messages.stream(params).finalMessage()],
    ["beta create", (client, params) => client.beta.messages.create(params)],
    ["beta stream", (client, params) => client.beta.messages.stream(params).finalMessage()],
  ])("%s keeps the cache through a change, and gives its receipt first", async (_, send) => {
    const { warmed, params, messages, state, simulator, session } = setUp()
    messages.push(user("One"))
    messages.push({ role: "assistant", content: (await send(warmed(), params())).content }, user("Two"))
    state.git = "dirty"
    await send(warmed(), params())
    const [first, second] = simulator.calls
    expect(second.usage.read).toBe(first.usage.written)
    expect(state.receipts[1]).toMatchObject({
      usage: second.usage,
      costUsd: second.costUsd,
      notes: ["git"],
      deferred: [],
      degraded: false,
    })
    expect(formatReceipt(state.receipts[1])).toMatch(/^in=3 cache_read=\d+ cache_create=\d+ out=\d+ notes=git$/)
    expect(await session.audit()).toMatchObject({ calls: 2, breaks: [], costUsd: simulator.totals.costUsd })
  })

  test("countTokens counts the same prompt and records nothing", async () => {
    const { warmed, say, messages, state, session } = setUp()
    await say("One")
    state.git = "dirty"
    const count = await warmed().messages.countTokens({
      model: "claude-opus-5-5",
      messages: [...messages, user("Two")],
    })
    expect([(await session.audit()).calls, state.receipts.length]).toEqual([1, 1])
    const { usage } = await say("Two")
    expect(count.input_tokens).toBe(usage.uncached + usage.written + usage.read)
  })

  test("a retry sends the same bytes, though a section has changed", async () => {
    const reply = (_, { index }) => {
      state.git += "!"
      return index < 2 ? 529 : "Hi"
    }
    const { state, simulator, say, session } = setUp({ simulator: { reply } })
    await say("One")
    expect(simulator.calls.map(({ status }) => status)).toEqual([529, 529, 200])
    expect(new Set(simulator.calls.map(({ request }) => JSON.stringify(request))).size).toBe(1)
    expect((await session.audit()).calls).toBe(1)
  })

  test("an abort during a compute sends nothing", async () => {
    const { registry, warmed, params, simulator } = setUp()
    const controller = new AbortController()
    registry.register({ name: "slow", compute: () => new Promise(() => controller.abort()) })
    await expect(
      warmed().messages.create(params({ messages: [user("Hi")] }), { signal: controller.signal }),
    ).rejects.toThrow(/abort/i)
    expect(simulator.calls).toEqual([])
  })

  test("a stream that is left early is still billed", async () => {
    const { warmed, params, session, simulator } = setUp()
    for await (const _ of await warmed().messages.create(params({ messages: [user("Hi")], stream: true }))) break
    await expect.poll(async () => (await session.audit()).usage.written).toBe(simulator.totals.usage.written)
  })

  test("other endpoints pass through", async () => {
    const fetch = async (_, { body }) => Response.json({ body })
    const echo = await setUp({ client: { fetch } })
      .warmed()
      .post("/v1/agents", { body: { name: "a" } })
    expect(echo).toEqual({ body: '{"name":"a"}' })
  })

  test("toolRunner works with its default options, and the app's own middleware survives", async () => {
    const own = (request, next) =>
      next({ ...request, body: JSON.stringify({ ...JSON.parse(request.body), metadata: { user_id: "ann" } }) })
    const { warmed, params, state, simulator } = setUp({ client: { middleware: [own] } })
    const edit = betaTool({
      name: "edit",
      description: "Edits.",
      inputSchema: { type: "object" },
      run: () => (state.git += "+"),
    })
    const use = [
      { type: "thinking", thinking: "Edit." },
      { type: "tool_use", name: "edit" },
    ]
    state.replies.push(use, use, "Done.")
    const last = await warmed().beta.messages.toolRunner(params({ messages: [user("Go")], tools: [edit] }))
    expect(last.content[0].text).toBe("Done.")
    expect(state.receipts.map(({ notes, omitted }) => [notes, omitted.thinking])).toEqual([
      [[], 0],
      [["git"], 0],
      [["git"], 0],
    ])
    const [, second, third] = simulator.calls
    expect(third.usage.read).toBe(second.usage.read + second.usage.written)
    expect(third.request.metadata).toEqual({ user_id: "ann" })
  })

  test("a thread is refused with the fix named", async () => {
    const { say, simulator } = setUp()
    await expect(say("Hi", { thread: { type: "create" } })).rejects.toMatchObject({
      _tag: "InvalidInputError",
      message: expect.stringContaining("thread: false"),
    })
    expect(simulator.calls).toEqual([])
  })

  test("a client warmed again speaks for the new session alone, and two middlewares are refused", async () => {
    const { warmed, registry, params, simulator, session, ctx } = setUp()
    const request = params({ messages: [user("Hi")] })
    await warmClient(warmed(), registry.session("other"), { tenant: "globex" }).messages.create(request)
    expect(JSON.stringify(simulator.calls[0].request)).not.toContain("acme")
    await expect(warmed().messages.create(request, { middleware: [warm(session, ctx)] })).rejects.toThrow(
      "sections already",
    )
  })

  test("bad input gets a clear error", async () => {
    const { session, ctx, params } = setUp()
    const circular = user([{ type: "text", text: "a" }])
    circular.content[0].self = circular
    for (const [call, words] of [
      [() => prepare(session, ctx, {}), "`model`"],
      [() => prepare("s", ctx, params()), "registry.session"],
      [() => prepare(session, ctx, params({ messages: [null] })), "`messages[0]` is null"],
      [() => prepare(session, ctx, params({ messages: [user([null])] })), "`messages[0].content[0]` is null"],
      [() => prepare(session, ctx, params({ tools: [null] })), "`tools[0]` is null"],
      [() => prepare(session, ctx, params({ tools: {} })), "`tools` is an object"],
      [() => prepare(session, ctx, params({ system: 3 })), "`system` is a number"],
      [() => prepare(session, ctx, params({ system: [{ text: 3 }] })), "`system` has no text"],
      [() => prepare(session, ctx, params({ messages: [circular] })), "circular"],
      [async () => prepare(session, ctx, (await prepare(session, ctx, params())).params), "sections already"],
      [() => prepare(session, ctx, params(), { ttl: "2h" }), "ttl"],
      [() => prepare(session, ctx, params(), { keepAlive: true }), "send:"],
      [async () => (await prepare(session, ctx, params())).settle({}), "finalMessage"],
    ]) {
      await expect(call()).rejects.toMatchObject({ _tag: "InvalidInputError", message: expect.stringContaining(words) })
    }
  })
})

describe("markers", () => {
  const short = { type: "ephemeral" }
  const long = { type: "ephemeral", ttl: "1h" }
  const text = (text, cache_control) => ({ type: "text", text, cache_control })

  test("cover each tier and the end, and another session reads the shared tiers", async () => {
    const { say, messages, registry, state } = setUp()
    const first = await say("Hi")
    expect(markersOf(first.request)).toEqual(["system 0 5m", "system 1 5m", "system 2 5m", "message 0 5m"])
    messages.length = 0
    state.git = "another tree"
    const { usage } = await say("Hello", {}, {}, registry.session("t"))
    expect(usage.read).toBeGreaterThan(0.9 * first.usage.written)
  })

  test("cover the previous end once it is out of the lookback", async () => {
    const { say } = setUp()
    const first = await say("Hi")
    const wide = await say(Array.from({ length: 19 }, (_, index) => text(`Part ${index}`)))
    expect(markersOf(wide.request)).toEqual(["system 0 5m", "system 1 5m", "message 0 5m", "message 2 5m"])
    expect(wide.usage.read).toBe(first.usage.written)
  })

  test("always cover the previous end on Bedrock, whose lookback is not documented", async () => {
    const { say } = setUp({ model: "us.anthropic.claude-opus-5-5" })
    await say("Hi")
    expect(markersOf((await say("More")).request).slice(2)).toEqual(["message 0 5m", "message 2 5m"])
  })

  test.each([
    [
      "the app's short marker shortens later ones",
      { system: [text("Own", short)] },
      "Hi",
      ["system 0 5m", "system 1 5m", "system 2 5m", "message 0 5m"],
    ],
    [
      "the app's long marker lengthens earlier ones",
      {},
      [text("Hi", long)],
      ["system 0 1h", "system 1 1h", "system 2 1h", "message 0 1h"],
    ],
    ["the top-level marker takes a slot", { cache_control: long }, "Hi", ["system 0 1h", "system 1 1h", "system 2 1h"]],
    [
      "the app's wrong order is repaired",
      { tools: [tool("b", { cache_control: short }), tool("a")] },
      [text("Hi", long)],
      ["tool b 1h", "system 0 1h", "system 1 1h", "message 0 1h"],
    ],
    ["the app's fifth marker goes", {}, [..."abcde"].map((part) => text(part, short)), Array(4).fill("message 0 5m")],
    [
      "a deferred tool loses its marker",
      { tools: [tool("a"), tool("b", { defer_loading: true, cache_control: short })] },
      "Hi",
      ["system 0 5m", "system 1 5m", "system 2 5m", "message 0 5m"],
    ],
  ])("%s", async (_, rest, content, expected) => {
    expect(markersOf((await setUp().say(content, rest)).request)).toEqual(expected)
  })

  test("step back past a turn-scoped message", async () => {
    const { warmed, params, simulator } = setUp()
    const messages = [user("Hi"), { role: "system", content: "Be quick.", clear_at: "next_user_message" }]
    await warmed().beta.messages.create(params({ messages, betas: ["mid-conversation-system-clear-at-2026-08-21"] }))
    expect(markersOf(simulator.calls[0].request).at(-1)).toBe("message 0 5m")
  })

  test("leave the app's own system message in one shape as they move on", async () => {
    const { warmed, params, messages, say } = setUp()
    messages.push(user("Hi"), { role: "system", content: "Be quick." })
    messages.push({ role: "assistant", content: (await warmed().messages.create(params())).content })
    expect((await say("More")).request.messages[1].content).toEqual([{ type: "text", text: "Be quick." }])
  })

  test("tools go out in one order, and a change that needs a new list is sent and audited", async () => {
    const { say, session } = setUp()
    await say("One", { tools: [tool("b"), tool("B"), tool("a")] })
    const same = await say("Two", { tools: [tool("a"), tool("b"), tool("B")] })
    expect([same.request.tools.map(({ name }) => name), (await session.audit()).breaks]).toEqual([["B", "a", "b"], []])
    const tools = [{ type: "bash_20250124", name: "bash" }, tool("c")]
    expect((await say("Three", { tools })).request.tools).toEqual(tools)
    expect((await session.audit()).breaks).toMatchObject([{ cause: "tools" }])
  })

  test("the app's own system prompt stays first, and is audited", async () => {
    const { say, session } = setUp()
    expect((await say("One", { system: "It is 09:00." })).request.system[0]).toEqual({
      type: "text",
      text: "It is 09:00.",
    })
    await say("Two", { system: "It is 09:01." })
    expect((await session.audit()).breaks).toMatchObject([{ cause: "system", only: "timestamp" }])
  })
})

test("systemBlocks marks the cache boundary", async () => {
  const { session, ctx } = setUp()
  expect(markersOf({ system: systemBlocks(buildPrompt(await session.resolve(ctx))), messages: [] })).toEqual([
    "system 0 5m",
    "system 1 5m",
  ])
  expect(systemBlocks(promptBuilder().identity("Hi").context(" ").build(), { ttl: "1h" })).toEqual([
    { type: "text", text: "# Identity\n\nHi", cache_control: { type: "ephemeral", ttl: "1h" } },
  ])
})

test.each([[[]], [[user("Read this. ".repeat(200)), { role: "assistant", content: "Read." }]]])(
  "forks that start together share one pre-warmed write (%#)",
  async (history) => {
    const { session, ctx, params, warmed, simulator, registry } = setUp({ simulator: { latency: 20 } })
    const { usage } = await prewarm(warmed(), session, ctx, params({ messages: history }))
    const forks = await Promise.all(["a", "b", "c"].map((name) => session.fork(name)))
    await Promise.all(
      forks.map((fork) => warmed({}, fork).messages.create(params({ messages: [...history, user(fork.id[1])] }))),
    )
    expect(simulator.calls.map((call) => call.usage.read)).toEqual([0, usage.written, usage.written, usage.written])
    expect(await registry.audit()).toMatchObject({ preWarm: { calls: 1 }, breaks: [] })
  },
)

test("observe changes no request, names the line that keeps changing, and outlives its sink", async () => {
  const records = []
  const onRecord = async (record) => {
    records.push(record)
    throw new Error("The test's sink fails on purpose.")
  }
  const { client, params, simulator, messages } = setUp({ client: { middleware: [observe({ onRecord })] } })
  for (const minute of [1, 2, 3]) {
    messages.push(user(`Question ${minute}`))
    const request = params({
      system: `${"A rule.\n".repeat(400)}It is 09:0${minute}.`,
      cache_control: { type: "ephemeral" },
    })
    const reply = await client.messages.stream(request).finalMessage()
    expect(JSON.stringify(simulator.calls.at(-1).request)).toBe(JSON.stringify({ ...request, stream: true }))
    messages.push({ role: "assistant", content: reply.content })
  }
  const { breaks } = auditRecords(records)
  expect(breaks).toMatchObject([{ cause: "system" }, { cause: "system" }])
  expect(breaks[0].at.lastLine ?? breaks[0].at.line).toBe(401)
  expect(JSON.stringify(records)).not.toMatch(/rule|Question/)
})
