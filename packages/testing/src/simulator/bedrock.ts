import * as Schema from "effect/Schema"
import { awsEventStream, frame } from "./aws.ts"
import type { Endpoint } from "./exchange.ts"
import { checkBedrock } from "./platforms.ts"
import { maybe, refuse, shapeCheck } from "./refusal.ts"
import type { ContentBlock, Json, SimulatedMessage, WireRequest } from "./types.ts"

interface Element {
  readonly text?: string
  readonly cachePoint?: { readonly ttl?: string }
  readonly document?: { readonly format?: string }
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

const unmarkableFormats = new Set(["csv", "txt", "md", "html", "doc", "docx", "xls", "xlsx"])

const Elements = Schema.Array(Schema.Struct({ text: maybe(Schema.String) }))
const checkElements = shapeCheck(Elements)

function blockOf(element: Element): ContentBlock {
  const { text, toolSpec, toolUse, toolResult, reasoningContent: reasoning } = element
  if (typeof text === "string") return { type: "text", text }
  if (toolSpec) return { type: "custom", ...toolSpec, inputSchema: null, input_schema: toolSpec.inputSchema?.json }
  if (toolUse) return { type: "tool_use", id: toolUse.toolUseId, name: toolUse.name, input: toolUse.input }
  if (toolResult) {
    checkElements(toolResult.content)
    const inner = toolResult.content as Element[]
    if (inner.some(({ cachePoint }) => cachePoint)) refuse("A cachePoint must follow a toolResult, not stand inside it")
    const content = blocksFrom(inner)
    return { type: "tool_result", tool_use_id: toolResult.toolUseId, content, is_error: toolResult.status === "error" }
  }
  if (reasoning?.reasoningText) {
    return { type: "thinking", thinking: reasoning.reasoningText.text, signature: reasoning.reasoningText.signature }
  }
  if (reasoning)
    return { type: "redacted_thinking", data: Buffer.from(String(reasoning.redactedContent), "base64").toString() }
  return { type: Object.keys(element)[0] ?? "", input: element }
}

/** A cache point is an element of its own, which becomes a marker on the block before it. */
function blocksFrom(elements: readonly Element[] | undefined): ContentBlock[] {
  const blocks: ContentBlock[] = []
  for (const [at, element] of (elements ?? []).entries()) {
    if (!element.cachePoint) blocks.push(blockOf(element))
    else {
      const format = String(elements?.[at - 1]?.document?.format)
      if (unmarkableFormats.has(format)) refuse(`A cachePoint cannot directly follow a ${format} document`)
      const marked = blocks.pop() ?? refuse("A cachePoint must follow the content that it caches")
      blocks.push({ ...marked, cache_control: { type: "ephemeral", ttl: element.cachePoint.ttl } })
    }
  }
  return blocks
}

function toMessages(request: ConverseRequest): WireRequest {
  const [choice] = Object.entries(request.toolConfig?.toolChoice ?? {})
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
  if (block.type === "redacted_thinking")
    return { reasoningContent: { redactedContent: Buffer.from(String(block.data)).toString("base64") } }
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
    stream: { contentType: awsEventStream, frames },
    answer(body, exchange) {
      const request = toMessages(body as unknown as ConverseRequest)
      messages.checkShape(request)
      checkBedrock(request, exchange, "converse")
      return fromMessage(messages.answer(request, exchange) as SimulatedMessage)
    },
  }
}
