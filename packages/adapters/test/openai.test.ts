import OpenAI from "openai"
import { makeParseableResponseFormat, makeParseableTextFormat } from "openai/lib/parser"
import { describe, expect, it } from "vitest"
import { auditRecords, InvalidInputError } from "warmline"
import { observe, prepare, warmClient } from "warmline/openai"
import { assistant, cached, createDesk, user } from "./support/desk.ts"

const model = "gpt-5.6-sol"
const local = "http://localhost:11434/v1"

function setup({ baseURL = "https://api.openai.com/v1", ...options } = {}) {
  const desk = createDesk(options)
  const client = new OpenAI({ apiKey: "key", baseURL, fetch: desk.simulator.fetch })
  const receipts = []
  const onReceipt = (receipt) => receipts.push(receipt)
  const warmed = (more = {}, session = desk.session) => warmClient(client, session, desk.ctx, { onReceipt, ...more })
  const prepared = async (params, more) => (await prepare(desk.session, desk.ctx, params, more)).params
  return { ...desk, client, receipts, warmed, prepared }
}

describe("the system prompt", () => {
  it("follows the app's own, with a breakpoint on each tier, and a string input becomes a message", async () => {
    const { prepared } = setup()
    const block = {
      role: "developer",
      content: [{ type: "input_text", prompt_cache_breakpoint: { mode: "explicit" } }],
    }
    expect(await prepared({ model, instructions: "Mine.", input: "Hi" })).toMatchObject({
      instructions: "Mine.",
      input: [block, block, block, user("Hi")],
    })
    const own = { role: "system", name: "app", content: "Mine." }
    expect((await prepared({ model, messages: [own, user("Hi")] })).messages[0]).toEqual(own)
  })

  it("is read by another session, as far as it is shared", async () => {
    const { warmed, registry, last } = setup()
    await warmed().responses.create({ model, input: "Hi" })
    await warmed({}, registry.session("other")).responses.create({ model, input: "Hello" })
    expect(last().usage.read).toBeGreaterThan(1900)
  })

  it("moves to `instructions` once the input holds a compaction item", async () => {
    const input = [{ type: "compaction", encrypted_content: "x" }, user("Hi")]
    const params = await setup().prepared({ model, instructions: "Mine.", input })
    expect(params).toMatchObject({ input, instructions: expect.stringMatching(/^Mine\.\n\n[\s\S]*queue 0/) })
  })
})

describe("the cache", () => {
  it("has a key for each session on older models, which forks inherit and the app's own replaces", async () => {
    const { session, registry, ctx } = setup()
    const keyOf = async (from, more) =>
      (await prepare(from, ctx, { model: "gpt-5.4", input: "Hi", ...more })).params.prompt_cache_key
    const key = await keyOf(session)
    await session.clear()
    expect([await keyOf(session), await keyOf(await session.fork("child"))]).toEqual([key, key])
    expect(await keyOf(registry.session("other"))).not.toBe(key)
    expect(await keyOf(session, { prompt_cache_key: "mine" })).toBe("mine")
  })

  it("keeps the history in explicit mode, where an entry is found only at a breakpoint", async () => {
    const { warmed, simulator, state, session } = setup()
    const input = []
    for (const turn of [1, 2, 3]) {
      state.queue = `queue ${turn}`
      input.push(user(`Question ${turn}`))
      input.push(
        ...(await warmed().responses.create({ model, input, prompt_cache_options: { mode: "explicit" } })).output,
      )
    }
    const [first, second, third] = simulator.calls
    expect([second.usage.read, third.usage.read]).toEqual([cached(first), cached(second)])
    expect((await session.audit()).breaks).toEqual([])
  })

  it('outlasts an hour with ttl "1h" on Responses, and asks nothing of an API that cannot', async () => {
    const { warmed, simulator, state, receipts, last } = setup()
    const client = warmed({ ttl: "1h" })
    await client.responses.create({ model, input: "Hi" })
    state.now += 3_500_000
    await client.responses.create({ model, input: "Hi" })
    expect(last().usage.read).toBe(cached(simulator.calls[0]))
    await client.chat.completions.create({ model, messages: [user("Hi")] })
    await client.responses.create({ model: "gpt-5.4", input: "Hi" })
    expect(receipts.map(({ ttl }) => ttl)).toEqual(["1h", "1h", "5m", "1h"])
  })

  it("leaves all of the app's breakpoints alone", async () => {
    const marked = user([{ type: "input_text", text: "Hi", prompt_cache_breakpoint: { mode: "explicit", ttl: "12h" } }])
    const input = Array(6).fill(marked)
    expect((await setup().prepared({ model, input })).input.slice(3)).toEqual(input)
  })

  it("keeps the reasoning of an unlisted model, whatever changed before it", async () => {
    const input = [user("Hi"), { type: "reasoning", id: "rs_1", summary: [] }, assistant("Hello"), user("So?")]
    expect((await setup().prepared({ model: "gpt-9", input })).input.slice(3)).toEqual(input)
  })
})

describe("a compatible server", () => {
  it.each([
    ["no system text", { messages: [] }],
    ["a system message", { messages: [{ role: "system", content: "Mine." }] }],
    ["a system message in parts", { messages: [{ role: "system", content: [{ type: "text", text: "Mine." }] }] }],
    ["instructions", { instructions: "Mine.", input: [] }],
    ["a system item", { input: [{ role: "system", content: "Mine." }] }],
  ])("takes a request with %s, even under an OpenAI model's name", async (_, { messages, input, ...rest }) => {
    const { warmed, state, count } = setup({ strict: true, baseURL: local })
    const send = (...turns) =>
      input
        ? warmed().responses.create({ model, ...rest, input: [...input, ...turns] })
        : warmed().chat.completions.create({ model, messages: [...messages, ...turns] })
    await send(user("Hi"))
    state.queue = "queue 1"
    await send(user("Hi"), assistant("Understood."), user("So?"))
    expect([count("queue 0"), count("So?\\n\\n<system-update-"), count("queue 1")]).toEqual([1, 1, 1])
  })

  it("is assumed or not as `server` says", async () => {
    const { warmed, prepared, count } = setup({ baseURL: local })
    await warmed({ server: "openai" }).responses.create({ model, input: "Hi" })
    expect(count("prompt_cache_breakpoint")).toBe(3)
    expect(JSON.stringify(await prepared({ model, input: "Hi" }, { server: "compatible" }))).not.toContain(
      "prompt_cache",
    )
  })

  it("is still assumed for a model that was only given a price", async () => {
    const { prepared } = setup({ models: { qwen3: { price: { input: 0, output: 0 } } } })
    expect(Object.keys(await prepared({ model: "qwen3", messages: [user("Hi")] }))).toEqual(["model", "messages"])
  })
})

describe("warmClient", () => {
  it("gets a chat stream's usage without showing it to an app that did not ask", async () => {
    const { warmed, client, receipts, last } = setup()
    const chunks = async (from, more) => {
      const stream = await from.chat.completions.create({ model, messages: [user("Hi")], stream: true, ...more })
      return (await Array.fromAsync(stream)).map(({ id, ...chunk }) => chunk)
    }
    expect(await chunks(warmed())).toEqual(await chunks(client))
    expect(receipts).toHaveLength(1)
    expect((await chunks(warmed(), { stream_options: { include_usage: true } })).at(-1).usage).toBeDefined()
    await chunks(warmed(), { stream_options: { include_usage: false } })
    expect([last().request.stream_options, receipts.length]).toEqual([{ include_usage: false }, 2])
  })

  it("hides the null usage that OpenAI puts on every other chunk", async () => {
    const { session, ctx } = setup()
    const body = 'data: {"choices":[{"delta":{"content":"é"}}],"usage":null}\r\n\r\ndata: [DONE]\r\n\r\n'
    const fetch = async () => new Response(body, { headers: { "content-type": "text/event-stream" } })
    const client = warmClient(new OpenAI({ apiKey: "key", fetch }), session, ctx)
    const response = await client.chat.completions.create({ model, messages: [user("Hi")], stream: true }).asResponse()
    expect(await response.text()).toBe('data: {"choices":[{"delta":{"content":"é"}}]}\n\ndata: [DONE]\n\n')
  })

  it("keeps the client's fetch and options, and a retry sends the same bytes", async () => {
    const { simulator, session, ctx, state } = setup({ reply: (_, { index }) => (index === 0 ? 500 : undefined) })
    const seen = []
    const fetch = (url, init) => {
      seen.push([init.body, init.headers.get("x-team"), init.keepalive, Object.getOwnPropertySymbols(init).length])
      state.queue = "queue 1"
      return simulator.fetch(url, init)
    }
    const options = { defaultHeaders: { "x-team": "a" }, fetchOptions: { keepalive: true } }
    await warmClient(new OpenAI({ apiKey: "key", fetch, ...options }), session, ctx).responses.create({
      model,
      input: "Hi",
    })
    expect(seen).toEqual([[expect.stringContaining("queue 0"), "a", true, 0], seen[0]])
  })

  it("survives withOptions, replaces another session, and leaves the first client alone", async () => {
    const { warmed, client, registry, count } = setup()
    const again = warmClient(warmed(), registry.session("other"), { tenant: "globex" }).withOptions({ timeout: 9_000 })
    await again.responses.create({ model, input: "Hi" })
    expect([count("queue 0"), count("acme"), count("globex"), again.timeout]).toEqual([1, 0, 200, 9_000])
    await client.responses.create({ model, input: "Hi" })
    expect(count("queue 0")).toBe(0)
  })

  it("serves the SDK's tool runner, with one value for a `turn`", async () => {
    const reply = (_, { index }) => (index % 2 ? '{"a":1}' : [{ type: "tool_use", name: "look" }])
    for (const [turn, notes] of [
      [undefined, ["queue"]],
      ["one", []],
    ]) {
      const { warmed, state, receipts } = setup({ reply })
      const look = { name: "look", parameters: {}, function: () => (state.queue = "queue 1") }
      const params = { model, messages: [user("Hi")], tools: [{ type: "function", function: look }] }
      expect(await warmed({ turn }).chat.completions.runTools(params).finalContent()).toBe('{"a":1}')
      expect(receipts.map((receipt) => receipt.notes)).toEqual([[], notes])
    }
  })

  it("serves the SDK's parse helpers", async () => {
    const client = setup({ reply: () => '{"a":1}' }).warmed()
    const format = { type: "json_schema", name: "a", strict: true, schema: { type: "object" } }
    const parser = makeParseableTextFormat(format, JSON.parse)
    expect((await client.responses.parse({ model, input: "Hi", text: { format: parser } })).output_parsed).toEqual({
      a: 1,
    })
    const response_format = makeParseableResponseFormat({ type: "json_schema", json_schema: format }, JSON.parse)
    const { choices } = await client.chat.completions.parse({ model, messages: [user("Hi")], response_format })
    expect(choices[0].message.parsed).toEqual({ a: 1 })
  })

  it("counts tokens with the sections in, and passes other calls through", async () => {
    const { session, ctx } = setup()
    const bodies = []
    const fetch = async (_, { body }) => Response.json({ data: [], sent: bodies.push(JSON.parse(body)) })
    const client = warmClient(new OpenAI({ apiKey: "key", baseURL: "https://api.openai.com/v1", fetch }), session, ctx)
    await client.responses.inputTokens.count({ model, input: "Hi" })
    await client.moderations.create({ input: "Hi" })
    expect([Object.keys(bodies[0]), bodies[0].input.length, bodies[1]]).toEqual([
      ["model", "input"],
      4,
      { input: "Hi" },
    ])
    expect((await session.audit()).calls).toBe(0)
  })

  it("aborts as the SDK does, before the request and during a stream", async () => {
    const { warmed, simulator, receipts } = setup()
    const early = warmed().responses.create({ model, input: "Hi" }, { signal: AbortSignal.abort() })
    await expect(early).rejects.toThrow(OpenAI.APIUserAbortError)
    expect(simulator.calls).toEqual([])
    for await (const _ of await warmed().responses.create({ model, input: "Hi", stream: true })) break
    expect(receipts).toEqual([])
  })

  it("fires compact when the server compacts", async () => {
    const { warmed, registry } = setup({ reply: () => [{ type: "compaction", content: "So far" }] })
    let computed = 0
    registry.register({ name: "memory", compute: () => `memory ${++computed}` })
    const { output } = await warmed().responses.create({ model, input: "Hi" })
    await warmed().responses.create({ model, input: [...output, user("So?")] })
    expect(computed).toBe(2)
  })
})

describe("what cannot be served", () => {
  it.each([
    [{ model, input: "Hi", previous_response_id: "resp_1" }, /`previous_response_id`.*append each response's `output`/],
    [{ model, input: "Hi", conversation: "conv_1" }, /Leave `conversation` out/],
    [{ model, input: 3 }, /`input`/],
    [{ model, input: [null] }, /`input`/],
    [{ input: "Hi" }, /`model`/],
  ])("%j is refused before anything is sent", async (params, message) => {
    const { warmed, prepared, simulator } = setup()
    await expect(prepared(params)).rejects.toThrow(message)
    await expect(warmed().responses.create(params)).rejects.toThrow(InvalidInputError)
    expect(simulator.calls).toEqual([])
  })

  it("names the way out for a response without usage, a wrong option and a wrong client", async () => {
    const { session, ctx, warmed } = setup()
    const call = await prepare(session, ctx, { model, messages: [user("Hi")] })
    await expect(call.settle({ choices: [] })).rejects.toThrow(/include_usage/)
    expect(() => warmed({ server: "ollama" })).toThrow(/compatible/)
    expect(() => warmClient(undefined, session, ctx)).toThrow(/`openai` package/)
  })
})

it("observe changes no request, and its records show what broke the cache", async () => {
  const { simulator, client, last } = setup()
  const records = []
  const observed = client.withOptions({ fetch: observe({ fetch: simulator.fetch, onRecord: (r) => records.push(r) }) })
  const params = (time) => ({
    model,
    instructions: `${"Be careful. ".repeat(900)}\nIt is ${time}.`,
    input: [user("Hi")],
  })
  await observed.responses.create(params("10:00"))
  const next = { ...params("10:01"), input: [user("Hi"), assistant("Understood."), user("So?")], stream: true }
  await Array.fromAsync(await observed.responses.create(next))
  expect(last().request).toEqual(next)
  expect(auditRecords(records).breaks).toMatchObject([{ cause: "system", only: "timestamp" }])
  expect(JSON.stringify(records)).not.toContain("careful")
})
