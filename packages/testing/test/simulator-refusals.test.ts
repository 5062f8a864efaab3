import { describe, expect, it } from "vitest"
import { assistant, note, simulated, text, user } from "./simulated.ts"

const cache_control = { type: "ephemeral" }
const marked = (count) => Array.from({ length: count }, (_, at) => text(`part-${at}`, "5m"))
const question = user(text("q"))
const call = assistant({ type: "tool_use", id: "t", name: "x", input: {} })
const result = { type: "tool_result", tool_use_id: "t", content: "ok" }
const scoped = { clear_at: "next_user_message" }
const betas = ["mid-conversation-system-clear-at-2026-08-21"]

it.each([
  [{ system: marked(5) }, /maximum of 4/],
  [{ system: marked(4), cache_control }, /maximum of 4/],
  [{ system: [text("a", "5m"), text("b", "1h")] }, /must not come after/],
  [{ system: [text("a", "2h")] }, /cache_control: expected/],
  [{ messages: [user(text("a", "1h"))], cache_control }, /another ttl/],
  [{ messages: [question, assistant({ type: "thinking", thinking: "", cache_control })] }, /cannot be set/],
  [{ tools: [{ name: "a" }, { name: "b", defer_loading: true, cache_control }] }, /deferred tool/],
  [{ tools: [{ name: "b", defer_loading: true }] }, /must not be deferred/],
  [{ system: [text(" \n")] }, /non-whitespace/],
  [{ messages: [user(text(""))] }, /non-whitespace/],
  [{ system: "cut \ud83d" }, /not valid JSON/],
  [{ metadata: { user_id: "\udc00" } }, /not valid JSON/],
  [{ metadata: JSON.parse("[".repeat(300) + "]".repeat(300)) }, /nested/],
  [{ messages: [] }, /at least one/],
  [{ messages: [{ role: "user", content: [null] }] }, /messages/],
  [{ messages: [question, call, user({ ...result, content: [null] })] }, /messages/],
  [{ max_tokens: undefined }, /max_tokens/],
  [{ messages: [note("n"), question] }, /must follow a user message/],
  [{ messages: [question, assistant(text("a")), note("n")] }, /must follow a user message/],
  [{ messages: [question, note("n"), question] }, /must be last/],
  [{ messages: [question, note("n")], model: "claude-sonnet-5" }, /not supported/],
  [{ messages: [question, note("n", scoped)] }, /anthropic-beta/],
  [{ messages: [question, note([text("n", "5m")], scoped)], betas }, /turn-scoped/],
  [{ messages: [question, call, question] }, /without tool_result/],
  [{ messages: [question, call, user(text("n"), result)] }, /without tool_result/],
  [{ messages: [user(result)] }, /no tool_use/],
  [{ max_tokens: 0, stream: true }, /stream/],
  [{ max_tokens: 0, thinking: { type: "enabled", budget_tokens: 1024 } }, /thinking/],
  [{ max_tokens: 0, output_config: { format: { type: "json_schema" } } }, /format/],
  [{ max_tokens: 0, tool_choice: { type: "any" } }, /tool_choice/],
  [{ compaction: { type: "summarize" }, context_management: {}, betas: ["compact-2026-09-04"] }, /combined/],
])("refuses bad request %#: $1", async (fields, message) => {
  const { client, body, simulator } = simulated()
  await expect(client.beta.messages.create(body(fields))).rejects.toMatchObject({ status: 400 })
  expect(simulator.calls).toMatchObject([{ error: expect.stringMatching(message), costUsd: 0 }])
})

it("accepts system messages after tool results, alone or in a group", () => {
  const messages = [
    question,
    call,
    user(result, text("n")),
    note("a"),
    note("b"),
    assistant(text("a")),
    question,
    note("c"),
  ]
  expect(simulated().send({ messages }).stop_reason).toBe("end_turn")
})

it("answers bad JSON with 400 and another path with 404", async () => {
  const { fetch } = simulated().simulator
  expect((await fetch("http://simulator.invalid/v1/messages", { method: "POST", body: "{" })).status).toBe(400)
  expect((await fetch("http://simulator.invalid/v1/models")).status).toBe(404)
})

describe("thinking", () => {
  function conversation(more = {}) {
    const { send, simulator } = simulated()
    const tools = [{ name: "x", input_schema: { type: "object", properties: {} } }]
    const fields = { system: "rules", tools, thinking: { type: "adaptive" }, ...more }
    const messages = [question]
    for (let turn = 0; turn < 3; turn++) messages.push(assistant(...send({ ...fields, messages }).content), question)
    const without = (...turns) =>
      messages.map((message, at) => (turns.includes((at - 1) / 2) ? assistant(message.content[1]) : message))
    return { messages, without, simulator, next: (change) => send({ ...fields, messages, ...change }) }
  }
  const bound = /bound to a different conversation/

  it("is bound to system, tools and earlier messages", () => {
    const { next, messages } = conversation()
    expect(() => next({ system: "new rules" })).toThrow(bound)
    expect(() => next({ tools: [] })).toThrow(bound)
    expect(() => next({ messages: messages.with(2, user(text("edited"))) })).toThrow(/messages.3.content.0/)
    expect(() => next({ messages: messages.toSpliced(1, 0, note("late")) })).toThrow(bound)
  })

  it("is not bound to key order or markers, nor on a model that does not check", () => {
    const tools = [{ input_schema: { properties: {}, type: "object" }, name: "x" }]
    expect(() => conversation().next({ tools, system: [text("rules", "1h")] })).not.toThrow()
    expect(() => conversation({ model: "claude-opus-4-8" }).next({ system: "new rules" })).not.toThrow()
  })

  it("may be left out from either end, but not from the middle", () => {
    const { next, without } = conversation()
    for (const turns of [[0], [2], [0, 2], [0, 1, 2]]) expect(() => next({ messages: without(...turns) })).not.toThrow()
    expect(() => next({ messages: without(1) })).toThrow(bound)
  })

  it("stays valid when the server clears some of it", () => {
    const reply = conversation().next({ context_management: { edits: [{ type: "clear_thinking_20251015" }] } })
    expect(reply.context_management.applied_edits).toMatchObject([{ cleared_thinking_turns: 2 }])
  })

  it("gets a new signature in each reply", () => {
    const { next } = conversation()
    expect(next().content[0].signature).not.toBe(next().content[0].signature)
  })

  it("is dropped from the first stale block on, when the request asks for that", () => {
    const { next, messages } = conversation()
    const reply = next({
      messages: messages.with(2, user(text("edited"))),
      thinking: { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } },
      betas: ["thinking-binding-controls-2026-08-01"],
    })
    expect(reply.input_transformations.map(({ path }) => path)).toEqual([
      "messages.3.content.0",
      "messages.5.content.0",
    ])
  })

  it("is compared with system, but not with earlier messages, after a threshold compaction", () => {
    const { next, messages, simulator } = conversation({ system: "rules 600" })
    const edits = [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 50_000 } }]
    const fields = { context_management: { edits }, betas: ["compact-2026-01-12"] }
    const long = [...messages, user(text("log 60000"))]
    const reply = next({ ...fields, messages: long })
    expect(reply.content.map((block) => block.type)).toEqual(["compaction", "thinking", "text"])
    expect(reply.usage).toMatchObject({
      input_tokens: 600,
      iterations: [{ input_tokens: 60_600 }, { type: "message" }],
    })
    expect(simulator.calls.at(-1).usage.uncached).toBe(61_200)

    const after = [...long.with(0, user(text("edited"))), assistant(...reply.content), question]
    expect(next({ ...fields, messages: after }).usage.input_tokens).toBe(600)
    expect(() => next({ ...fields, messages: after, system: "new rules" })).toThrow(bound)
  })

  it("stays valid in the turns kept after a summary made on demand", () => {
    const { next, messages } = conversation()
    const betas = ["compact-2026-09-04"]
    const reply = next({ messages: messages.slice(0, 3), compaction: { type: "summarize" }, betas })
    expect(reply).toMatchObject({ stop_reason: "compaction", content: [{ type: "compaction" }] })
    const summary = assistant(...reply.content)
    expect(() => next({ messages: [summary, ...messages.slice(3)], betas })).not.toThrow()
    expect(() => next({ messages: [summary, ...messages.slice(5)], betas })).toThrow(bound)
    expect(() => next({ messages: [question, summary], betas })).toThrow(/must be first/)
  })
})
