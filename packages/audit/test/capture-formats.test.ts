import { brotliCompressSync, gzipSync } from "node:zlib"
import { requestLine, usage } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { auditFiles } from "./audit-logs.ts"

const secret = "Private-key"
const url = `https://api.example.com/v1/messages?key=${secret}`
const calls = [requestLine(1, "Rules at 09:00", usage(5000, 0)), requestLine(2, "Rules at 09:01", usage(5100, 0))]
const eventsOf = (response) => [
  { type: "message_start", message: { ...response, usage: { ...response.usage, output_tokens: 1 } } },
  { type: "message_delta", delta: {}, usage: { output_tokens: 10 } },
]
const streamOf = (response) =>
  eventsOf(response)
    .map((event) => `event: ${event.type}\r\ndata: ${JSON.stringify(event)}\r\n\r\n`)
    .join("")

/** Every capture of the two calls gives the same finding, and nothing private. */
async function expectBothCalls(log) {
  const records = []
  const { report, problems } = await auditFiles({ log }, { onCall: (record) => records.push(record) })
  expect(problems).toEqual([])
  expect(report).toMatchObject({
    calls: 2,
    usage: { written: 10_100, output: 20 },
    breaks: [{ cause: "system", only: "timestamp" }],
  })
  expect(JSON.stringify([report, records])).not.toContain("Private")
  return report
}

test("claude-trace: bodies and streams are read, and other traffic is passed over", async () => {
  const session = "11111111-2222-3333-4444-555555555555"
  const line = ({ request }, second, response, to = url) => ({
    request: {
      url: to,
      timestamp: 1.8e9 + second,
      headers: { "x-api-key": secret },
      body: { ...request, metadata: { user_id: `user_Private_session_${session}` } },
    },
    response,
    logged_at: "2027-01-15T08:00:00.123",
  })
  const report = await expectBothCalls([
    line(calls[0], 0, { body: calls[0].response }),
    line(calls[1], 1, { body: { input_tokens: 5100 } }, "https://api.example.com/v1/messages/count_tokens"),
    line(calls[1], 2, null),
    line(calls[1], 3.5, { body_raw: `${streamOf(calls[1].response)}data: {"type":"mess` }),
  ])
  expect(report.breaks[0]).toMatchObject({ time: 1.8e12 + 3500, session: [session] })
})

describe("HAR", () => {
  const entry = ({ request, response }, second, content, encoding) => ({
    startedDateTime: `2027-01-15T08:00:0${second}Z`,
    request: {
      method: "POST",
      url,
      headers: [{ name: "authorization", value: secret }],
      postData: { text: JSON.stringify(request) },
    },
    response: { headers: [{ name: "Content-Encoding", value: encoding }], content: content(response) },
  })
  const page = {
    request: { method: "GET", url: "https://example.com/" },
    response: { content: { text: "{ not JSON" } },
  }
  const base64 = (pack) => (response) => ({
    encoding: "base64",
    text: pack(JSON.stringify(response)).toString("base64"),
  })
  const chunks = (spelling) => (response) => {
    const bytes = gzipSync(streamOf(response))
    return {
      text: JSON.stringify([bytes.subarray(0, 10), bytes.subarray(10)].map((chunk) => chunk.toString(spelling))),
    }
  }

  test.each([
    ["text", (response) => ({ text: JSON.stringify(response) }), "gzip"],
    ["base64 that the browser has unpacked", base64(Buffer.from), "br"],
    ["gzip", base64(gzipSync), "gzip"],
    ["brotli", base64(brotliCompressSync), "br"],
    ["Polly's chunks", (response) => ({ ...chunks("base64")(response), encoding: "base64" }), "gzip"],
    ["Polly's older chunks", (response) => ({ ...chunks("hex")(response), _isBinary: true }), "gzip"],
  ])("a body in %s", async (_, content, encoding) => {
    const entries = [entry(calls[1], 5, content, encoding), page, entry(calls[0], 0, content, encoding)]
    const report = await expectBothCalls([JSON.stringify({ log: { entries } }, null, 2)])
    expect(report.breaks[0]).toMatchObject({ source: { item: 1 }, comparedWith: { item: 3 } })
  })

  test("a broken entry is reported, and the others are read", async () => {
    const entries = [entry(calls[0], 0, () => ({ text: '{"Private' })), entry(calls[1], 5, base64(Buffer.from))]
    const { report, problems } = await auditFiles({ log: [{ log: { entries } }] })
    expect([report.calls, problems]).toEqual([
      1,
      [{ file: "log", line: 1, item: 1, message: "skipped: broken or cut-off JSON" }],
    ])
  })
})

test.each([
  [
    "https://example.com/model/us.anthropic.claude-opus-4-8/converse",
    (text, turns) => ({
      system: [{ text }, { cachePoint: { type: "default" } }],
      messages: turns.map((role) => ({ role, content: [{ text: "Hi" }] })),
    }),
    { usage: { inputTokens: 3, cacheWriteInputTokens: 5000 } },
  ],
  [
    "https://example.com/v1beta/models/gemini-2.5-pro:generateContent",
    (text, turns) => ({
      systemInstruction: { parts: [{ text }] },
      contents: turns.map((role) => ({ role: role === "user" ? role : "model", parts: [{ text: "Hi" }] })),
    }),
    { usageMetadata: { promptTokenCount: 5000 } },
  ],
])("a request to %s is read, with the model from its URL", async (url, bodyOf, body) => {
  const bodies = [bodyOf("Rules at 09:00", ["user"]), bodyOf("Rules at 09:01", ["user", "assistant", "user"])]
  const { report } = await auditFiles({
    log: bodies.map((sent) => ({ request: { url, body: sent }, response: { body } })),
  })
  expect(report).toMatchObject({ unpricedModels: [], breaks: [{ cause: "system", only: "timestamp" }] })
})

describe("Bedrock's invocation logs", () => {
  const modelId = "arn:aws:bedrock:us-east-1:Private:inference-profile/us.anthropic.claude-opus-4-8"
  const lines = calls.map(({ request: { model: _, ...inputBodyJson }, response }, index) => ({
    ...{
      schemaType: "ModelInvocationLog",
      timestamp: `2027-01-15T08:00:0${index}Z`,
      modelId,
      operation: "InvokeModel",
    },
    input: { inputBodyJson, inputTokenCount: 3 },
    output: { outputBodyJson: index ? eventsOf(response) : response, outputTokenCount: 10 },
  }))

  test.each([
    ["from S3", lines],
    ["exported by CloudWatch", lines.map((line) => `2027-01-15T08:00:09.000Z ${JSON.stringify(line)}`)],
    ["from CloudWatch's API", [{ events: lines.map((line) => ({ message: JSON.stringify(line) })) }]],
  ])("%s", async (_, log) => {
    expect((await expectBothCalls(log)).costUsd).toBeCloseTo((1.1 * (6 * 5 + 10_100 * 6.25 + 20 * 25)) / 1e6, 9)
  })

  test("a call whose bodies are stored apart is counted from the log's own figures", async () => {
    const input = {
      inputBodyS3Path: "s3://bucket/key",
      inputTokenCount: 3,
      cacheReadInputTokenCount: 90_000,
      cacheWriteInputTokenCount: 70,
    }
    const { report } = await auditFiles({ log: [{ ...lines[0], input, output: { outputTokenCount: 10 } }] })
    expect(report.usage).toEqual({ uncached: 3, read: 90_000, written: 70, output: 10 })
  })
})
