import { describe, expect, it } from "vitest"
import { assistant, note, simulated, text, user } from "./simulated.ts"

const cache_control = { type: "ephemeral" }
const question = user(text("q"))
const tools = [
  { name: "read", description: "reads 1000" },
  { name: "write" },
  { name: "late", description: "waits 50", defer_loading: true },
]
const add = (name) => ({ type: "tool_addition", tool: { type: "tool_reference", name } })
const remove = (name) => ({ ...add(name), type: "tool_removal" })
const define = (definition) => ({ type: "tool_addition", tool: { type: "tool_definition", definition } })
const byReference = "mid-conversation-tool-changes-2026-07-01"
const inline = "inline-tools-2026-09-15"
const toolset = { type: "mcp_toolset", mcp_server_name: "wiki" }
const thinking = { type: "adaptive" }

describe.each(["server_tool_use", "mcp_tool_use"])("while a %s awaits its result", (type) => {
  const waiting = assistant(
    { type, id: "s", name: "web_search", input: {} },
    { type: "tool_use", id: "t", name: "read", input: {} },
  )
  const result = { type: "tool_result", tool_use_id: "t", content: "ok" }
  const send = (...rest) =>
    simulated().send({
      tools: [{ type: "web_search_20250305", name: "web_search" }],
      messages: [question, waiting, ...rest],
    })

  it("takes tool results alone, and anything once the result has come", () => {
    expect(() => send(user(result))).not.toThrow()
    expect(() => send(user(result, text("n")))).toThrow(/s awaits its result/)
    expect(() => send(user(result), note("n"))).toThrow(/s awaits its result/)
    const done = assistant({ type: "mcp_tool_result", tool_use_id: "s", content: [] })
    expect(() => send(user(result), done, question, note("n"))).not.toThrow()
  })
})

it.each([
  [{ messages: [question, assistant({ type: "server_tool_use", id: "s", name: "web_search" })] }, /must stay declared/],
  [{ tools: [...tools, { ...toolset, default_config: { defer_loading: true }, cache_control }] }, /deferred tool/],
  [{ messages: [question, note([add("late")])] }, /anthropic-beta mid-conversation-tool-changes/],
  [{ messages: [question, note([add("ghost")])], betas: [byReference] }, /no tool named ghost/],
  [{ messages: [question, note([remove("ghost")])], betas: [byReference] }, /no tool named ghost/],
  [{ messages: [question, note([define({ name: "new" })])], betas: [byReference] }, /anthropic-beta inline-tools/],
  [{ messages: [question, note([define(toolset)])], betas: [inline, "mcp-client-2025-11-20"] }, /mcp-client-2026/],
  [{ messages: [question, note([define({ name: "new" })])], betas: [inline], model: "claude-opus-4-8" }, /takes no/],
  [{ messages: [question, note([add("late")])], betas: [byReference], model: "claude-sonnet-5" }, /not supported/],
  [{ messages: [user(add("late"))], betas: [byReference] }, /belongs in a system message/],
])("refuses bad use of tools %#: $1", (fields, message) => {
  expect(() => simulated().send({ tools, ...fields })).toThrow(message)
})

it("follows tool changes, which keep the cache and bound thinking", () => {
  const { send, simulator } = simulated()
  const messages = []
  for (const changes of [
    [],
    [remove("write"), add("late")],
    [define({ name: "new" })],
    [remove("new"), add("write")],
  ]) {
    messages.push(user(text("q 100")), ...(changes.length > 0 ? [note(changes)] : []))
    messages.push(assistant(...send({ tools, messages, thinking, cache_control, betas: [inline] }).content))
  }
  expect(simulator.calls.map(({ offeredTools, usage }) => [offeredTools.join(), usage.read])).toEqual([
    ["read,write", 0],
    ["read,late", 1100],
    ["read,late,new", 1250],
    ["read,late,write", 1350],
  ])
})

it("offers toolsets and what a search found, and nothing when tool_choice is none", () => {
  const { send, simulator } = simulated()
  const found = { type: "tool_result", tool_use_id: "t", content: [{ type: "tool_reference", tool_name: "late" }] }
  const messages = [question, assistant({ type: "tool_use", id: "t", name: "read", input: {} }), user(found)]
  send({ tools: [...tools, { ...toolset, cache_control }], messages })
  send({ tools, tool_choice: { type: "none" } })
  expect(simulator.calls.map((call) => call.offeredTools)).toEqual([["read", "write", "wiki", "late"], []])
})

it("lets a conversation go on during a compaction, as long as its later turns stay as they were", () => {
  const { send, simulator } = simulated()
  const ask = (messages, more = {}) =>
    send({ tools, thinking, betas: [byReference, "compact-2026-09-04"], messages, ...more })
  const sent = [question, note([remove("write")])]
  sent.push(assistant(...ask(sent).content))
  const summary = assistant(...ask(sent, { compaction: { type: "summarize" } }).content)
  const later = [user(text("next")), note("It is noon.")]
  later.push(assistant(...ask([...sent, ...later]).content), question)

  ask([summary, ...later])
  expect(simulator.calls.at(-1).offeredTools).toEqual(["read"])
  expect(() => ask([summary, ...later.toSpliced(1, 1), note("It is noon.")])).toThrow(/different conversation/)
  expect(() => ask([summary, question, ...later])).toThrow(/different conversation/)
})

describe("other vendors' thinking", () => {
  const script = { reply: () => [{ type: "tool_use", name: "read" }] }
  function loop(model) {
    const { send, simulator } = simulated(script)
    const { content } = send({ model, system: "rules 2000" })
    const result = user({ type: "tool_result", tool_use_id: content.at(-1).id, content: "ok" })
    const next = (blocks, more = {}) =>
      send({ model, system: "rules 2000", messages: [user(text("hi")), assistant(...blocks), result], ...more })
    return { content, next, simulator }
  }

  it.each(["deepseek-v4-flash", "kimi-k3", "k3"])("must go back to %s, but is bound to no prefix", (model) => {
    const { content, next } = loop(model)
    expect(next(content).usage).toMatchObject({ cache_read_input_tokens: 2000, cache_creation_input_tokens: 0 })
    expect(() => next(content, { system: "new rules" })).not.toThrow()
    expect(() => next(content.slice(1))).toThrow(/must be passed back/)
    expect(() => next(content.slice(1), { thinking: { type: "disabled" } })).not.toThrow()
  })

  it.each(["claude-opus-5-6", "claude-fable-5", "claude-haiku-4-5"])("is refused by %s, as unsigned is", (model) => {
    const { content, next } = loop("kimi-k3")
    for (const signature of [content[0].signature, "", undefined]) {
      expect(() => next([{ ...content[0], signature }, content[1]], { model })).toThrow(/Invalid `signature`.*block$/)
    }
  })
})
