import { describe, expect, test } from "vitest"
import { auditFiles } from "./audit-logs.ts"

async function audit(...log) {
  const { report, problems } = await auditFiles({ log })
  expect(problems).toEqual([])
  return report
}

describe("OpenTelemetry", () => {
  const span = (spanId, parentSpanId, second, attributes = {}) => ({
    ...{ traceId: "t", spanId, parentSpanId },
    ...{ startTimeUnixNano: `${1.8e9 + second}000000000`, endTimeUnixNano: `${1.8e9 + second + 1}000000000` },
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
    })),
  })
  const otlp = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] })
  const genAi = (input, read, model = "gpt-4.1") => ({
    "gen_ai.request.model": model,
    "gen_ai.usage.input_tokens": input,
    "gen_ai.usage.output_tokens": 10,
    ...(read !== undefined && { "gen_ai.usage.cache_read.input_tokens": read }),
  })
  const oneCall = { calls: 1, usage: { uncached: 1000, read: 4000, written: 0, output: 10 } }

  test.each([
    ["GenAI", genAi(5000, 4000)],
    ["GenAI from a tracer that leaves the cache out of the input", genAi(1000, 4000)],
    [
      "OpenInference",
      {
        "llm.token_count.prompt": 5000,
        "llm.token_count.completion": 10,
        "llm.token_count.prompt_details.cache_read": 4000,
      },
    ],
    [
      "the AI SDK",
      { ...genAi(5000), "ai.usage.inputTokens": 5000, "ai.usage.outputTokens": 10, "ai.usage.cachedInputTokens": 4000 },
    ],
    [
      "an older AI SDK",
      {
        "ai.usage.promptTokens": 5000,
        "ai.usage.completionTokens": 10,
        "ai.response.providerMetadata": '{"openai":{"cachedPromptTokens":4000}}',
      },
    ],
  ])("reads the names of %s", async (_, attributes) => {
    expect(await audit(otlp(span("a", "", 0, attributes)))).toMatchObject(oneCall)
  })

  test.each([
    ["Tempo's", { batches: [{ instrumentationLibrarySpans: [{ spans: [span("a", "", 0, genAi(5000, 4000))] }] }] }],
    [
      "Jaeger's",
      {
        data: [
          {
            spans: [
              {
                traceID: "t",
                spanID: "a",
                startTime: 1.8e15,
                tags: Object.entries(genAi(5000, 4000)).map(([key, value]) => ({ key, value })),
              },
            ],
          },
        ],
      },
    ],
    [
      "a console exporter's",
      { context: { trace_id: "t", span_id: "a" }, start_time: "2027-01-15T08:00:00", attributes: genAi(5000, 4000) },
    ],
  ])("reads %s shape", async (_, entry) => {
    expect(await audit(entry)).toMatchObject({ ...oneCall, period: { from: 1.8e12 } })
  })

  test("wrappers add nothing, in whatever order and however far apart the spans come", async () => {
    const agent = span("agent", "", 0, { ...genAi(11_000), "session.id": "chat" })
    const others = Array.from({ length: 40_000 }, (_, index) => span(`other${index}`, "", 0))
    const inner = [span("b", "step", 5, genAi(6000, 0)), span("a", "step", 1, genAi(5000, 0)), span("step", "agent", 0)]
    expect(await audit(otlp(agent), otlp(...inner))).toMatchObject({
      calls: 2,
      breaks: [{ id: "b", session: ["chat"], lostTokens: 4992 }],
    })
    expect(await audit(otlp(...inner), otlp(...others), otlp(agent))).toMatchObject({ calls: 2 })
  })

  test("a wrapper's cache count stands in for its child's", async () => {
    expect(await audit(otlp(span("a", "b", 0, genAi(5000)), span("b", "", 0, genAi(5000, 4000))))).toMatchObject(
      oneCall,
    )
  })

  test("side calls, parallel calls and spans without cache counts raise no alarm", async () => {
    const spans = [genAi(9000, 0), genAi(4000, 0), genAi(9500, 0, "gpt-4o"), genAi(9900, 8960), genAi(12_000)].map(
      (attributes, index) => span(`s${index}`, "", index * 2, attributes),
    )
    expect(await audit(otlp(...spans, span("twin", "", 0, genAi(9001, 0))))).toMatchObject({ calls: 6, breaks: [] })
  })
})

describe("Langfuse", () => {
  const generation = (id, fields) => ({
    id,
    traceId: "t",
    type: "GENERATION",
    model: "gpt-4.1",
    startTime: "2027-01-15T08:00:00Z",
    ...fields,
  })
  const price = (1000 * 2 + 4000 * 0.5 + 30 * 8) / 1e6

  test.each([
    [
      "input_cached_tokens",
      {
        usageDetails: { input: 1000, input_cached_tokens: 4000, output: 10, output_reasoning_tokens: 20, total: 5030 },
      },
    ],
    ["input_cache_read", { usageDetails: { input: 1000, input_cache_read: 4000, output: 30 } }],
    [
      "an input that holds the cached tokens",
      { usageDetails: { input: 5000, cache_read_input_tokens: 4000, output: 30, total: 5030 } },
    ],
    ["a batch export's names", { usage_details: '{"input":1000,"input_cached_tokens":4000,"output":30}' }],
    [
      "metadata, past a cost that ignores them",
      {
        usageDetails: { input: 5000, output: 30 },
        costDetails: { total: 9 },
        metadata: JSON.stringify({ raw: JSON.stringify({ cached_tokens: 4000 }) }),
      },
    ],
  ])("finds cached tokens in %s", async (_, fields) => {
    const wrapper = generation("outer", { usageDetails: { input: 77, output: 7 } })
    const observations = [
      wrapper,
      generation("empty", {}),
      generation("inner", { parentObservationId: "outer", ...fields }),
    ]
    for (const log of [[{ trace: { id: "t", observations }, observations }], observations, [{ data: observations }]]) {
      const report = await audit(...log)
      expect(report).toMatchObject({ calls: 1, usage: { uncached: 1000, read: 4000, output: 30 } })
      expect(report.costUsd).toBeCloseTo(price, 9)
    }
  })
})
