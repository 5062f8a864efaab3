import { describe, expect, test } from "vitest"
import { createRegistry } from "warmline"
import { warmFetch } from "warmline/fetch"
import { createDesk, user } from "./support/desk.ts"
import { geminiClient } from "./support/sdk-drivers.ts"
import { anthropicClient, openaiClient, ways } from "./support/ways.ts"

const url = "https://api.anthropic.com/v1/messages"
const params = { model: "claude-opus-5-5", max_tokens: 99, messages: [user("Hi")] }
const text = JSON.stringify(params)
const post = (body, headers) => ({ method: "POST", body: JSON.stringify(body), headers })

function setUp(options) {
  const desk = createDesk(options)
  const receipts = []
  const seen = []
  const inner = (input, init) => seen.push(init) && desk.simulator.fetch(input, init)
  const fetch = warmFetch(desk.session, desk.ctx, { fetch: inner, onReceipt: (receipt) => receipts.push(receipt) })
  return { ...desk, receipts, seen, fetch }
}

test.each([
  ["a Request", () => [new Request(url, { method: "POST", body: text })]],
  ["a Request with another body", () => [new Request(url, { method: "POST", body: "{}" }), { body: text }]],
  ["a URL and bytes", () => [new URL(url), { method: "post", body: Buffer.from(text) }]],
  ["a Blob", () => [url, { method: "POST", body: new Blob([text]) }]],
  ["a stream", () => [url, { method: "POST", body: new Blob([text]).stream(), duplex: "half" }]],
  ["a stated length", () => [url, post(params, [["content-length", String(text.length)]])]],
])("takes %s", async (_, args) => {
  const { fetch, count, receipts, last, seen } = setUp()
  expect((await fetch(...args())).status).toBe(200)
  expect([count("queue 0"), receipts[0].usage, seen[0].headers.has("content-length")]).toEqual([1, last().usage, false])
})

test("serves Claude on Google Cloud, whose model is in the path", async () => {
  const { fetch, state, last, count, receipts } = setUp()
  const path = "https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/anthropic/models"
  const body = { anthropic_version: "vertex-2023-10-16", max_tokens: 99, messages: [user("Hi")] }
  const { content } = await (await fetch(`${path}/claude-opus-5-5@20260101:rawPredict`, post(body))).json()
  const { written } = last().usage
  state.queue = "queue 1"
  const messages = [user("Hi"), { role: "assistant", content }, user("More")]
  await (
    await fetch(`${path}/claude-opus-5-5@20260101:streamRawPredict`, post({ ...body, messages, stream: true }))
  ).text()
  expect([count("queue 1"), receipts[1].usage.read, receipts[1].costUsd]).toEqual([1, written, last().costUsd])
  expect(written).toBeGreaterThan(0)
})

test("counts tokens with the sections in, and records nothing", async () => {
  const { fetch, session, last } = setUp()
  const claude = await anthropicClient(fetch).messages.countTokens({ model: params.model, messages: params.messages })
  const gemini = await geminiClient(fetch).models.countTokens({ model: "gemini-3.8-flash", contents: "Hi" })
  expect(Math.min(claude.input_tokens, gemini.totalTokens)).toBeGreaterThan(1000)
  expect(last().request.generateContentRequest.model).toBe("models/gemini-3.8-flash")
  expect((await session.audit()).calls).toBe(0)
})

describe("one fetch for all sessions", () => {
  function shared(options) {
    const desk = createDesk(options)
    const find = async ({ headers }) =>
      headers.has("x-tenant")
        ? { session: desk.registry.session("s"), ctx: { tenant: headers.get("x-tenant") } }
        : undefined
    const fetch = warmFetch(find, { fetch: desk.simulator.fetch })
    const ask = (tenant, retries) =>
      anthropicClient(fetch, retries).messages.create(params, { headers: { "x-tenant": tenant } })
    return { ...desk, fetch, ask }
  }

  test("finds each request's session, and passes the others through", async () => {
    const { ask, fetch, count, last } = shared()
    await ask("acme")
    await ask("birch")
    expect([count("acme"), count("birch")]).toEqual([0, 200])
    await fetch(new Request(url, post(params)))
    expect(last().request).toEqual(params)
    expect((await fetch(`${url}/batches`, post({}))).status).toBe(404)
  })

  test("gives a retry the same bytes, and the app's own second try the current values", async () => {
    const errors = [529, 529]
    const { ask, state, simulator, count } = shared({
      reply() {
        state.queue += "0"
        return errors.shift()
      },
    })
    await expect(ask("acme", 1)).rejects.toThrow(/529/)
    expect(simulator.calls[1].request).toEqual(simulator.calls[0].request)
    await ask("acme")
    expect(count("queue 000")).toBe(1)
  })

  test("never takes one context's call for a retry of another's", async () => {
    const errors = [529]
    const { fetch, count } = shared({ reply: () => errors.shift() })
    await fetch(url, post(params, { "x-tenant": "acme", "x-stainless-retry-count": "0" }))
    await fetch(url, post(params, { "x-tenant": "birch", "x-stainless-retry-count": "1" }))
    expect([count("acme"), count("birch")]).toEqual([0, 200])
  })

  test("nor one registry's", async () => {
    const errors = [529]
    const [first, other] = [createDesk({ reply: () => errors.shift() }), createDesk()]
    other.state.queue = "queue 7"
    const targets = [first, other]
    const fetch = warmFetch(() => targets.shift(), { fetch: first.simulator.fetch })
    for (const count of ["0", "1"]) await fetch(url, post(params, { "x-stainless-retry-count": count }))
    expect(first.count("queue 7")).toBe(1)
  })
})

describe("an error of warmline's", () => {
  test.each(Object.keys(ways).filter((name) => name.startsWith("warmFetch")))(
    "reaches the app once through %s",
    async (name) => {
      const { simulator } = createDesk()
      const registry = createRegistry({ name: "broken" })
      let tries = 0
      registry.register({
        name: "memory",
        onError: "fail",
        compute: () => Promise.reject(new Error(`down ${++tries}`)),
      })
      const call = { session: registry.session("s"), ctx: {}, fetch: simulator.fetch, texts: ["Hi"], retries: 2 }
      await expect(ways[name](call)).rejects.toThrow(/memory.*down 1/)
      expect([tries, simulator.calls]).toEqual([1, []])
    },
  )

  test.each([
    ["is signed", url, post(params, { authorization: "AWS4-HMAC-SHA256 Credential=test" })],
    ["must be a JSON object", url, { method: "POST", body: "{" }],
    ["array of `messages`", url, post({})],
    ["warmline/bedrock", "https://bedrock.invalid/model/m/converse", post({})],
    ["InvokeModel", "https://bedrock.invalid/model/anthropic.claude/invoke", post({})],
    ["Interactions", "https://gemini.invalid/v1beta/interactions", post({})],
    ["this server's own API", "http://ollama.invalid/api/chat", post(params)],
  ])("says: %s", async (message, ...args) => {
    const { fetch, seen } = setUp()
    const response = await fetch(...args)
    expect([response.status, (await response.json()).error.message, seen]).toEqual([
      400,
      expect.stringContaining(message),
      [],
    ])
  })

  test("is thrown at once for a wrong session or option", () => {
    const { session, ctx } = createDesk()
    expect(() => warmFetch("chat", ctx)).toThrow(/needs a session/)
    expect(() => warmFetch(session, ctx, { fech: fetch })).toThrow(/options of warmFetch/)
  })

  test("is thrown at once for options in the place of the context, unless a section uses them", () => {
    const registry = createRegistry({ name: "a" })
    const wrap = (ctx) => () => warmFetch(registry.session("s"), ctx)
    for (const ctx of [{ onReceipt() {} }, { keepAlive: true, ttl: "1h" }]) expect(wrap(ctx)).toThrow(/only options/)
    registry.register({ name: "status", uses: ["keepAlive"], compute: () => "text" })
    for (const ctx of [{ keepAlive: true }, { turn: 3 }, { trim: true, user: "Ann" }]) expect(wrap(ctx)).not.toThrow()
  })
})

test("an abort rejects as fetch does, before the request and during a stream", async () => {
  const { fetch, seen } = setUp()
  const early = new Request(url, { ...post(params), signal: AbortSignal.abort("stop") })
  await expect(fetch(early)).rejects.toBe("stop")
  expect(seen).toEqual([])
  const controller = new AbortController()
  const response = await fetch(url, { ...post({ ...params, stream: true }), signal: controller.signal })
  controller.abort()
  await expect(response.text()).rejects.toThrow(/abort/)
})

test("a chat stream has a receipt, and no usage that the app did not ask for", async () => {
  const { fetch, receipts, last } = setUp()
  const stream = await openaiClient(fetch).chat.completions.create({
    model: "gpt-5.4",
    messages: [user("Hi")],
    stream: true,
  })
  expect((await Array.fromAsync(stream)).filter((chunk) => "usage" in chunk)).toEqual([])
  expect(receipts[0].usage).toEqual(last().usage)
})

describe("Gemini", () => {
  const address = "https://generativelanguage.googleapis.com/v1beta/models/gemini-3.8-flash:generateContent"
  const question = { role: "user", parts: [{ text: "Hi" }] }

  test.each([
    [{ output: "ok" }, { output: expect.stringMatching(/^ok\n\n.*queue 1/s) }],
    [{ error: { code: 1 } }, { error: { result: { code: 1 }, note: expect.stringContaining("queue 1") } }],
    [{ note: "mine" }, { result: { note: "mine" }, note: expect.stringContaining("queue 1") }],
  ])("in a tool loop, a note goes inside the response %j, and the signature stays", async (response, expected) => {
    const replies = [[{ type: "tool_use", name: "look" }]]
    const { fetch, state, last } = setUp({ reply: () => replies.shift() })
    const { content } = (await (await fetch(address, post({ contents: [question] }))).json()).candidates[0]
    state.queue = "queue 1"
    const answer = (response) => ({ role: "user", parts: [{ functionResponse: { name: "look", response } }] })
    await fetch(address, post({ contents: [question, content, answer(response)] }))
    expect([last().status, last().request.contents]).toEqual([200, [question, content, answer(expected)]])
    expect(content.parts[0].thoughtSignature).toBeTruthy()
  })

  /** The body that is sent on, to a server that answers as `streamGenerateContent` does without `alt=sse`. */
  async function sentFor(body, to = address) {
    const { session, ctx } = createDesk()
    const sent = {}
    const fetch = async (_, init) => {
      sent.body = JSON.parse(init.body)
      return Response.json([{ candidates: [] }, { usageMetadata: { promptTokenCount: 9, cachedContentTokenCount: 5 } }])
    }
    await warmFetch(session, ctx, { fetch, onReceipt: (receipt) => Object.assign(sent, { receipt }) })(to, post(body))
    return sent
  }

  test.each([
    [{ cachedContent: "cachedContents/a" }, address],
    [{}, address.replace("gemini-3.8-flash", "gemma-3-27b-it")],
  ])("where no system instruction is taken, the sections open the contents: %j %s", async (fields, to) => {
    const { body, receipt } = await sentFor({ ...fields, contents: [question] }, to)
    expect(body).toEqual({ ...fields, contents: [{ role: "user", parts: expect.any(Array) }, question] })
    expect(JSON.stringify(body.contents[0])).toContain("queue 0")
    expect(receipt.usage).toMatchObject({ uncached: 4, read: 5 })
  })

  test("takes snake case and lone items, keeps the app's instruction first, and sorts the functions", async () => {
    const { body } = await sentFor({
      system_instruction: { parts: { text: "Mine" } },
      contents: question,
      tools: [
        { function_declarations: [{ name: "b" }] },
        { googleSearch: {} },
        { functionDeclarations: [{ name: "a" }] },
      ],
    })
    expect(Object.keys(body)).toEqual(["system_instruction", "contents", "tools"])
    expect(body.system_instruction.parts[0]).toEqual({ text: "Mine" })
    expect(body.tools).toEqual([{ functionDeclarations: [{ name: "a" }, { name: "b" }] }, { googleSearch: {} }])
  })
})
