import { describe, expect, it } from "vitest"
import { matchers } from "warmline/testing"
import { minute, poster, text } from "./simulated.ts"

expect.extend(matchers)

const chat = "/v1/chat/completions"
const responses = "/v1/responses"
const cache_control = { type: "ephemeral" }
const ask = (content) => ({ role: "user", content })
const tool = (name) => ({ type: "function", name })
const callsTool = { reply: () => [{ type: "tool_use", name: "read" }] }
const resultOf = (message) => ({ role: "tool", tool_call_id: message.tool_calls[0].id, content: "ok" })

describe("OpenAI's tool changes", () => {
  const update = (tools) => ({ type: "configuration_update", tools })
  const additional = { type: "additional_tools", role: "developer", tools: [tool("c")] }
  const body = (input, more = {}) => ({ model: "gpt-6-sol", tools: [tool("a"), tool("b")], input, ...more })
  const allow = (name) => ({ tool_choice: { type: "allowed_tools", mode: "auto", tools: [tool(name)] } })

  it("changes what is on offer, and keeps the cache", async () => {
    const { post, simulator } = poster()
    const input = [ask("q 2000")]
    await post(responses, body(input))
    const changes = [
      additional,
      update({ add: [{ definition: tool("d") }], remove: [tool("a")] }),
      update({ replace: [{ reference: tool("a") }, { reference: tool("d") }] }),
    ]
    for (const change of changes) {
      input.push(change, ask("q 10"))
      await post(responses, body(input))
    }
    await post(responses, body(input, allow("d")))
    expect(simulator.calls.map(({ offeredTools, usage }) => [offeredTools.join(""), usage.read])).toEqual([
      ["ab", 0],
      ["abc", 2000],
      ["bcd", 2010],
      ["ad", 2020],
      ["d", 2030],
    ])
  })

  it("reads allowed_tools on Chat", async () => {
    const tools = ["a", "b"].map((name) => ({ type: "function", function: { name } }))
    const tool_choice = { type: "allowed_tools", allowed_tools: { mode: "auto", tools: tools.slice(1) } }
    const call = await poster().post(chat, { model: "gpt-6-sol", messages: [ask("q")], tools, tool_choice })
    expect(call.offeredTools).toEqual(["b"])
  })

  it.each([
    [[update({}), update({})], {}, /directly follow another/],
    [[update({ remove: [tool("x")] })], {}, /No tool named x/],
    [[update({ replace: [], add: [] })], {}, /cannot be combined/],
    [[update({ add: [{ reference: tool("a") }], remove: [tool("a")] })], {}, /both added and removed/],
    [[update({})], { model: "gpt-5.6-sol" }, /not supported/],
    [[update({})], { truncation: "auto" }, /truncation/],
    [[{ ...additional, prompt_cache_breakpoint: { mode: "explicit" } }], {}, /takes no/],
    [[], allow("x"), /No tool named x/],
  ])("refuses %j with %j", async (items, more, message) => {
    expect((await poster().post(responses, body([...items, ask("q")], more))).error).toMatch(message)
  })
})

it.each(["gpt-6.2-sol", "gpt-6.3-astra", "gpt-6", "gpt-5.6", "gpt-latest"])(
  "caches %s at breakpoints",
  async (model) => {
    const { post } = poster()
    const first = { ...text("a 2000"), prompt_cache_breakpoint: { mode: "explicit" } }
    await post(chat, { model, messages: [ask([first, text("b 10")])] })
    expect((await post(chat, { model, messages: [ask([first, text("c 10")])] })).usage).toMatchObject({
      read: 2000,
      written: 10,
    })
  },
)

describe("compatible servers", () => {
  async function loop(model) {
    const { post } = poster(callsTool)
    const { message } = (await post(chat, { model, messages: [ask("q")] })).response.choices[0]
    const next = (reply, ...rest) => post(chat, { model, messages: [ask("q"), reply, resultOf(reply), ...rest] })
    return { message, next }
  }

  it("Mistral refuses a user message after a tool message", async () => {
    const { message, next } = await loop("mistral-small-latest")
    expect((await next(message)).error).toBeNull()
    expect((await next(message, ask("n"))).error).toMatch("role 'user' after role 'tool'")
  })

  it.each(["deepseek-v4-flash", "kimi-k3"])("%s wants its reasoning back", async (model) => {
    const { message, next } = await loop(model)
    expect((await next(message, ask("n"))).error).toBeNull()
    expect((await next({ ...message, reasoning_content: undefined })).error).toMatch("reasoning_content")
  })

  it("Qwen loses a loop's cache to a user message", async () => {
    const { post } = poster()
    const reply = { role: "assistant", reasoning_content: "Think.", tool_calls: [{ id: "t" }] }
    const messages = [ask("q 1280"), reply, { ...resultOf(reply), content: "rows 1280" }]
    const read = async (...rest) => (await post(chat, { model: "qwen3", messages: [...messages, ...rest] })).usage.read
    expect([await read(), await read(), await read(ask("n"))]).toEqual([0, 2560, 1280])
  })
})

describe("gateways", () => {
  const model = "anthropic/claude-opus-4.8"
  const marked = (ttl = "5m") => ({
    model,
    messages: [{ role: "system", content: [text("a 2000", ttl)] }, ask("q 10")],
  })

  it.each([
    [chat, "messages"],
    [responses, "input"],
  ])("cache Claude on %s only with a marker, as toKeepCache sees", async (path, field) => {
    async function conversation(more) {
      const { post, simulator } = poster()
      const turns = [ask("q 3000"), { role: "assistant", content: "Understood." }, ask("q 10")]
      for (const length of [1, 3]) await post(path, { model, [field]: turns.slice(0, length), ...more })
      return simulator
    }
    const unmarked = await conversation({})
    expect(unmarked.totals.usage).toMatchObject({ read: 0, written: 0 })
    expect(unmarked).not.toKeepCache()
    expect(await conversation({ cache_control })).toKeepCache()
  })

  it("take a breakpoint for a marker on Responses, but not a part's cache_control", async () => {
    const written = async (part) => (await poster().post(responses, { model, input: [ask([part])] })).usage.written
    expect(await written(text("a 2000", "5m"))).toBe(0)
    expect(await written({ ...text("a 2000"), prompt_cache_breakpoint: { mode: "explicit" } })).toBe(2000)
  })

  it("hold to the rules for markers", async () => {
    const errorOf = async (...ttls) =>
      (await poster().post(chat, { model, messages: [ask(ttls.map((ttl) => text("a", ttl)))] })).error
    expect(await errorOf("5m", "5m", "5m", "5m", "5m")).toMatch("maximum of 4")
    expect(await errorOf("5m", "1h")).toMatch("must not come after")
  })

  it("report usage as OpenRouter or LiteLLM does", async () => {
    const { usage } = (await poster().post(chat, marked("1h"))).response
    expect(usage).toMatchObject({
      prompt_tokens: 2010,
      prompt_tokens_details: { cache_write_tokens: 2000 },
      cost: 0.02005,
    })
    const { response } = await poster({ gateway: "litellm" }).post(chat, marked())
    expect(response.usage).toMatchObject({ prompt_tokens: 2010, cache_creation_input_tokens: 2000 })
  })

  it.each(["openrouter", "litellm"])("carry bound thinking there and back, as %s", async (gateway) => {
    const { post } = poster({ gateway, reply: () => [{ type: "thinking", thinking: "Look." }, ...callsTool.reply()] })
    const send = (...messages) => post(chat, { model: "anthropic/claude-opus-5.5", messages })
    const { message } = (await send(ask("q"))).response.choices[0]
    expect((await send(ask("q"), message, resultOf(message))).error).toBeNull()
    expect((await send(ask("edited"), message, resultOf(message))).error).toMatch("different conversation")
  })

  it.each([
    [{}, {}, [0, 0, 0, 2000, 2000]],
    [{ prompt_cache_key: "k" }, {}, [0, 0, 0, 2000, 2000]],
    [{ session_id: "s" }, {}, [0, 2000, 2000, 2000, 2000]],
    [{}, { "x-session-id": "s" }, [0, 2000, 2000, 2000, 2000]],
  ])("route %j with headers %j over three providers", async (more, headers, reads) => {
    const { post, simulator } = poster({ upstreams: 3 })
    for (const _ of reads) await post(chat, { ...marked(), ...more }, headers)
    expect(simulator.calls.map((call) => call.usage.read)).toEqual(reads)
  })

  it("forget a route after ten idle minutes", async () => {
    const { post, clock } = poster({ upstreams: 3 })
    const readAt = async (minutes) => {
      clock.time = minutes * minute
      return (await post(chat, { ...marked("1h"), session_id: "s" })).usage.read
    }
    expect([await readAt(0), await readAt(9), await readAt(20)]).toEqual([0, 2000, 0])
  })

  it("keep Qwen's explicit cache apart from its implicit one", async () => {
    const { post } = poster()
    const send = async (ttl?) =>
      (await post(chat, { model: "qwen3-max", messages: [ask([text("a 2048", ttl)])] })).usage
    expect([await send(), await send("5m"), await send("5m")]).toMatchObject([
      { written: 0 },
      { written: 2048 },
      { read: 2048 },
    ])
  })
})
