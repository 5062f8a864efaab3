import * as Schema from "effect/Schema"
import { type AnthropicReply, type AnthropicRequest, anthropicOutcome, outlineAnthropic } from "../anthropic.ts"
import { AnthropicStream } from "../anthropic-stream.ts"
import type { HistoryReader } from "../history.ts"
import { type OpenAIReply, type OpenAIRequest, openaiOutcome, outlineOpenAI } from "../openai.ts"
import { OpenAIStream } from "../openai-stream.ts"
import type { Outcome, Outline } from "../outline.ts"
import type { Circumstances } from "../outlining.ts"
import { type BedrockUsage, bedrockUsage, type GeminiUsage, geminiUsage } from "../usage.ts"
import { type Fields, isFields } from "./fields.ts"

export type Wire = "anthropic" | "openai"

const { String: Text, Array: List, Struct, Union, NullOr, optional } = Schema
const maybe = <Of extends Schema.Top>(of: Of) => optional(NullOr(of))
const Marker = maybe(Struct({ ttl: optional(Schema.Literals(["5m", "1h"])) }))
const Content = maybe(
  Union([Text, List(Struct({ type: optional(Text), text: optional(Text), cache_control: Marker }))]),
)
const common = { model: optional(Text), tools: maybe(List(Struct({ cache_control: Marker }))) }
const Item = Struct({ type: maybe(Text), role: optional(Text), content: Content })

// Decoding drops and reorders keys, so these only check, and the request is read as it came.
const checks: Record<Wire, (request: unknown) => unknown> = {
  anthropic: Schema.decodeUnknownSync(
    Struct({
      ...common,
      system: Content,
      messages: List(Struct({ role: Schema.Literals(["user", "assistant", "system"]), content: Content })),
      cache_control: Marker,
    }),
  ),
  openai: Schema.decodeUnknownSync(
    Struct({
      ...common,
      instructions: maybe(Text),
      input: optional(Union([Text, List(Item)])),
      messages: optional(List(Item)),
    }),
  ),
}

/** Which API a request was for, where no response tells. */
export function wireOf(request: Fields): Wire {
  if (!Array.isArray(request.messages)) return "openai"
  if (request.system !== undefined || String(request.model).includes("claude")) {
    const chat = request.messages[0]?.role === "system" || request.messages.some((message) => message?.role === "tool")
    if (!chat) return "anthropic"
  }
  return "openai"
}

export function outlineWire(
  reader: HistoryReader,
  wire: Wire,
  request: Fields,
  circumstances: Circumstances,
): Outline<unknown, unknown> {
  checks[wire](request)
  const outline =
    wire === "anthropic"
      ? outlineAnthropic(reader, request as unknown as AnthropicRequest, circumstances)
      : outlineOpenAI(reader, request as OpenAIRequest, circumstances)
  return outline as Outline<unknown, unknown>
}

function fold(events: readonly unknown[]): unknown {
  const anthropic = new AnthropicStream()
  const openai = new OpenAIStream()
  for (const event of events) {
    anthropic.push(event)
    openai.push(event)
  }
  return anthropic.message ?? openai.reply ?? events.at(-1)
}

/** A logged response is its body, the text of that, the events of its stream, or the text of those. */
function bodyOf(response: unknown): unknown {
  if (Array.isArray(response)) return fold(response)
  if (typeof response !== "string") return response
  if (/^\s*[[{]/.test(response)) return bodyOf(JSON.parse(response))
  return fold(Array.from(response.matchAll(/^data: ?(\{[^\n]*)/gm), ([, data]) => JSON.parse(data as string)))
}

export interface Reply {
  readonly provider: Wire | "bedrock" | "gemini"
  readonly model: unknown
  readonly outcome: Outcome
}

/** Tells providers apart by the shape of their usage. Gives undefined for a response that has none, such as an error. */
export function readReply(response: unknown): Reply | undefined {
  const body = bodyOf(response)
  if (!isFields(body)) return undefined
  const { usage, usageMetadata, model } = body
  if (isFields(usageMetadata)) {
    return {
      provider: "gemini",
      model: body.modelVersion,
      outcome: { usage: geminiUsage(usageMetadata as GeminiUsage) },
    }
  }
  if (!isFields(usage)) return undefined
  if ("inputTokens" in usage)
    return { provider: "bedrock", model, outcome: { usage: bedrockUsage(usage as BedrockUsage) } }
  // Both name their input `input_tokens`, but only OpenAI's includes the cached tokens.
  if ("prompt_tokens" in usage || "input_tokens_details" in usage || body.object === "response") {
    return { provider: "openai", model, outcome: openaiOutcome(body as OpenAIReply) }
  }
  return "input_tokens" in usage
    ? { provider: "anthropic", model, outcome: anthropicOutcome(body as AnthropicReply) }
    : undefined
}
