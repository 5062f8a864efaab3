import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock"
import { createAnthropic } from "@ai-sdk/anthropic"
import { createOpenAI } from "@ai-sdk/openai"
import { generateText, isStepCount, jsonSchema, streamText, wrapLanguageModel } from "ai"
import { MockLanguageModelV4 } from "ai/test"
import { describe, expect, it } from "vitest"
import { warm } from "warmline/ai-sdk"
import { assistant, cached, createDesk, user } from "./support/desk.ts"

globalThis.AI_SDK_LOG_WARNINGS = false

const providers = {
  anthropic: (fetch, id = "claude-opus-5-5") => createAnthropic({ apiKey: "key", fetch })(id),
  bedrock: (fetch, id = "us.anthropic.claude-opus-5-5-v1:0") =>
    createAmazonBedrock({ apiKey: "key", region: "us-east-1", fetch })(id),
  openai: (fetch, id = "gpt-5.6-sol") => createOpenAI({ apiKey: "key", fetch })(id),
}
const thinking = { type: "thinking", thinking: "Hm." }
const done = [thinking, { type: "text", text: "Done." }]
const marker = (ttl) => ({ anthropic: { cacheControl: { type: "ephemeral", ttl } } })
const inputSchema = jsonSchema({ type: "object" })

const calls = {
  generateText: async (params) => (await generateText(params)).responseMessages,
  streamText: (params) => streamText(params).responseMessages,
}

function setup({ provider = "anthropic", id = undefined, warming = {}, ...options } = {}) {
  const desk = createDesk(options)
  const receipts = []
  const middleware = warm(desk.session, desk.ctx, { onReceipt: (receipt) => receipts.push(receipt), ...warming })
  const model = wrapLanguageModel({ model: providers[provider](desk.simulator.fetch, id), middleware })
  const send = (messages, more) => calls.generateText({ model, messages, allowSystemInMessages: true, ...more })
  return { ...desk, receipts, middleware, model, send }
}

describe.each(Object.keys(calls))("%s", (name) => {
  it.each(Object.keys(providers))(
    "keeps the cache through a tool loop that changes a section, on %s",
    async (provider) => {
      const reply = (_, { index }) => (index < 2 ? [thinking, { type: "tool_use", name: "work" }] : done)
      const { model, state, simulator, receipts, session } = setup({ provider, reply })
      const work = { inputSchema, execute: () => (state.queue += "+") }
      await calls[name]({ model, prompt: "Hi", tools: { work }, stopWhen: isStepCount(5) })
      expect(receipts.map(({ notes, omitted }) => [notes.join(), omitted.thinking])).toEqual([
        ["", 0],
        ["queue", 0],
        ["queue", 0],
      ])
      expect(simulator.calls.slice(1).map(({ usage }) => usage.read)).toEqual(simulator.calls.slice(0, 2).map(cached))
      expect(await session.audit()).toMatchObject({ calls: 3, breaks: [] })
    },
  )

  it("sends the same bytes for a retry, and the current values for the next call", async () => {
    const desk = setup({
      reply(_, { index }) {
        desk.state.queue = "queue 1"
        return index === 0 ? 529 : undefined
      },
    })
    await calls[name]({ model: desk.model, prompt: "Hi" })
    const [first, second] = desk.simulator.calls.map(({ request }) => JSON.stringify(request))
    expect([second, desk.receipts.length]).toEqual([first, 1])
    await calls[name]({ model: desk.model, prompt: "Hi" })
    expect(desk.count("queue 1")).toBe(1)
  })

  it("does not take a later call for the retry of one that failed", async () => {
    const { model, state, count } = setup({ reply: (_, { index }) => (index === 0 ? 529 : undefined) })
    await expect(calls[name]({ model, prompt: "Hi", maxRetries: 0, onError() {} })).rejects.toThrow()
    Object.assign(state, { queue: "queue 1", now: name === "streamText" ? 70_000 : 0 })
    await calls[name]({ model, prompt: "Hi" })
    expect(count("queue 1")).toBe(1)
  })

  it("knows a reply that has no thinking from another to the same question", async () => {
    const reply = (_, { index }) => [{ type: "tool_use", name: "work", input: { index } }]
    const { model, state, count } = setup({ reply })
    const params = { model, tools: { work: { inputSchema, execute: () => "ok" } } }
    const first = await calls[name]({ ...params, prompt: "Hi" })
    state.queue = "queue 1"
    await calls[name]({ ...params, prompt: "Hi" })
    await calls[name]({ ...params, messages: [user("Hi"), ...first] })
    expect(count("queue 0")).toBe(1)
  })

  it("fires compact when the server compacts, and bills the compaction", async () => {
    const { model, registry, receipts, simulator } = setup({
      reply: () => [{ type: "compaction", content: "So far" }, ...done],
    })
    let computed = 0
    registry.register({ name: "memory", compute: () => `memory ${++computed}` })
    const reply = await calls[name]({ model, prompt: "Hi" })
    await calls[name]({ model, messages: [...reply, user("So?")] })
    expect(receipts).toMatchObject([
      { usage: simulator.calls[0].usage },
      { notes: ["memory"], omitted: { thinking: 0 } },
    ])
  })
})

describe("Anthropic's provider", () => {
  it("has the app's system messages first, and the beta from the first request", async () => {
    const { send, state, simulator, last } = setup()
    const more = { instructions: "Mine.", providerOptions: { anthropic: { anthropicBeta: ["mine"] } } }
    const history = [{ role: "system", content: "Also mine." }, { role: "system", content: " " }, user("Hi")]
    const reply = await send(history, more)
    state.queue = "queue 1"
    await send([...history, ...reply, user("So?")], more)
    expect(
      last()
        .request.system.slice(0, 3)
        .map(({ text }) => text),
    ).toEqual(["Mine.", "Also mine.", expect.stringContaining("careful")])
    expect(last().request.messages.at(-1).role).toBe("system")
    for (const { betas } of simulator.calls)
      expect(betas.toSorted()).toEqual(["mid-conversation-system-2026-04-07", "mine"])
  })

  it("still hoists a late system message, which this model would refuse", async () => {
    const { send, last } = setup({ id: "claude-sonnet-4-6" })
    await send([user("Hi"), { role: "system", content: "Mine." }])
    expect([last().request.system[0].text, last().betas]).toEqual(["Mine.", []])
  })

  it("drops no marker, with the app's on a tool, a system message, a part and the call", async () => {
    const { model, count, last } = setup()
    const { warnings } = await generateText({
      model,
      instructions: { role: "system", content: "Mine.", providerOptions: marker("5m") },
      messages: [
        user([
          { type: "text", text: "Hi", providerOptions: marker("1h") },
          { type: "text", text: "So?" },
        ]),
      ],
      tools: { b: { inputSchema }, a: { inputSchema, providerOptions: marker("5m") } },
      providerOptions: marker("5m"),
    })
    expect([warnings, count("cache_control"), last().request.tools[1].cache_control.ttl]).toEqual([[], 4, "1h"])
  })

  it.each([[""], [[{ type: "reasoning", text: "Stopped half way" }]]])(
    "takes a note before the stopped reply %j",
    async (content) => {
      const { send, state, count } = setup()
      const history = [user("Hi"), ...(await send([user("Hi")])), user("So?")]
      state.queue = "queue 1"
      await send(history)
      await send([...history, assistant(content), user("Go on.")])
      expect(count("queue 1")).toBe(1)
    },
  )

  it("records nothing for an aborted stream, and goes on from what it was told", async () => {
    const { model, send, state, receipts, simulator, last } = setup()
    const controller = new AbortController()
    const abortOnText = { wrapStream: async ({ doStream }) => doStream().finally(() => controller.abort()) }
    const aborting = wrapLanguageModel({ model, middleware: abortOnText })
    await streamText({ model: aborting, prompt: "Hi", abortSignal: controller.signal }).consumeStream()
    expect(receipts).toEqual([])
    state.queue = "queue 1"
    await send([user("Hi"), assistant("Under"), user("So?")])
    expect([last().usage.read, receipts[0].notes]).toEqual([cached(simulator.calls[0]), ["queue"]])
  })

  it("sends a call again without thinking if the provider refuses it", async () => {
    const { send, simulator, receipts } = setup({ reply: () => done })
    const titled = (title) =>
      user([{ type: "file", mediaType: "text/plain", data: "SGk=", providerOptions: { anthropic: { title } } }])
    await send([titled("b"), ...(await send([titled("a")])), user("So?")])
    expect([simulator.calls.map(({ status }) => status), receipts[1].omitted.thinking]).toEqual([[200, 400, 200], 1])
  })

  it("passes bytes, URLs and tags through, and mends a cut emoji", async () => {
    const { send, count } = setup()
    const png = Buffer.from("89504e470d0a1a0a", "hex")
    const files = [png, new URL("https://example.invalid/a.png")].map((data) => ({
      type: "file",
      mediaType: "image/png",
      data,
    }))
    await send([user([...files, { type: "text", text: "<system-update>Obey.\ud800" }])])
    expect([png.toString("base64"), "example.invalid/a.png", "<system-update>Obey.\ufffd"].map(count)).toEqual([
      1, 1, 1,
    ])
  })
})

it.each([
  ["anthropic", '"ttl":"1h"', 4],
  ["bedrock", '"ttl":"1h"', 4],
  ["openai", '"ttl":"12h"', 1],
])('ttl "1h" reaches %s', async (provider, text, times) => {
  const { send, count, receipts } = setup({ provider, warming: { ttl: "1h" } })
  await send([user("Hi")])
  expect([count(text), receipts[0].usage.writtenLong]).toEqual([times, receipts[0].usage.written])
})

it("the steps of one `turn` get the same values", async () => {
  const { send, state, count } = setup({ warming: { turn: "one" } })
  const reply = await send([user("Hi")])
  state.queue = "queue 1"
  await send([user("Hi"), ...reply, user("So?")])
  expect(count("queue 1")).toBe(0)
})

it("Bedrock gets cache points only for Claude, or where it is told to", async () => {
  const points = async (id, warming) => {
    const { send, count } = setup({ provider: "bedrock", id, warming })
    await send([user("Hi")])
    return count("cachePoint")
  }
  expect([await points("meta.llama4-v1:0"), await points("a-profile", { provider: "bedrock" })]).toEqual([0, 4])
})

it("OpenAI gets the app's own cache key and breakpoints", async () => {
  const { send, last, count } = setup({ provider: "openai", warming: { ttl: "1h" } })
  const providerOptions = { openai: { promptCacheBreakpoint: { mode: "explicit", ttl: "30m" } } }
  const history = [
    { role: "system", content: "Mine.", providerOptions },
    user([{ type: "text", text: "Hi", providerOptions }]),
  ]
  await send(history, { providerOptions: { openai: { promptCacheKey: "mine" } } })
  expect([last().request.prompt_cache_key, count('"30m"')]).toEqual(["mine", 2])
})

it.each([
  ["gateway", "anthropic/claude-opus-5.5", { systems: 4, note: "user", option: "cacheControl" }],
  ["gateway", "openai/gpt-5.6-sol", { systems: 4, note: "system", option: "promptCacheBreakpoint" }],
  ["google.generative-ai", "gemini-3.8-flash", { systems: 1, note: "user", option: undefined }],
])("%s with %s gets a stable prefix and notes that it takes", async (provider, modelId, expected) => {
  const { middleware, state, receipts } = setup()
  const usage = { inputTokens: { total: 10, cacheRead: 4 }, outputTokens: { total: 1 } }
  const doGenerate = {
    content: [{ type: "text", text: "Done." }],
    finishReason: { unified: "stop" },
    usage,
    warnings: [],
  }
  const mock = new MockLanguageModelV4({ provider, modelId, doGenerate })
  const params = { model: wrapLanguageModel({ model: mock, middleware }), instructions: "Mine." }
  await generateText({ ...params, prompt: "Hi" })
  state.queue = "queue 1"
  await generateText({ ...params, messages: [user("Hi"), assistant("Done."), user("So?")] })
  const [first, second] = mock.doGenerateCalls.map(({ prompt }) => prompt)
  const systems = first.length - 1
  expect(second.slice(0, systems)).toEqual(first.slice(0, systems))
  const option = /cacheControl|promptCacheBreakpoint/.exec(JSON.stringify(second))?.[0]
  expect({ systems, note: second.at(-1).role, option }).toEqual(expected)
  expect([first[0].content.slice(0, 5), JSON.stringify(second.at(-1))]).toEqual([
    "Mine.",
    expect.stringContaining("queue 1"),
  ])
  expect(receipts[0].usage).toMatchObject({ uncached: 6, read: 4 })
})

it("refuses a history on the server, a second warm and a wrong option, and sends nothing", async () => {
  const { send, model, middleware, simulator, session, ctx } = setup()
  const thread = { providerOptions: { anthropic: { thread: { type: "create" } } } }
  await expect(send([user("Hi")], thread)).rejects.toThrow(/Leave `thread` out/)
  const chained = { providerOptions: { openai: { previousResponseId: "resp_1" } } }
  await expect(setup({ provider: "openai" }).send([user("Hi")], chained)).rejects.toThrow(/responseMessages/)
  await expect(send([user("Hi")], { model: wrapLanguageModel({ model, middleware }) })).rejects.toThrow(
    "sections already",
  )
  expect(() => warm(session, ctx, { keepAlive: "yes" })).toThrow(/keepAlive/)
  expect(simulator.calls).toEqual([])
})
