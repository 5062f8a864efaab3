// Generated logs, in the shape of each format that has an entry a line.
import { randomUUID } from "node:crypto"

/** One call of a session. Every fortieth comes after a pause that the cache does not outlast. */
interface Call {
  readonly sessionId: string
  readonly id: string
  readonly number: number
  readonly time: number
  readonly timestamp: string
  readonly read: number
  readonly written: number
  /** The tool result that it answers. */
  readonly result: string
  readonly reply: string
}

export interface LogFormat {
  readonly callsPerSession: number
  /** The lines of a session, given all its calls. */
  lines(calls: readonly Call[]): object[]
}

const model = "claude-opus-4-8"

function claudeReply({ id, read, written, reply }: Call, output_tokens = 120): object {
  const cache_creation = { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 }
  const usage = {
    input_tokens: 3,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: read,
    cache_creation,
    output_tokens,
  }
  return { id, type: "message", role: "assistant", model, content: [{ type: "text", text: reply }], usage }
}

/** A capture repeats the whole history in each request. */
function captured(line: (call: Call, request: object, response: object) => object): LogFormat {
  const system = [{ type: "text", text: "Read a file before you change it.\n".repeat(300) }]
  const tools = Array.from({ length: 12 }, (_, index) => ({
    name: `tool${index}`,
    description: "Does one job. ".repeat(50),
    input_schema: { type: "object" },
  }))
  return {
    callsPerSession: 40,
    lines: (calls) =>
      calls.map((call) => {
        const messages = calls.slice(0, call.number + 1).flatMap(({ id, result, reply }) => [
          { role: "user", content: [{ type: "text", text: `${id} ${result}` }] },
          { role: "assistant", content: [{ type: "text", text: reply }] },
        ])
        const request = { model, cache_control: { type: "ephemeral" }, tools, system, messages: messages.slice(0, -1) }
        return line(call, request, claudeReply(call))
      }),
  }
}

function agentLog(lines: (call: Call) => object[], header?: (first: Call) => object): LogFormat {
  return {
    callsPerSession: 150,
    lines: (calls) => [...(header ? [header(calls[0] as Call)] : []), ...calls.flatMap(lines)],
  }
}

const claudeCode: LogFormat = {
  callsPerSession: 150,
  lines(calls) {
    let parentUuid: string | null = null
    return calls.flatMap((call) =>
      [
        { type: "user", message: { role: "user", content: [{ type: "tool_result", content: call.result }] } },
        ...[8, 120].flatMap((output) => [
          { type: "assistant", message: claudeReply(call, output) },
          { type: "progress" },
        ]),
      ].map((fields) => {
        const { sessionId, timestamp } = call
        const line = {
          parentUuid,
          isSidechain: false,
          sessionId,
          version: "2.1.39",
          ...fields,
          uuid: randomUUID(),
          timestamp,
        }
        parentUuid = line.uuid
        return line
      }),
    )
  },
}

const codex = agentLog(
  ({ timestamp, number, read, written, result, reply }) => {
    const last_token_usage = { input_tokens: read + written, cached_input_tokens: read, output_tokens: 120 }
    const info = { total_token_usage: { ...last_token_usage, input_tokens: (number + 1) * 100_000 }, last_token_usage }
    return [
      { timestamp, type: "response_item", payload: { type: "function_call_output", output: result } },
      { timestamp, type: "turn_context", payload: { cwd: "/app", model: "gpt-5-codex", effort: "medium" } },
      { timestamp, type: "event_msg", payload: { type: "token_count", info } },
      { timestamp, type: "event_msg", payload: { type: "token_count", info } },
      { timestamp, type: "response_item", payload: { type: "function_call", name: "shell", arguments: reply } },
    ]
  },
  ({ sessionId, timestamp }) => ({ timestamp, type: "session_meta", payload: { id: sessionId } }),
)

const pi = agentLog(
  ({ id, time, timestamp, read, written, result, reply }) => {
    const usage = { input: 3, output: 120, cacheRead: read, cacheWrite: written, cost: { total: 0.02 } }
    const message = { role: "assistant", content: [{ type: "text", text: reply }], model, usage, timestamp: time }
    return [
      { type: "message", timestamp, message: { role: "toolResult", content: [{ type: "text", text: result }] } },
      { type: "message", id, timestamp, message },
    ]
  },
  ({ sessionId }) => ({ type: "session", id: sessionId, cwd: "/app" }),
)

const opencode = agentLog(({ sessionId: sessionID, id: messageID, time, read, written, result }) =>
  [
    { type: "step-start" },
    { type: "tool", state: { output: result } },
    {
      type: "step-finish",
      cost: 0.02,
      tokens: { input: 3, output: 120, reasoning: 0, cache: { read, write: written } },
    },
  ].map((part) => ({ type: part.type, timestamp: time, sessionID, part: { sessionID, messageID, ...part } })),
)

const geminiCli = agentLog(
  ({ id, timestamp, read, written, result, reply }) => {
    const tokens = { input: read + written, output: 120, cached: read, thoughts: 30, tool: 0 }
    const message = { id, timestamp, type: "gemini", content: reply, tokens, model: "gemini-2.5-pro" }
    return [message, { $set: { lastUpdated: timestamp } }, { ...message, toolCalls: [{ result }] }]
  },
  ({ sessionId }) => ({ sessionId, projectHash: "project" }),
)

const openTelemetry = agentLog(({ sessionId, id, time, read, written, result, reply }) => {
  const span = (spanId: string, parentSpanId: string, attributes: object): object => ({
    ...{
      traceId: sessionId,
      spanId,
      parentSpanId,
      startTimeUnixNano: `${time}000000`,
      endTimeUnixNano: `${time + 900}000000`,
    },
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
    })),
  })
  const usage = {
    "gen_ai.request.model": model,
    "gen_ai.usage.input_tokens": read + written,
    "gen_ai.usage.output_tokens": 120,
  }
  const cache = { "gen_ai.usage.cache_read.input_tokens": read, "gen_ai.usage.cache_creation.input_tokens": written }
  const spans = [
    span(id, `step-${id}`, { ...usage, ...cache, "gen_ai.prompt": result, "gen_ai.completion": reply }),
    span(`step-${id}`, "", usage),
  ]
  return [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]
})

const langfuse = agentLog(({ sessionId, id, timestamp, read, written, result, reply }) => {
  const usageDetails = { input: 3, output: 120, input_cache_read: read, input_cache_creation: written }
  return [
    {
      id,
      traceId: sessionId,
      type: "GENERATION",
      startTime: timestamp,
      model,
      input: result,
      output: reply,
      usageDetails,
    },
  ]
})

export const logFormats: Readonly<Record<string, LogFormat>> = {
  "Claude Code": claudeCode,
  Codex: codex,
  pi,
  opencode,
  "Gemini CLI": geminiCli,
  OpenTelemetry: openTelemetry,
  Langfuse: langfuse,
  "request log": captured(({ sessionId, time }, request, response) => ({
    request,
    response,
    time,
    conversation: sessionId,
  })),
  "claude-trace": captured(({ time }, body, response) => ({
    request: { url: "/v1/messages", timestamp: time / 1000, body },
    response: { body: response },
  })),
  Bedrock: captured(({ timestamp }, inputBodyJson, outputBodyJson) => ({
    ...{ schemaType: "ModelInvocationLog", timestamp, modelId: `global.anthropic.${model}` },
    ...{ input: { inputBodyJson }, output: { outputBodyJson } },
  })),
}

/** The text of a session, with about `textLength` characters of tool results a call. Sessions are a day apart. */
export function sessionText(format: LogFormat, session: number, textLength: number): string {
  const sessionId = randomUUID()
  const result = 'const label = "naïve"\n\treturn total + 1 // a line of code\n'.repeat(textLength / 57)
  let time = Date.UTC(2027, 0, 4 + session)
  const calls = Array.from({ length: format.callsPerSession }, (_, number): Call => {
    const hasExpired = number % 40 === 0
    const read = hasExpired ? 0 : 20_000 + number * 500
    time += hasExpired ? 900_000 : 9000
    const id = `msg_${randomUUID().slice(0, 24)}`
    const counts = { read, written: 20_500 + number * 500 - read }
    return {
      sessionId,
      id,
      number,
      time,
      timestamp: new Date(time).toISOString(),
      ...counts,
      result,
      reply: result.slice(0, textLength / 10),
    }
  })
  return `${format
    .lines(calls)
    .map((line) => JSON.stringify(line))
    .join("\n")}\n`
}
