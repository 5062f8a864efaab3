import { crc32 } from "node:zlib"
import * as Schema from "effect/Schema"
import type { Endpoint } from "./exchange.ts"
import { maybe, refuse, shapeCheck } from "./refusal.ts"
import type { ContentBlock, Json, SimulatedMessage, WireRequest } from "./types.ts"

interface Element {
  readonly text?: string
  readonly cachePoint?: { readonly ttl?: string }
  readonly toolSpec?: { readonly name: string; readonly inputSchema?: { readonly json: unknown } }
  readonly toolUse?: { readonly toolUseId: unknown; readonly name: unknown; readonly input: unknown }
  readonly toolResult?: { readonly toolUseId: string; readonly content?: unknown; readonly status?: string }
  readonly reasoningContent?: { readonly reasoningText?: Json; readonly redactedContent?: unknown }
}

interface ConverseRequest {
  readonly model: string
  readonly system?: readonly Element[]
  readonly messages: ReadonlyArray<{ readonly role: string; readonly content: readonly Element[] }>
  readonly toolConfig?: { readonly tools?: readonly Element[]; readonly toolChoice?: Json }
  readonly inferenceConfig?: { readonly maxTokens?: number }
  readonly additionalModelRequestFields?: Json
}

const Elements = Schema.Array(Schema.Struct({ text: maybe(Schema.String) }))
const checkElements = shapeCheck(Elements)

function blockOf(element: Element): ContentBlock {
  const { text, toolSpec, toolUse, toolResult, reasoningContent: reasoning } = element
  if (typeof text === "string") return { type: "text", text }
  if (toolSpec) return { type: "custom", ...toolSpec, inputSchema: null, input_schema: toolSpec.inputSchema?.json }
  if (toolUse) return { type: "tool_use", id: toolUse.toolUseId, name: toolUse.name, input: toolUse.input }
  if (toolResult) {
    checkElements(toolResult.content)
    const content = blocksFrom(toolResult.content as Element[])
    return { type: "tool_result", tool_use_id: toolResult.toolUseId, content, is_error: toolResult.status === "error" }
  }
  if (reasoning?.reasoningText) {
    return { type: "thinking", thinking: reasoning.reasoningText.text, signature: reasoning.reasoningText.signature }
  }
  if (reasoning) return { type: "redacted_thinking", data: reasoning.redactedContent }
  return { type: Object.keys(element)[0] ?? "", input: element }
}

/** A cache point is an element of its own, which becomes a marker on the block before it. */
function blocksFrom(elements: readonly Element[] | undefined): ContentBlock[] {
  const blocks: ContentBlock[] = []
  for (const element of elements ?? []) {
    if (!element.cachePoint) blocks.push(blockOf(element))
    else {
      const marked = blocks.pop() ?? refuse("A cachePoint must follow the content that it caches")
      blocks.push({ ...marked, cache_control: { type: "ephemeral", ttl: element.cachePoint.ttl } })
    }
  }
  return blocks
}

function toMessages(request: ConverseRequest): WireRequest {
  const [choice] = Object.entries(request.toolConfig?.toolChoice ?? {})
  if (request.additionalModelRequestFields?.cache_control) refuse("cache_control: not supported on Bedrock")
  return {
    model: request.model,
    max_tokens: request.inferenceConfig?.maxTokens ?? 4096,
    tool_choice: choice && { type: choice[0], ...(choice[1] as Json) },
    ...request.additionalModelRequestFields,
    system: blocksFrom(request.system),
    tools: blocksFrom(request.toolConfig?.tools),
    messages: request.messages.map(({ role, content }) => ({ role, content: blocksFrom(content) })),
  }
}

function elementOf(block: ContentBlock): Element {
  if (block.type === "tool_use") return { toolUse: { toolUseId: block.id, name: block.name, input: block.input } }
  if (block.type === "redacted_thinking") return { reasoningContent: { redactedContent: block.data } }
  if (block.type !== "thinking") return { text: block.text ?? "" }
  return { reasoningContent: { reasoningText: { text: block.thinking, signature: block.signature } } }
}

function fromMessage({ content, stop_reason, usage }: SimulatedMessage): Json {
  const { cache_creation_input_tokens: written, cache_read_input_tokens: read } = usage
  const cacheDetails = ["1h", "5m"]
    .map((ttl) => ({ ttl, inputTokens: (usage.cache_creation as Json)[`ephemeral_${ttl}_input_tokens`] }))
    .filter((detail) => detail.inputTokens !== 0)
  return {
    output: { message: { role: "assistant", content: content.map(elementOf) } },
    stopReason: stop_reason,
    metrics: { latencyMs: 0 },
    usage: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      totalTokens: usage.input_tokens + written + read + usage.output_tokens,
      cacheReadInputTokens: read,
      cacheWriteInputTokens: written,
      cacheDetails,
    },
  }
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** One message of AWS's event stream: two lengths, their checksum, string headers, the payload and a checksum. */
function frame(event: string, payload: Json): Uint8Array {
  const fields = { ":message-type": "event", ":event-type": event, ":content-type": "application/json" }
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      Buffer.of(name.length),
      Buffer.from(name),
      Buffer.of(7, 0, value.length),
      Buffer.from(value),
    ]),
  )
  const body = Buffer.from(JSON.stringify(payload))
  const lengths = Buffer.concat([uint32(headers.length + body.length + 16), uint32(headers.length)])
  const message = Buffer.concat([lengths, uint32(crc32(lengths)), headers, body])
  return Buffer.concat([message, uint32(crc32(message))])
}

function* frames({ output, stopReason, usage, metrics }: Json): Iterable<Uint8Array> {
  yield frame("messageStart", { role: "assistant" })
  for (const [contentBlockIndex, element] of (
    output as { message: { content: Element[] } }
  ).message.content.entries()) {
    const delta = (value: object): Uint8Array => frame("contentBlockDelta", { contentBlockIndex, delta: value })
    const reasoning = element.reasoningContent?.reasoningText
    if (element.toolUse) {
      const { input, ...toolUse } = element.toolUse
      yield frame("contentBlockStart", { contentBlockIndex, start: { toolUse } })
      yield delta({ toolUse: { input: JSON.stringify(input) } })
    } else if (reasoning) {
      yield delta({ reasoningContent: { text: reasoning.text } })
      yield delta({ reasoningContent: { signature: reasoning.signature } })
    } else yield delta(element)
    yield frame("contentBlockStop", { contentBlockIndex })
  }
  yield frame("messageStop", { stopReason })
  yield frame("metadata", { usage, metrics })
}

/** Bedrock's Converse API, as a translation onto the Messages API. A script sees the translated request. */
export function converseEndpoint(messages: Endpoint): Endpoint {
  return {
    checkShape: shapeCheck(
      Schema.Struct({
        system: maybe(Elements),
        toolConfig: maybe(Schema.Struct({ tools: maybe(Elements) })),
        messages: Schema.Array(Schema.Struct({ role: Schema.Literals(["user", "assistant"]), content: Elements })),
      }),
    ),
    error: ({ message }) => ({ message }),
    stream: { contentType: "application/vnd.amazon.eventstream", frames },
    answer(body, exchange) {
      const request = toMessages(body as unknown as ConverseRequest)
      messages.checkShape(request)
      const betas = [request.anthropic_beta ?? []].flat().map(String)
      return fromMessage(messages.answer(request, { ...exchange, betas }) as SimulatedMessage)
    },
  }
}
