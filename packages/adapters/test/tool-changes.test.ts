import { createAnthropic } from "@ai-sdk/anthropic"
import Anthropic from "@anthropic-ai/sdk"
import { generateText, jsonSchema, stepCountIs, wrapLanguageModel } from "ai"
import * as fc from "fast-check"
import { describe, expect, test } from "vitest"
import { createRegistry, memoryStore } from "warmline"
import * as aiSdk from "warmline/ai-sdk"
import { prepare, warmClient } from "warmline/anthropic"
import * as openai from "warmline/openai"
import { createSimulator } from "warmline/testing"
import { drivers } from "./support/drivers.ts"
import { createWorld } from "./support/world.ts"

const thought = { type: "thinking", thinking: "Hm." }
const betas = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"]

// "any": every change keeps the cache. "known": only one among the tools of the list that was sent. "none": none does.
const routes = [
  ["the Anthropic SDK", "claude-opus-5-5", "any"],
  ["the Anthropic SDK", "claude-fable-5", "known"],
  ["the Anthropic SDK", "claude-sonnet-4-6", "none"],
  ["warmFetch with Anthropic", "claude-opus-5-5", "any"],
  ["the AI SDK with Anthropic", "claude-opus-5-5", "any"],
  ["OpenAI Responses", "gpt-6-luna", "any"],
  ["OpenAI Responses", "gpt-5.6-sol", "any"],
  ["OpenAI Chat Completions", "gpt-5.6-sol", "known"],
  ["the AI SDK with OpenAI Responses", "gpt-5.6-sol", "known"],
  ["a compatible server's Chat Completions", "qwen3:8b", "none"],
]

const step = fc.record({
  tools: fc.option(fc.shuffledSubarray(["b", "c", "d"]), { freq: 2 }),
  change: fc.constantFrom(null, null, "git", "docs"),
  callsTool: fc.boolean(),
  regenerates: fc.constantFrom(false, false, false, true),
  via: fc.constantFrom("prepare", "create", "stream"),
  worker: fc.nat(1),
})

test.each(routes)(
  "through %s on %s, the model has the app's tools, and changes keep the cache: %s",
  async (name, model, keeps) => {
    const driver = drivers[name]
    const conversations = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const world = createWorld()
      let script = []
      const simulator = createSimulator({ now: () => world.clock.now, strict: driver.strict, reply: () => script })
      let [turns, tools, listed] = [[], ["a", "b"], undefined]
      let next = { role: "user", content: "Begin." }
      for (const { via, worker, ...step } of steps) {
        if (step.change) await world.change(step.change)
        if (step.tools) tools = ["a", ...step.tools]
        script = [
          thought,
          step.callsTool ? { type: "tool_use", name: "a", input: {} } : { type: "text", text: "Done." },
        ]
        const isRepeat = step.regenerates && turns.length > 2 && keeps === "any"
        turns = isRepeat ? turns.slice(0, -1) : [...turns, next]
        let receipt = null
        const reply = await driver.send({
          ...{ fetch: simulator.fetch, session: world.serve(worker), ctx: world.ctx, model, tools, turns, via },
          onReceipt: (given) => (receipt = given),
        })
        const [call, before] = [simulator.calls.at(-1), simulator.calls.at(-2)]
        expect(call.offeredTools.toSorted()).toEqual(tools.toSorted())
        expect(call.betas.toSorted()).toEqual(simulator.calls[0].betas.toSorted())
        const isKnown = tools.every((tool) => listed?.includes(tool))
        if (!before) listed = tools
        else if (keeps === "any" || (isKnown && (keeps === "known" || tools.length === listed.length))) {
          expect(call.request.tools).toEqual(before.request.tools)
          expect(receipt.rewriteCause).toBeUndefined()
          if (keeps === "any") expect(receipt.omitted.thinking).toBe(0)
          // Qwen's own template drops a loop's reasoning at the next question.
          if (!isRepeat && !driver.strict)
            expect(call.usage.read).toBeGreaterThanOrEqual(before.usage.read + before.usage.written)
        } else {
          expect(receipt).toMatchObject({ toolChange: "new-list", rewriteCause: "tools" })
          listed = tools
        }
        turns = [...turns, reply]
        next = step.callsTool ? driver.results(reply) : { role: "user", content: `Question ${turns.length}` }
      }
      expect(simulator.calls.filter(({ status }) => status !== 200)).toEqual([])
      expect(world.errors).toEqual([])
    })
    await fc.assert(conversations, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 15) })
  },
  120_000,
)

const schema = { type: "object", properties: {} }
const tool = (name, rest) => ({ name, description: name, input_schema: schema, ...rest })
const [read, edit, run] = [tool("read"), tool("edit"), tool("run")]

function createChat({ reply = [thought, { type: "text", text: "Done." }] } = {}) {
  const clock = { now: 0 }
  const store = memoryStore()
  const simulator = createSimulator({ now: () => clock.now, reply: () => reply })
  const registry = createRegistry({ name: "tools", store, now: () => clock.now })
  registry.register({ name: "identity", text: "You are careful. ".repeat(800) })
  const session = registry.session("s")
  const chat = { clock, simulator, session, messages: [] }
  chat.say = async (tools, rest = { betas: [] }) => {
    chat.messages.push({ role: "user", content: `Question ${chat.messages.length}` })
    const params = { model: "claude-opus-5-5", max_tokens: 99, messages: chat.messages, tools, ...rest }
    const call = await prepare(session, {}, params)
    const response = simulator.send(call.params)
    chat.messages.push({ role: "assistant", content: response.content })
    return { ...(await call.settle(response)), params: call.params, offered: simulator.calls.at(-1).offeredTools }
  }
  return chat
}

describe("on Anthropic", () => {
  test("a new definition is appended, and the audit finds no break", async () => {
    const { say, session } = createChat()
    await say([read, edit])
    const reworded = tool("edit", { description: "Edits a file." })
    const { params, toolChange } = await say([reworded, run])
    expect([toolChange, params.tools, params.betas]).toEqual(["appended", [edit, read], betas])
    expect(params.messages.at(-1).content).toMatchObject([
      { type: "tool_removal", tool: { type: "tool_reference", name: "read" } },
      { type: "tool_addition", tool: { type: "tool_definition", definition: reworded } },
      { type: "tool_addition", tool: { type: "tool_definition", definition: run } },
    ])
    expect(await say([run, reworded])).toMatchObject({ toolChange: undefined, omitted: { thinking: 0 } })
    expect(await say(undefined)).toMatchObject({ toolChange: "appended", offered: [] })
    expect((await session.audit()).breaks).toEqual([])
  })

  test("many tools at once leave the earlier entry within a marker's reach", async () => {
    const { say } = createChat()
    const { usage } = await say([read])
    const many = Array.from({ length: 40 }, (_, index) => tool(`mcp_${index}`))
    expect((await say([read, ...many])).usage.read).toBe(usage.written)
  })

  test("the app's marker stays on the last tool", async () => {
    const { say } = createChat()
    const marked = (tool) => ({ ...tool, cache_control: { type: "ephemeral" } })
    await say([marked(read)])
    const { params } = await say([read, marked(run)])
    expect(params.tools).toEqual([marked(read)])
    expect(params.messages.at(-1).content[0].tool.definition).toEqual(run)
  })

  test.each([
    ["a server tool comes", [read, { type: "web_search_20250305", name: "web_search" }], {}],
    ["a declared tool becomes deferred", [read, tool("edit", { defer_loading: true })], {}],
    ["a tool that the first list lacks is forced", [read, run], { tool_choice: { type: "tool", name: "run" } }],
    ["the model takes no changes", [read, run], { model: "claude-sonnet-4-6" }],
    ["a summary is asked for", [read, run], { compaction: { type: "summarize" }, betas: ["compact-2026-09-04"] }],
  ])("the app's list is sent when %s", async (_, tools, rest) => {
    const { say } = createChat()
    await say([read, edit])
    await say([read, run])
    const { params, toolChange, rewriteCause } = await say(tools, { betas: [], ...rest })
    expect([params.tools, toolChange, rewriteCause]).toEqual([tools, "new-list", rest.model ? undefined : "tools"])
    expect(JSON.stringify(params.messages)).not.toMatch(/tool_addition|tool_removal/)
  })

  test("the app's own changes are left alone", async () => {
    const { say, messages, session } = createChat()
    await say([read, edit])
    const own = { role: "system", content: [{ type: "tool_removal", tool: { type: "tool_reference", name: "edit" } }] }
    const history = [...messages, { role: "user", content: "Go on." }, own]
    const params = { model: "claude-opus-5-5", messages: history, tools: [edit, read, run], betas: [] }
    const call = await prepare(session, {}, params)
    expect([call.params.tools, call.params.messages.length]).toEqual([params.tools, history.length])
  })

  test("a cold cache takes the app's list, unless that would lose thinking", async () => {
    for (const [reply, sent] of [
      ["Done.", [read, run]],
      [undefined, [read]],
    ]) {
      const { say, clock } = createChat({ reply })
      await say([read])
      await say([read, run])
      clock.now += 2 * 3_600_000
      expect(await say([read, run])).toMatchObject({ params: { tools: sent }, rewriteCause: undefined })
    }
  })

  test("definitions that keep changing do not pile up", async () => {
    const { say } = createChat({ reply: "Done." })
    for (let turn = 0; turn < 12; turn++) {
      const { params } = await say([tool("read", { description: `${turn} ${"words ".repeat(500)}` })])
      expect(JSON.stringify([params.tools, params.messages]).length).toBeLessThan(13_000)
    }
  })

  test("prepare adds no betas to parameters without any, and the conversation gains none later", async () => {
    const { say } = createChat()
    expect((await say([read], {})).params.betas).toBeUndefined()
    expect((await say([read])).params.betas).toEqual([])
    expect(await say([read, run])).toMatchObject({ params: { betas }, rewriteCause: "tools" })
    expect(await say([read])).toMatchObject({ toolChange: "appended" })
  })

  test("warmClient keeps the app's betas beside its own", async () => {
    const { simulator, session } = createChat()
    const defaultHeaders = { "anthropic-beta": "compact-2026-01-12" }
    const client = warmClient(new Anthropic({ apiKey: "key", fetch: simulator.fetch, defaultHeaders }), session, {})
    const messages = [{ role: "user", content: "Hello." }]
    await client.messages.create({ model: "claude-opus-5-5", max_tokens: 99, tools: [read], messages })
    expect(simulator.calls[0].betas).toEqual(["compact-2026-01-12", ...betas])
  })
})

test.each([
  ["the installed provider", undefined, "appended"],
  ["a provider too old to pass changes on", "ai-sdk/anthropic/4.0.19", "new-list"],
])("activeTools changes inside a loop, through %s", async (_, userAgent, expected) => {
  const { simulator, session } = createChat({ reply: [thought, { type: "tool_use", name: "read", input: {} }] })
  const model = createAnthropic({ apiKey: "key", fetch: simulator.fetch })("claude-opus-5-5")
  if (userAgent) model.config.headers = () => ({ "x-api-key": "key", "user-agent": userAgent })
  const active = [["read"], ["edit", "read"], ["read"]]
  const changes = []
  const middleware = aiSdk.warm(session, {}, { onReceipt: ({ toolChange }) => changes.push(toolChange) })
  const definition = { inputSchema: jsonSchema(schema), execute: () => "ok" }
  await generateText({
    ...{ model: wrapLanguageModel({ model, middleware }), prompt: "Begin.", stopWhen: stepCountIs(3) },
    tools: { read: definition, edit: definition },
    prepareStep: ({ stepNumber }) => ({ activeTools: active[stepNumber] }),
  })
  expect(simulator.calls.map(({ offeredTools }) => offeredTools.toSorted())).toEqual(active)
  expect(changes).toEqual([undefined, expected, expected])
})

test.each([
  [{}, "appended", undefined],
  [{ truncation: "auto" }, "restricted", { type: "allowed_tools", mode: "auto" }],
  [{ truncation: "auto", tool_choice: "required" }, "restricted", { type: "allowed_tools", mode: "required" }],
  [{ tool_choice: { type: "function", name: "read" } }, "new-list", { type: "function" }],
])("Responses with %j withdraws a tool as: %s", async (rest, toolChange, choice) => {
  const { session } = createChat()
  const send = (names, input) => {
    const tools = names.map((name) => ({ type: "function", name, parameters: schema }))
    return openai.prepare(session, {}, { model: "gpt-6-luna", tools, input, ...rest })
  }
  const question = { role: "user", content: "Begin." }
  await send(["read", "edit"], [question])
  const call = await send(["read"], [question, { role: "assistant", content: "Done." }, question])
  expect(call.toolChange).toBe(toolChange)
  expect(call.params.tool_choice).toEqual(choice && expect.objectContaining(choice))
})

test("on Responses, a change is told again after a compaction, and not before it", async () => {
  const { session } = createChat()
  const input = []
  const send = async (names, output) => {
    input.push({ role: "user", content: "Go on." })
    const tools = names.map((name) => ({ type: "function", name, parameters: schema }))
    const call = await openai.prepare(session, {}, { model: "gpt-5.6-sol", tools, input })
    await call.settle({ output, usage: { input_tokens: 9, output_tokens: 1 } })
    input.push(...output)
    return call.params.input.flatMap(({ type }) => (/compaction|tools/.test(type) ? [type] : []))
  }
  const thinking = (id) => ({ type: "reasoning", id })
  await send(["read"], [thinking("1")])
  const summary = [{ type: "compaction", encrypted_content: "x" }, thinking("2")]
  expect(await send(["read", "edit"], summary)).toEqual(["additional_tools"])
  expect(await send(["read", "edit"], [])).toEqual(["compaction", "additional_tools"])
})
