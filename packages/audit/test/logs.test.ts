import { replyLine, requestLine, usage } from "@warmline/test-support/logs"
import * as fc from "fast-check"
import { describe, expect, test } from "vitest"
import { parseTime } from "../src/importers/time.ts"
import { decodeAuditRecord } from "../src/records/record-schema.ts"
import { auditFiles } from "./audit-logs.ts"

const causes = ({ report }) => report.breaks.map(({ cause }) => cause)

describe("transcripts", () => {
  test("a reply counts once with its last usage, across lines and files", async () => {
    const first = [
      replyLine("a", 0, usage(5000, 0, 1)),
      replyLine("a", 1, usage(5000, 0, 40)),
      replyLine("b", 9, usage(100, 5000, 2)),
    ]
    const resumed = [
      replyLine("a", 1, usage(5000, 0, 40)),
      replyLine("b", 9, usage(100, 5000, 60)),
      replyLine("c", 20, usage(50, 5100, 5)),
    ]
    const { report } = await auditFiles({ first, resumed })
    expect(report).toMatchObject({ calls: 3, usage: { written: 5150, read: 10_100, output: 105 }, breaks: [] })
  })

  test("a resumed session is compared with the replies that it repeats", async () => {
    const many = Array.from({ length: 5000 }, (_, at) => replyLine(`m${at}`, at, usage(2000, at * 2000)))
    const resumed = [...many.slice(0, 2), replyLine("new", 9000, usage(4100, 0))].map((line) => ({
      ...line,
      sessionId: "t",
    }))
    const { report } = await auditFiles({ many, resumed, again: many })
    expect(report).toMatchObject({ calls: 5001, breaks: [{ id: "new", cause: "expired", lostTokens: 4000 }] })
  })

  test("a subagent in the main file is its own conversation", async () => {
    const side = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid })
    const log = [
      replyLine("a", 0, usage(50_000, 0)),
      replyLine("x", 1, usage(9000, 0), side("x", null)),
      replyLine("y", 2, usage(7000, 0), side("y", null)),
      replyLine("x2", 3, usage(100, 9000), side("x2", "x")),
      replyLine("y2", 4, usage(7100, 0), side("y2", "y")),
      replyLine("b", 5, usage(100, 50_000)),
    ]
    expect((await auditFiles({ log })).report).toMatchObject({ calls: 6, breaks: [{ id: "y2", lostTokens: 7000 }] })
  })

  test("a rewind, a slightly short read and an error notice raise no alarm", async () => {
    const log = [
      replyLine("a", 0, usage(20_000, 0), { uuid: "a" }),
      replyLine("b", 5, usage(30_000, 20_000), { uuid: "b", parentUuid: "a" }),
      replyLine("notice", 6, { input_tokens: 0, output_tokens: 0 }),
      replyLine("c", 9, usage(9000, 20_000), { uuid: "c", parentUuid: "a" }),
      replyLine("d", 15, usage(900, 28_400), { uuid: "d", parentUuid: "c" }),
    ]
    expect((await auditFiles({ log })).report).toMatchObject({ calls: 4, breaks: [] })
  })

  test("a miss within the hour of a one-hour entry is not expiry, and a new model is named", async () => {
    const long = { ...usage(20_000, 0), cache_creation: { ephemeral_1h_input_tokens: 20_000 } }
    const log = [
      replyLine("a", 0, long),
      replyLine("b", 900, long),
      replyLine("c", 9000, long),
      replyLine("d", 9010, long),
    ]
    log[3].message.model = "claude-opus-5"
    expect(causes(await auditFiles({ log }))).toEqual(["unknown", "expired", "model"])
  })
})

describe("request logs", () => {
  const system = (minute) => `Private rules\nIt is 09:0${minute}`
  const calls = [1, 2, 3, 4].map((turn) => ({
    ...requestLine(turn, system(turn === 4 ? 1 : 0), turn % 3 === 1 ? usage(5000 + turn, 0) : usage(1, 4999 + turn)),
    time: 1.8e9 + turn,
  }))

  test("the logs of two workers are merged by time", async () => {
    const { report } = await auditFiles({ even: [calls[3], calls[1]], odd: [calls[0], calls[2]] })
    expect(report.breaks).toMatchObject([
      { source: { file: "even", line: 1 }, comparedWith: { file: "odd", line: 2 }, only: "timestamp" },
    ])
  })

  test("their records, written out and read back, give the same report", async () => {
    const log = []
    const { report } = await auditFiles({ log: calls }, { onCall: (record) => log.push(record) })
    expect([report.breaks.length, (await auditFiles({ log })).report]).toEqual([
      1,
      { ...report, sources: [expect.objectContaining({ calls: 4 })] },
    ])
  })

  test("broken lines are reported by number, without their text, and the rest is read", async () => {
    const cut = JSON.stringify(calls[0]).slice(0, 200)
    const failed = { request: calls[0].request, response: { type: "error" } }
    const odd = { ...calls[0], request: { ...calls[0].request, messages: "Private" } }
    const { report, problems } = await auditFiles({ log: [cut, calls[0], "", "Private", failed, odd, calls[1], cut] })
    expect(report.calls).toBe(2)
    expect(problems.map(({ line }) => line)).toEqual([1, 4, 6, 8])
    expect(JSON.stringify(problems)).not.toContain("Private")
  })

  test("a byte-order mark, CRLF, blank lines and U+2028 change nothing", async () => {
    const lines = calls.map((call) => JSON.stringify(call).replaceAll("Private", "Pri\u2028vate"))
    const { report, problems } = await auditFiles({
      log: [`\ufeff${lines[0]}\r`, " \r", ...lines.slice(1).map((line) => `${line}\r`)],
    })
    expect([report.calls, report.breaks.length, problems]).toEqual([4, 1, []])
  })

  test("a compatible server that reports no cached tokens has no misses, and one that reports zero has", async () => {
    const log = (details) =>
      calls.slice(0, 2).map(({ request: { messages } }) => ({
        request: { model: "gpt-4o", messages },
        response: { usage: { prompt_tokens: 5000, prompt_tokens_details: details } },
      }))
    expect(causes(await auditFiles({ log: log(undefined) }))).toEqual([])
    expect(causes(await auditFiles({ log: log({ cached_tokens: 0 }) }))).toEqual(["unknown"])
  })

  test("an older record's five minutes do not expire an entry that OpenAI keeps for a day", async () => {
    const records = []
    const log = (prompt_cache_retention) =>
      calls.slice(0, 2).map(({ request: { messages } }, index) => ({
        request: { model: "gpt-5.5", messages },
        response: {
          prompt_cache_retention,
          usage: { prompt_tokens: 5000, prompt_tokens_details: { cached_tokens: 0 } },
        },
        time: 1.8e9 + index * 3600,
      }))
    await auditFiles({ log: log(undefined) }, { onCall: (record) => records.push(record) })
    const older = records.map((record) => ({ ...record, request: { ...record.request, lifetime: 300_000 } }))
    expect(causes(await auditFiles({ older }))).toEqual(["unknown"])
    expect(causes(await auditFiles({ log: log("in_memory") }))).toEqual(["expired"])
  })

  test("counts in quotes are read as numbers", async () => {
    const quoted = calls.map((call) => JSON.stringify(call).replace(/_tokens":(\d+)/g, '_tokens":"$1"'))
    expect((await auditFiles({ log: quoted })).report).toEqual((await auditFiles({ log: calls })).report)
  })

  test("an ambiguous time is named, and its call still counts", async () => {
    const { report, problems } = await auditFiles({ log: [{ ...calls[0], time: "01/02/2027" }] })
    expect([report.calls, problems[0].message]).toEqual([1, expect.stringContaining('"01/02/2027" was ignored')])
  })

  test.each([
    1_800_000_000,
    1_800_000_000_000,
    "1800000000",
    "2027-01-15T08:00:00Z",
    "2027-01-15 09:00:00+01:00",
    "Fri, 15 Jan 2027 08:00:00 GMT",
  ])("reads the time %s", (time) => expect(parseTime(time)).toBe(1_800_000_000_000))
})

test("a file of another kind is not read as a broken log", async () => {
  const { known, problems } = await auditFiles({
    prose: ["# Notes", "Some text"],
    other: [{ level: "info", type: "log" }],
    empty: [],
  })
  expect([known, problems]).toEqual([[false, false, true], []])
})

test("a record of a newer format says to upgrade", async () => {
  const { problems } = await auditFiles({ log: [{ format: 2, kind: "call" }] })
  expect(problems[0].message).toMatch(/format 2.*Upgrade/)
})

describe("fuzzing", async () => {
  const good = [
    requestLine(1, "Rules", usage(5000, 0)),
    { ...requestLine(2, "Rules!", usage(5100, 0)), time: 1.8e9, conversation: "c" },
  ]
  const own = []
  await auditFiles({ good }, { onCall: (record) => own.push(JSON.parse(JSON.stringify(record))) })
  const samples = [
    ...good,
    ...own,
    { format: 1, kind: "turn", session: ["s"], time: 1, turns: 1, full: true, sections: [{ name: "a", digest: "d" }] },
    replyLine("a", 0, usage(5000, 0), { uuid: "a", parentUuid: null, agentId: "x", isSidechain: true }),
    replyLine("b", 1, { ...usage(5000, 0), iterations: [{ type: "compaction", ...usage(1, 1) }] }),
    { type: "system", subtype: "compact_boundary", sessionId: "s" },
    { type: "event_msg", payload: { type: "token_count", info: { last_token_usage: { input_tokens: 9 } } } },
    { type: "message", id: "a", message: { role: "assistant", timestamp: 1, usage: { input: 9, cost: { total: 1 } } } },
    { sessionID: "s", role: "assistant", time: { created: 1 }, cost: 1, tokens: { input: 9, cache: { read: 1 } } },
    { sessionId: "s", projectHash: "p", messages: [{ type: "gemini", model: "m", tokens: { input: 9, cached: 1 } }] },
    { traceId: "t", spanId: "a", startTime: [1, 2], attributes: { "gen_ai.usage.input_tokens": 9 } },
    { traceId: "t", type: "GENERATION", startTime: "2027-01-04", usageDetails: { input: 9, input_cache_read: 1 } },
    { schemaType: "ModelInvocationLog", modelId: "m", input: { inputTokenCount: 9 }, output: {} },
    {
      request: {
        model: "gpt-5.5",
        instructions: "Rules",
        tools: [{ type: "function", name: "f" }],
        conversation: "c",
        input: [{ role: "user", content: [{ text: "Hi" }] }],
      },
      response: [
        {
          type: "response.completed",
          response: { id: "r", object: "response", output: [], usage: { input_tokens: 2000 } },
        },
      ],
    },
    {
      request: { modelId: "m", messages: [] },
      response: { usage: { inputTokens: 5, cacheDetails: [{ ttl: "1h", inputTokens: 1 }] } },
    },
  ]

  /** Puts `junk` at the place that `steps` lead to. */
  function damaged(value, [step, ...steps], junk) {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : []
    if (step === undefined || keys.length === 0) return junk
    const key = keys[step % keys.length]
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], steps, junk) })
  }

  const sample = fc.constantFrom(...samples)
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(-1, 1e308, 0.5, "__proto__", [null], { toString: 1 }),
  )
  const line = fc.oneof(
    sample,
    {
      weight: 6,
      arbitrary: fc
        .tuple(sample, fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), junk)
        .map((args) => damaged(...args)),
    },
    fc.tuple(sample, fc.nat(300)).map(([entry, length]) => JSON.stringify(entry).slice(0, length)),
  )

  test("damaged lines never stop an audit, spoil its sums or yield an invalid record", async () => {
    const last = replyLine("last", 5, usage(1, 1), { sessionId: "last" })
    const property = fc.asyncProperty(fc.array(line, { maxLength: 12 }), async (lines) => {
      const records = []
      const { report } = await auditFiles({ log: [...lines, last] }, { onCall: (record) => records.push(record) })
      for (const record of records) decodeAuditRecord(JSON.parse(JSON.stringify(record)))
      expect(records.some(({ id }) => id === "last")).toBe(true)
      const figures = [
        ...Object.values(report.usage),
        report.costUsd,
        report.wasteUsd,
        ...report.breaks.map(({ lostTokens }) => lostTokens),
      ]
      expect(figures.filter((figure) => figure !== null && !(figure >= 0 && Number.isFinite(figure)))).toEqual([])
    })
    await fc.assert(property, { seed: 5, numRuns: 3000 })
  })
})
