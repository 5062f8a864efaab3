import { createAnthropic } from "@ai-sdk/anthropic"
import { generateText, streamText, wrapLanguageModel } from "ai"
import { AzureOpenAI } from "openai"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { createRegistry } from "warmline"
import * as aiSdk from "warmline/ai-sdk"
import * as anthropic from "warmline/anthropic"
import * as bedrock from "warmline/bedrock"
import { observe, warmFetch } from "warmline/fetch"
import * as openai from "warmline/openai"
import { createSimulator } from "warmline/testing"
import { createDesk, user } from "./support/desk.ts"
import { bedrockClient, geminiClient, streamedMessage } from "./support/sdk-drivers.ts"
import { anthropicClient, openaiClient, ways } from "./support/ways.ts"

describe("keepAlive", () => {
  const renewing = ["warmFetch with Anthropic", "the AI SDK", "the AWS SDK"]
  const big = "A long question. ".repeat(5000)

  async function pause(name, stream) {
    vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] })
    onTestFinished(() => vi.useRealTimers())
    const errors = []
    const simulator = createSimulator()
    const registry = createRegistry({ name: "idle", onError: (error) => errors.push(error) })
    registry.register({ name: "rules", text: "Be careful. ".repeat(600) })
    const options = { keepAlive: true, ttl: "5m" }
    const call = { session: registry.session("s"), ctx: {}, fetch: simulator.fetch, options, stream }
    await ways[name]({ ...call, texts: [big] })
    for (let minute = 0; minute < 8; minute++) {
      await vi.advanceTimersByTimeAsync(60_000)
      // The AWS SDK reads responses through Node's streams, which take turns of the event loop.
      for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate)
    }
    await ways[name]({ ...call, texts: [big, "Understood.", "Back"] })
    const audit = await call.session.audit()
    await registry.close()
    expect(errors).toEqual([])
    return { calls: simulator.calls, audit }
  }

  describe.each([false, true])("stream: %s", (stream) => {
    test.each(renewing)("bridges a pause through %s", async (name) => {
      const { calls, audit } = await pause(name, stream)
      const [first, renewal, back] = calls
      expect([renewal.usage.read, back.usage.read]).toEqual([first.usage.written, first.usage.written])
      expect(renewal.request.max_tokens ?? renewal.request.inferenceConfig.maxTokens).toBeLessThanOrEqual(1)
      expect(audit.keepAlive.calls).toBe(1)
    })
  })

  test("sends nothing on a route that cannot renew", async () => {
    expect((await pause("warmFetch with Gemini")).calls).toHaveLength(2)
  })
})

describe("observe records a call and a stream, and changes neither,", () => {
  const messages = [user("Hi")]
  const observed = {
    async "in the AI SDK"({ fetch }, options) {
      const provider = createAnthropic({ apiKey: "key", fetch })
      const model = wrapLanguageModel({ model: provider("claude-opus-5-5"), middleware: aiSdk.observe(options) })
      await generateText({ model, messages })
      await streamText({ model, messages }).consumeStream()
    },
    async "as a fetch for Anthropic"({ fetch }, options) {
      const client = anthropicClient(observe({ ...options, fetch }))
      await client.messages.create({ model: "claude-opus-5-5", max_tokens: 9, messages })
      await client.messages.stream({ model: "claude-opus-5-5", max_tokens: 9, messages }).finalMessage()
    },
    async "as a fetch for Gemini"({ fetch }, options) {
      const { models } = geminiClient(observe({ ...options, fetch }))
      await models.generateContent({ model: "gemini-3.8-flash", contents: "Hi" })
      await Array.fromAsync(await models.generateContentStream({ model: "gemini-3.8-flash", contents: "Hi" }))
    },
    async "on the AWS SDK"({ requestHandler }, options) {
      const client = bedrock.observe(bedrockClient(requestHandler), options)
      const input = { modelId: "anthropic.claude-opus-5-5", messages: [user([{ text: "Hi" }])] }
      await client.converse(input)
      await streamedMessage(await client.converseStream(input))
    },
  }

  test.each(Object.keys(observed))("%s", async (name) => {
    const simulator = createSimulator()
    const records = []
    await observed[name](simulator, { onRecord: (record) => records.push(record) })
    const counted = ({ usage }) => [usage.uncached, usage.output]
    expect(records.map(counted)).toEqual(simulator.calls.map(counted))
    expect(records.map(({ model }) => model)).toEqual(simulator.calls.map(({ request }) => request.model))
    expect(records).toHaveLength(2)
    expect(JSON.stringify(simulator.calls.map(({ request }) => request))).not.toMatch(/system|cache/i)
  })
})

describe("a call that would go without sections", () => {
  function setUp() {
    const desk = createDesk()
    const sent = []
    const fetch = async (url) => Response.json({ data: [], sent: sent.push(String(url)) })
    const { session, ctx } = desk
    const shared = warmFetch(session, ctx, { fetch })
    return {
      ...{ ...desk, sent },
      claudes: [anthropic.warmClient(anthropicClient(fetch, 2), session, ctx), anthropicClient(shared, 2)],
      gpts: [openai.warmClient(openaiClient(fetch, 2), session, ctx), openaiClient(shared, 2)],
      geminis: [geminiClient(shared)],
    }
  }
  const batch = (endpoint) => ({ endpoint, input_file_id: "file", completion_window: "24h" })

  test.each([
    ["a batch", "claudes", (client) => client.messages.batches.create({ requests: [] })],
    ["a batch", "claudes", (client) => client.beta.messages.batches.create({ requests: [] })],
    ["a legacy completion", "claudes", (client) => client.post("/v1/complete", { body: { prompt: "Hi" } })],
    ["a hosted agent", "claudes", (client) => client.post("/v1/sessions/s/events", { body: { events: [] } })],
    ["a legacy completion", "gpts", (client) => client.completions.create({ model: "m", prompt: "Hi" })],
    ["a batch", "gpts", (client) => client.batches.create(batch("/v1/responses"))],
    ["an assistant", "gpts", (client) => client.post("/threads/t/runs", { body: { assistant_id: "a" } })],
    ["an assistant", "gpts", (client) => client.post("/threads/runs", { body: { assistant_id: "a" } })],
    ["a realtime session", "gpts", (client) => client.realtime.clientSecrets.create({})],
    ["a batch", "geminis", (client) => client.batches.create({ model: "m", src: [{ contents: "Hi" }] })],
  ])("is refused: %s of %s", async (what, clients, call) => {
    const app = setUp()
    for (const client of app[clients]) await expect(call(client)).rejects.toThrow(`warmline cannot serve ${what}`)
    expect(app.sent).toEqual([])
  })

  test.each([
    ["gpts", (client) => client.embeddings.create({ model: "m", input: "Hi" })],
    ["gpts", (client) => client.batches.create(batch("/v1/embeddings"))],
    ["gpts", (client) => client.batches.cancel("b")],
    ["gpts", (client) => client.post("/threads/t/messages", { body: user("Hi") })],
    ["gpts", (client) => client.models.list()],
    ["claudes", (client) => client.messages.batches.list()],
    ["geminis", (client) => client.models.embedContent({ model: "m", contents: "Hi" })],
  ])("is not one that writes no text: %s %s", async (clients, call) => {
    const app = setUp()
    for (const client of app[clients]) await call(client)
    expect(app.sent).toHaveLength(app[clients].length)
  })

  test("is refused on a WebSocket, whose class asks the client for its address", () => {
    expect(() => setUp().gpts[0].buildURL("/responses", {}, undefined)).toThrow("cannot serve a WebSocket")
  })

  test("is refused when the client is another SDK's", () => {
    const { session, ctx, simulator } = createDesk()
    const clients = new Map([
      [anthropic, anthropicClient(simulator.fetch)],
      [openai, openaiClient(simulator.fetch)],
      [bedrock, bedrockClient(simulator.requestHandler)],
    ])
    for (const [adapter, own] of clients) {
      for (const client of [...clients.values(), geminiClient(simulator.fetch), undefined]) {
        if (client !== own) expect(() => adapter.warmClient(client, session, ctx)).toThrow(/client of/)
      }
    }
  })

  test("is not one to an Azure deployment", async () => {
    const { session, ctx, simulator, count } = createDesk()
    const azure = (fetch) =>
      new AzureOpenAI({ apiKey: "key", apiVersion: "1", endpoint: "https://app.openai.azure.com", fetch })
    const warmed = warmFetch(session, ctx, { fetch: simulator.fetch })
    for (const client of [openai.warmClient(azure(simulator.fetch), session, ctx), azure(warmed)]) {
      await client.chat.completions.create({ model: "gpt-5.4", messages: [user("Hi")] })
      expect(count("queue 0")).toBe(1)
      await expect(client.completions.create({ model: "m", prompt: "Hi" })).rejects.toThrow(/legacy/)
    }
  })
})
