import { replyLine, usage } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { auditFiles } from "./audit-logs.ts"

const start = Date.UTC(2027, 0, 4)
const at = (second) => new Date(start + second * 1000).toISOString()
const summaries = ({ breaks }) => breaks.map(({ summary }) => summary)

async function audit(files, options) {
  const { report, problems } = await auditFiles(files, options)
  expect(problems).toEqual([])
  return report
}

describe("Claude Code", () => {
  const user = (content) => ({ type: "user", sessionId: "s", message: { role: "user", content } })
  const thinkingLog = (model) =>
    [
      replyLine("a", 0, usage(20_000, 0)),
      user([{ type: "tool_result" }]),
      replyLine("b", 5, usage(12_000, 10_000)),
      user("Go on"),
      replyLine("c", 9, usage(12_000, 10_000)),
      user("And again"),
      replyLine("d", 15, usage(12_000, 10_000)),
      { ...user("Think harder"), thinkingMetadata: { level: "high" } },
      replyLine("e", 19, usage(12_000, 10_000)),
    ].map(({ message, ...line }) => ({
      ...line,
      message: { ...message, model, ...(message.id === "a" && { content: [{ type: "thinking" }] }) },
    }))

  test.each([
    ["claude-sonnet-4-5", "thinking was dropped after a typed message"],
    ["claude-opus-4-8", "no visible cause"],
  ])("on %s, the first miss after thinking and a typed message is: %s", async (model, summary) => {
    const report = await audit({ log: thinkingLog(model) })
    expect(summaries(report)).toEqual(["no visible cause", summary, "no visible cause", "thinking level changed"])
  })

  test("streamed output keeps subagents apart, and its line of totals adds nothing", async () => {
    const line = (id, counts, parent_tool_use_id = null) => ({
      type: "assistant",
      session_id: "s",
      parent_tool_use_id,
      message: replyLine(id, 0, counts).message,
    })
    const report = await audit({
      log: [
        { type: "system", subtype: "init", session_id: "s" },
        line("a", usage(30_000, 0)),
        line("b", usage(9000, 0), "toolu_1"),
        line("c", usage(100, 30_000)),
        { type: "result", session_id: "s", usage: usage(39_100, 30_000), total_cost_usd: 1 },
      ],
    })
    expect(report).toMatchObject({ calls: 3, usage: { written: 39_100 }, breaks: [] })
  })

  test("a line without a type is read, and its stated cost counts once", async () => {
    const { type: _, ...line } = replyLine("a", 0, usage(100, 0), { costUSD: 0.25 })
    expect(await audit({ log: [line, line] })).toMatchObject({ calls: 1, costUsd: 0.25 })
  })
})

describe("Codex", () => {
  const line = (second, type, payload) => ({ timestamp: at(second), type, payload })
  const context = (second, effort = "low") => line(second, "turn_context", { model: "gpt-5-codex", effort })
  const count = (second, input, cached, total) =>
    line(second, "event_msg", {
      type: "token_count",
      info: {
        last_token_usage: {
          input_tokens: input,
          cached_input_tokens: cached,
          output_tokens: 50,
          reasoning_output_tokens: 20,
        },
        total_token_usage: { input_tokens: total },
      },
    })
  const header = line(0, "session_meta", { id: "parent" })
  const history = [
    context(0),
    line(1, "event_msg", { type: "token_count", info: null }),
    count(9, 10_000, 0, 10_000),
    count(10, 10_000, 0, 10_000),
    context(11),
    count(20, 12_000, 9984, 22_000),
  ]

  test("repeated events count once, input includes the cache, and output includes reasoning", async () => {
    const report = await audit({ log: [header, ...history] })
    expect(report).toMatchObject({ calls: 2, usage: { uncached: 12_016, read: 9984, output: 100 }, breaks: [] })
    expect(report.costUsd).toBeCloseTo((12_016 * 1.25 + 9984 * 0.125 + 100 * 10) / 1e6, 9)
  })

  test("forks that repeat their ancestors add only their own calls", async () => {
    const own = [context(30), count(35, 13_000, 11_904, 35_000)]
    const forkHeader = line(30, "session_meta", { id: "fork", forked_from_id: "parent" })
    const fork = [forkHeader, header, ...history, ...own]
    const grandchild = [line(40, "session_meta", { id: "last", forked_from_id: "fork" }), ...history, ...own]
    const unrelated = [line(0, "session_meta", { id: "other" }), ...history]
    expect(await audit({ log: [header, ...history], fork, grandchild, unrelated })).toMatchObject({
      calls: 5,
      breaks: [],
    })
  })

  test("a break has the time of its request and the cause that the log shows", async () => {
    const report = await audit({
      log: [
        header,
        ...history,
        context(30, "high"),
        count(90, 13_000, 0, 35_000),
        line(91, "compacted", { message: "" }),
        context(92, "high"),
        count(99, 6000, 0, 41_000),
      ],
    })
    expect(report.breaks).toMatchObject([
      { cause: "settings", time: start + 30_000, session: ["parent"] },
      { cause: "compaction" },
    ])
  })
})

describe("pi", () => {
  const header = (id) => ({ type: "session", id, cwd: "/", timestamp: at(0) })
  const counts = (cacheWrite, cacheRead, total = 0) => ({
    input: 0,
    output: 10,
    cacheRead,
    cacheWrite,
    cost: { total },
  })
  const reply = (second, usage, fields = {}, model = "claude-sonnet-4-5") => ({
    type: "message",
    timestamp: at(second + 400),
    message: { role: "assistant", model, usage, timestamp: start + second * 1000 },
    ...fields,
  })

  test("changes name their breaks, and an aborted reply is none", async () => {
    const level = (thinkingLevel) => ({ type: "thinking_level_change", thinkingLevel })
    const report = await audit({
      log: [
        { ...header("s"), thinkingLevel: "off" },
        reply(0, counts(20_000, 0)),
        reply(1, { ...counts(0, 0), output: 0 }),
        level("high"),
        reply(10, counts(20_100, 0)),
        ...[level("off"), level("high")],
        reply(20, counts(20_200, 0)),
        { type: "model_change", modelId: "claude-opus-4-5" },
        reply(30, counts(20_300, 0), {}, "claude-opus-4-5"),
        { type: "compaction", timestamp: at(35), usage: { input: 9000, output: 500 } },
        reply(40, counts(8000, 0), {}, "claude-opus-4-5"),
      ],
    })
    expect(summaries(report)).toEqual([
      "thinking level changed",
      "no visible cause",
      "model changed to claude-opus-4-5",
      "compacted",
    ])
    expect(report).toMatchObject({ calls: 6, usage: { uncached: 9000 } })
  })

  test("a branch in another file repeats no cost, and one in the same file is compared with its own parent", async () => {
    const first = reply(0, counts(20_000, 0, 0.5), { id: "a", parentId: null })
    const log = [
      header("s"),
      first,
      reply(10, counts(30_000, 20_000, 0.25), { id: "b", parentId: "a" }),
      { type: "branch_summary", id: "c", parentId: "a" },
      reply(20, counts(9000, 20_000, 0.125), { id: "d", parentId: "c" }),
    ]
    expect(await audit({ log, branch: [header("t"), first] })).toMatchObject({ calls: 3, costUsd: 0.875, breaks: [] })
  })

  test("a call that only warmed the cache is a keep-alive", async () => {
    const warming = {
      type: "usage",
      kind: "cache_warm",
      timestamp: at(280),
      model: "claude-sonnet-4-5",
      usage: counts(0, 20_000),
    }
    expect(await audit({ log: [header("s"), reply(0, counts(20_000, 0)), warming] })).toMatchObject({
      keepAlive: { calls: 1 },
    })
  })
})

describe("opencode", () => {
  const tokens = (write, read) => ({ input: 5, output: 10, reasoning: 7, cache: { read, write } })
  const message = (id, second, counts, fields = {}) => ({
    ...{ id, sessionID: "ses_1", role: "assistant", modelID: "claude-sonnet-4-5", cost: 0 },
    ...{ time: { created: start + second * 1000 }, tokens: counts, ...fields },
  })
  const step = (messageID, counts, cost = 0) => ({
    id: "prt_1",
    sessionID: "ses_1",
    messageID,
    type: "step-finish",
    tokens: counts,
    cost,
  })
  const [first, second] = [tokens(9000, 0), tokens(100, 9000)]
  const aborted = message("msg_3", 9, { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } })

  test.each([
    ["messages", [message("msg_1", 0, first), message("msg_2", 5, second), aborted]],
    [
      "messages and their parts",
      [message("msg_1", 0, first), step("msg_1", first), step("msg_2", second), message("msg_2", 5, second)],
    ],
    [
      "an export with two steps in a message",
      [
        {
          info: { id: "ses_1" },
          messages: [{ info: message("msg_1", 0, second), parts: [step("msg_1", first), step("msg_1", second)] }],
        },
      ],
    ],
    [
      "printed events",
      [first, second].map((counts, index) => ({
        type: "step_finish",
        timestamp: start + index,
        sessionID: "ses_1",
        part: step(`msg_${index}`, counts),
      })),
    ],
  ])("each call counts once in %s", async (_, log) => {
    expect(await audit({ log })).toMatchObject({
      calls: 2,
      usage: { uncached: 10, written: 9100, read: 9000, output: 34 },
      breaks: [],
    })
  })

  test("a summary and the call after it are a compaction", async () => {
    const log = [
      message("msg_1", 0, tokens(90_000, 0)),
      message("msg_2", 5, tokens(80_000, 0), { summary: true }),
      message("msg_3", 9, tokens(9000, 0)),
    ]
    expect(summaries(await audit({ log }))).toEqual(["compacted", "compacted"])
  })
})

describe("Gemini CLI", () => {
  const header = { sessionId: "s", projectHash: "p" }
  const reply = (id, second, input, cached) => ({
    ...{ id, type: "gemini", timestamp: at(second), model: "gemini-2.5-pro" },
    tokens: { input, cached, output: input && 10, thoughts: input && 5, tool: 0 },
  })
  const messages = [{ id: "u", type: "user" }, reply("z", 0, 0, 0), reply("a", 1, 9000, 0), reply("b", 5, 9500, 8500)]

  test.each([
    ["one document", [JSON.stringify({ ...header, messages }, null, 2)]],
    [
      "lines with patches",
      [header, { ...messages[2], tokens: null }, ...messages, messages[3], { $set: { messages } }, { $rewindTo: "b" }],
    ],
  ])("%s", async (_, log) => {
    expect(await audit({ log })).toMatchObject({
      calls: 2,
      usage: { uncached: 10_000, read: 8500, output: 30 },
      breaks: [],
    })
  })
})
