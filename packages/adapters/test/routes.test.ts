import { createOpenAICompatible } from "@ai-sdk/openai-compatible"
import { createOpenRouter } from "@openrouter/ai-sdk-provider"
import { aiSdk } from "@warmline/providers/ai-sdk"
import { anthropic } from "@warmline/providers/anthropic"
import { openai } from "@warmline/providers/openai"
import { generateText, wrapLanguageModel } from "ai"
import OpenAI from "openai"
import { describe, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { warm } from "warmline/ai-sdk"
import { prepare as prepareAnthropic } from "warmline/anthropic"
import { prepare, warmClient } from "warmline/openai"
import { createSimulator, matchers } from "warmline/testing"

expect.extend(matchers)

const claude = "anthropic/claude-opus-5.5"
/** Only ever handed to the simulator's `fetch`. */
const baseURL = "https://openrouter.ai/api/v1"
const user = (content) => ({ role: "user", content })

function setup(options) {
  const state = { row: 0 }
  const registry = createRegistry({ name: "orchard" })
  onTestFinished(() => registry.close())
  registry.register({ name: "guide", text: "Prune pear trees in late winter. ".repeat(400) })
  registry.register({ name: "row", cacheBreak: "the agent moves", compute: () => `At row-${state.row}.` })
  const simulator = createSimulator(options)
  const client = new OpenAI({ apiKey: "fake", baseURL, fetch: simulator.fetch, maxRetries: 0 })
  return { state, simulator, client, session: registry.session("chat") }
}

describe("a gateway with several providers behind it", () => {
  const viaSdk =
    (create) =>
    async ({ session, simulator }, model, messages) => {
      const made = create({ name: "openrouter", apiKey: "fake", baseURL, fetch: simulator.fetch })(model)
      const middleware = warm(session, {})
      return (await generateText({ model: wrapLanguageModel({ model: made, middleware }), messages })).responseMessages
    }
  const ways = {
    warmClient: async ({ client, session }, model, messages) => [
      (await warmClient(client, session, {}).chat.completions.create({ model, messages })).choices[0].message,
    ],
    "warmClient, streaming": async ({ client, session }, model, messages) => [
      {
        role: "assistant",
        content: await warmClient(client, session, {}).chat.completions.stream({ model, messages }).finalContent(),
      },
    ],
    "warmClient, Responses": async ({ client, session }, model, input) =>
      (await warmClient(client, session, {}).responses.create({ model, input })).output,
    async prepare({ client, session }, model, messages) {
      const call = await prepare(session, {}, { model, messages }, { server: "openrouter" })
      const response = await client.chat.completions.create(call.params)
      await call.settle(response)
      return [response.choices[0].message]
    },
    "OpenRouter's provider": viaSdk(createOpenRouter),
    "openai-compatible": viaSdk(createOpenAICompatible),
  }
  const cases = [
    ...Object.keys(ways).map((way) => [claude, way]),
    ...["warmClient", "prepare", "OpenRouter's provider"].map((way) => ["qwen/qwen3-max", way]),
  ]

  test.each(cases)("%s reads all of its last request through %s", async (model, way) => {
    const world = setup({ upstreams: 3 })
    const messages = []
    for (const question of ["Pears?", "Plums?", "Quince?", "Figs?"]) {
      world.state.row++
      messages.push(user(question))
      messages.push(...(await ways[way](world, model, messages)))
    }
    const usages = world.simulator.calls.map(({ usage }) => usage)
    expect(usages[0].written).toBeGreaterThan(3000)
    expect(usages.slice(1).map(({ read }) => read)).toEqual(
      usages.slice(0, -1).map(({ read, written }) => read + written),
    )
    expect(await world.session.audit()).toKeepCache()
    expect(world.simulator).toKeepCache()
  })

  test("toKeepCache fails for Claude without markers", async () => {
    const { client, simulator } = setup()
    const messages = [user("Tell me of pears. ".repeat(900))]
    for (const _ of [1, 2]) await client.chat.completions.create({ model: claude, messages })
    expect(() => expect(simulator).toKeepCache()).toThrow(/marker/)
  })

  test("the app's own key stays, and a server that is not known gets no field for one", async () => {
    const { session } = setup()
    const params = { model: claude, messages: [user("Hi")] }
    const own = await prepare(session, {}, { ...params, session_id: "mine" }, { server: "openrouter" })
    expect(own.params.session_id).toBe("mine")
    expect(Object.keys((await prepare(session, {}, params)).params)).toEqual(["model", "messages"])
    const local = await prepare(session, {}, params, { server: "compatible" })
    expect(JSON.stringify(local.params)).not.toContain("cache_control")
  })
})

test.each(["deepseek-v4-pro", claude])("a streamed reply of %s is collected with its reasoning", async (model) => {
  const { client, simulator } = setup()
  const reader = openai.streamReader()
  const request = { model, messages: [user("Hi")], reasoning_effort: "high", stream: true }
  for await (const chunk of await client.chat.completions.create(request)) reader.push(chunk)
  const { message } = simulator.calls[0].response.choices[0]
  expect(message.reasoning ?? message.reasoning_content).toBeTruthy()
  expect(reader.response.choices[0].message).toEqual(message)
})

test("a gateway's blocks of reasoning are put together from their pieces", () => {
  const reader = openai.streamReader()
  const pieces = [{ thinking: "One, " }, { thinking: "two." }, { thinking: "", signature: "a" }, { thinking: "Three." }]
  for (const piece of pieces)
    reader.push({ choices: [{ delta: { thinking_blocks: [{ type: "thinking", ...piece }] } }] })
  expect(reader.response.choices[0].message.thinking_blocks).toEqual([
    { type: "thinking", thinking: "One, two.", signature: "a" },
    { type: "thinking", thinking: "Three." },
  ])
})

test("a conversation goes on when the app stops sending reasoning back", async () => {
  const { client, session, state, simulator } = setup()
  const send = async (messages) =>
    (await warmClient(client, session, {}).chat.completions.create({ model: "deepseek-v4-pro", messages })).choices[0]
      .message
  const messages = []
  for (const question of ["Pears?", "Plums?"]) {
    state.row++
    messages.push(user(question))
    messages.push(await send(messages))
  }
  await send([...messages.map(({ reasoning_content, ...message }) => message), user("Figs?")])
  const [, second, third] = simulator.calls.map(({ request }) => request.messages)
  expect(third.slice(0, second.length).map(({ content }) => content)).toEqual(second.map(({ content }) => content))
})

test("OpenAI's items for tools and settings are neither a system prompt nor a reply", async () => {
  const { session, state } = setup()
  const tools = { type: "additional_tools", role: "developer", tools: [{ type: "function", name: "saw" }] }
  const update = { type: "configuration_update", reasoning: { effort: "low" } }
  const input = [tools, user("Pears?"), update]
  const first = await prepare(session, {}, { model: "gpt-6.2-sol", input })
  expect(first.params.input.slice(-3)).toEqual(input)
  state.row++
  const next = [...input, { role: "assistant", content: "Soon." }, update, user("Plums?")]
  const second = await prepare(session, {}, { model: "gpt-6.2-sol", input: next })
  expect(second.params.input.slice(0, first.params.input.length)).toEqual(first.params.input)
  expect(second.notes).toEqual(["row"])
})

test("the app's marker on a tool never moves to a deferred MCP toolset", async () => {
  const toolset = { type: "mcp_toolset", mcp_server_name: "zoo", default_config: { defer_loading: true } }
  const tools = [toolset, { name: "axe", input_schema: {}, cache_control: { type: "ephemeral" } }]
  const request = { model: "claude-opus-5-5", max_tokens: 9, tools, messages: [user("Hi")] }
  const { params } = await prepareAnthropic(setup().session, {}, request)
  expect(params.tools).toEqual(tools.toReversed())
})

test("the AI SDK sends the same tool input whatever the order of its keys", async () => {
  const { session, simulator } = setup()
  const made = createOpenAICompatible({ name: "local", baseURL, fetch: simulator.fetch })("qwen3.6-27b")
  const call = { toolCallId: "1", toolName: "saw" }
  for (const input of [
    { tree: { row: 1, kind: "pear" }, at: 2 },
    { at: 2, tree: { kind: "pear", row: 1 } },
  ]) {
    const messages = [
      user("Prune."),
      { role: "assistant", content: [{ type: "tool-call", ...call, input }] },
      { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "Done." } }] },
    ]
    await generateText({ model: wrapLanguageModel({ model: made, middleware: warm(session, {}) }), messages })
  }
  expect(simulator.calls[1].request).toEqual(simulator.calls[0].request)
})

describe("the plainest form", () => {
  const sdk = (provider, modelId) => ({
    model: { provider, modelId, specificationVersion: "v4" },
    params: { prompt: [user([{ type: "text", text: "Hi" }])], tools: [{ type: "function", name: "saw" }] },
  })
  test.each([
    [anthropic, { model: "claude-opus-5-5", messages: [user("Hi")] }],
    [openai, { model: "gpt-6.2-sol", input: "Hi" }],
    [openai, { model: claude, messages: [user("Hi")] }, baseURL],
    [openai, { model: claude, messages: [user("Hi")] }, "http://127.0.0.1:1"],
    [aiSdk, sdk("anthropic.messages", "claude-opus-5-5")],
    [aiSdk, sdk("amazon-bedrock", "us.anthropic.claude-opus-5-5-v1:0")],
    [aiSdk, sdk("openai.responses", "gpt-6.2-sol")],
    [aiSdk, sdk("openrouter", claude)],
    [aiSdk, sdk("gateway", claude)],
  ])("has nothing of warmline's but the sections (%#)", (provider, request, url = undefined) => {
    const parsed = provider.parseRequest(request, { isPlain: true, ttl: "1h", url })
    expect(parsed).toMatchObject({ slots: 0, accepts: { systemMessages: false } })
    const cacheKeys = { session: "the-key", registry: "the-key" }
    const planned = { ...parsed, system: [{ text: "Prune." }], automatic: undefined, cacheKeys }
    const sent = JSON.stringify([parsed.write(planned), parsed.headers?.(planned)])
    expect(sent).toContain("Prune.")
    expect(sent).not.toMatch(/the-key|cache|beta|eager|developer/i)
  })
})
