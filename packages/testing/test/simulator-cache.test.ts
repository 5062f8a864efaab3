import { describe, expect, it } from "vitest"
import { assistant, minute, note, simulated, text, user } from "./simulated.ts"

const system = [text("rules 1000", "5m")]
const tool = (name, more = {}) => ({ name, description: "tool 600", input_schema: { type: "object" }, ...more })
const cache_control = { type: "ephemeral" }
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at))

describe("the Anthropic cache", () => {
  it("caches nothing without a marker, or below the minimum of the whole prefix", () => {
    const { bill } = simulated()
    expect(bill({ system: "rules 1000" })).toMatchObject({ uncached: 1000, written: 0 })
    expect(bill({ system: [text("a 511", "5m")] })).toMatchObject({ uncached: 511, written: 0 })
    expect(bill({ system: [text("a 511"), text("b 1", "5m")] })).toMatchObject({ uncached: 0, written: 512 })
  })

  it("writes only at markers, for one model", () => {
    const { bill } = simulated()
    bill({ system: [text("a 1000"), text("b 10", "5m")] })
    expect(bill({ system: [text("a 1000"), text("c 10", "5m")] }).read).toBe(0)
    expect(bill({ system: [text("a 1000"), text("b 10", "5m")], model: "claude-opus-5" }).read).toBe(0)
  })

  it.each([
    [19, 1000],
    [20, 0],
  ])("finds a write %i positions back: reads %i", (distance, read) => {
    const { bill } = simulated()
    bill({ system })
    const messages = [user(...many(distance, (at) => text(`part-${at}`)))]
    expect(bill({ system: "rules 1000", messages, cache_control }).read).toBe(read)
  })

  it("counts adjacent tool calls, and adjacent results, as one position", () => {
    const { bill } = simulated()
    const first = user(text("task 1000"))
    bill({ messages: [first], cache_control })
    const calls = many(30, (at) => ({ type: "tool_use", id: `t${at}`, name: "x", input: {} }))
    const results = calls.map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "ok" }))
    expect(bill({ messages: [first, assistant(...calls), user(...results)], cache_control }).read).toBe(1000)
  })

  it("renews an entry on each use, and expires it unless expiry is off", () => {
    for (const expiry of [true, false]) {
      const { bill, clock } = simulated({ expiry })
      const reads = [0, 4, 8, 14].map((at) => {
        clock.time = at * minute
        return bill({ system }).read
      })
      expect(reads).toEqual([0, 1000, 1000, expiry ? 0 : 1000])
    }
  })

  it("bills each lifetime apart, and totals the calls", () => {
    const { bill, simulator, clock } = simulated()
    const request = { system: [text("a 1000", "1h")], messages: [user(text("b 200", "5m"), text("c 30"))] }
    expect(bill(request)).toEqual({ uncached: 30, written: 1200, writtenLong: 1000, read: 0, output: 0 })
    expect(simulator.calls[0].costUsd).toBeCloseTo(((2000 + 250 + 30) * 4) / 1e6, 10)
    clock.time = 30 * minute
    expect(bill(request)).toMatchObject({ written: 200, writtenLong: 0, read: 1000 })
    expect(simulator.totals).toMatchObject({ calls: 2, errors: 0, usage: { written: 1400, read: 1000 } })
  })

  it("discards a 5m hit under a 1h marker that misses, and renews one that it reads for 5m only", () => {
    const { bill, clock } = simulated()
    bill({ system })
    const long = { system: [text("rules 1000", "1h")] }
    expect(bill({ ...long, messages: [user(text("b 5", "1h"))] })).toMatchObject({ read: 0, writtenLong: 1005 })

    bill({ system: [text("other 1000", "5m")] })
    expect(bill({ system: [text("other 1000", "1h")] }).read).toBe(1000)
    clock.time = 6 * minute
    expect(bill({ system: [text("other 1000", "1h")] }).read).toBe(0)
  })

  it("makes parallel cold requests each pay for a write", async () => {
    const { client, body, simulator } = simulated({ latency: 50, sleep: () => begun.promise })
    const begun = Promise.withResolvers()
    const pair = [1, 2].map(() => client.messages.create(body({ system })))
    await expect.poll(() => simulator.calls.length).toBe(2)
    begun.resolve()
    await Promise.all(pair)
    await client.messages.create(body({ system }))
    expect(simulator.calls.map((call) => call.usage.read)).toEqual([0, 0, 1000])
  })

  it("ignores how a block is spelled, but not the key order of a tool's input", () => {
    const { bill } = simulated()
    const turn = (call, content) => ({
      cache_control,
      messages: [user(text("a 1000")), assistant(call), user({ type: "tool_result", tool_use_id: "t", content })],
    })
    const input = { a: 1, b: 2 }
    bill(turn({ type: "tool_use", id: "t", name: "x", input }, "ok"))
    expect(bill(turn({ input, name: "x", id: "t", type: "tool_use" }, [text("ok")])).read).toBe(1000)
    expect(bill(turn({ type: "tool_use", id: "t", name: "x", input: { b: 2, a: 1 } }, "ok")).read).toBe(0)
  })

  it("notices a block that the caller edited in place", () => {
    const { bill } = simulated()
    const block = text("a 1000", "5m")
    bill({ system: [block] })
    block.text = "b 1000"
    expect(bill({ system: [block] }).read).toBe(0)
  })

  it.each([
    ["max_tokens", { max_tokens: 5, temperature: 1 }, 1610],
    ["the default effort", { output_config: { effort: "high" } }, 1610],
    ["a deferred tool", { tools: [tool("a", { cache_control }), tool("b", { defer_loading: true })] }, 1610],
    ["tool_choice", { tool_choice: { type: "any" } }, 1600],
    ["a beta", { betas: ["other"] }, 1600],
    ["an image", { messages: [user(text("q 10", "5m"), { type: "image", source: {} })] }, 1600],
    ["speed", { speed: "fast" }, 600],
    ["web search", { tools: [tool("a", { cache_control }), { type: "web_search_20250305", name: "web_search" }] }, 600],
    ["thinking", { thinking: { type: "adaptive" } }, 0],
    ["a tool", { tools: [tool("b", { cache_control })] }, 0],
  ])("after a change of %s", (_, change, read) => {
    const { bill } = simulated()
    const request = { tools: [tool("a", { cache_control })], system, messages: [user(text("q 10", "5m"))] }
    bill(request)
    expect(bill({ ...request, ...change }).read).toBe(read)
  })

  it("bills a turn-scoped message only until the next user message, and never marks it", () => {
    const { bill } = simulated()
    const fields = { cache_control, betas: ["mid-conversation-system-clear-at-2026-08-21"] }
    const messages = [user(text("q 1000")), note("now 50", { clear_at: "next_user_message" })]
    expect(bill({ ...fields, messages })).toMatchObject({ written: 1000, uncached: 50 })
    messages.push(assistant(text("a 5")), user(text("q 5")))
    expect(bill({ ...fields, messages })).toMatchObject({ read: 1000, written: 10, uncached: 0 })
  })

  it("clears old tool results when asked, which breaks the cache there", () => {
    const { send } = simulated({ tokens: (block) => (block.type === "tool_result" ? 1000 : 0) })
    const edit = {
      type: "clear_tool_uses_20250919",
      trigger: { type: "input_tokens", value: 2500 },
      keep: { value: 1 },
    }
    const messages = [user(text("task"))]
    const replies = many(3, (id) => {
      messages.push(assistant({ type: "tool_use", id, name: "x" }), user({ type: "tool_result", tool_use_id: id }))
      return send({ messages, cache_control, context_management: { edits: [edit] } })
    })
    expect(replies.slice(1)).toMatchObject([
      { usage: { cache_read_input_tokens: 1000 }, context_management: { applied_edits: [] } },
      {
        usage: { cache_read_input_tokens: 0, cache_creation_input_tokens: 1000 },
        context_management: { applied_edits: [{ cleared_tool_uses: 2, cleared_input_tokens: 2000 }] },
      },
    ])
  })

  it("pre-warms with max_tokens 0", () => {
    const { send, bill } = simulated()
    expect(send({ system, max_tokens: 0 })).toMatchObject({ content: [], stop_reason: "max_tokens" })
    expect(bill({ system }).read).toBe(1000)
  })

  it("names the part that changed in diagnostics", () => {
    const { send } = simulated()
    const { id } = send({ system, diagnostics: { previous_message_id: null } })
    const reason = (fields, previous_message_id = id) =>
      send({ system, ...fields, diagnostics: { previous_message_id } }).diagnostics?.cache_miss_reason.type
    expect(reason({})).toBeUndefined()
    expect(reason({ model: "claude-opus-5" })).toBe("model_changed")
    expect(reason({ tools: [tool("a")] })).toBe("tools_changed")
    expect(reason({ system: "other" })).toBe("system_changed")
    expect(reason({ messages: [user(text("other"))] })).toBe("messages_changed")
    expect(reason({ tool_choice: { type: "none" } })).toBe("unavailable")
    expect(reason({}, "msg_0")).toBe("previous_message_not_found")
  })

  it("keeps live entries while it sweeps out old ones, and bounds its log", () => {
    const { bill, clock, simulator } = simulated({ log: 2 })
    for (let at = 0; at < 3000; at++) {
      clock.time += 1000
      bill({ system: [text(`${at} 1000`, "5m")] })
      expect(bill({ system }).read).toBe(at === 0 ? 0 : 1000)
    }
    expect([simulator.calls.length, simulator.totals.calls]).toEqual([2, 6000])
  })
})
