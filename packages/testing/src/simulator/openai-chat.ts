import * as Schema from "effect/Schema"
import { words } from "./anthropic-stream.ts"
import { type Endpoint, type Exchange, serverEvent, tokensOf } from "./exchange.ts"
import type { Gateway, Generated } from "./gateway.ts"
import { fromChat } from "./gateway-request.ts"
import { billOpenai, checkOpenai, commonFields, openaiError, Parts, partsOf, type Turn } from "./openai-cache.ts"
import { offeredTools } from "./openai-tools.ts"
import { needsReasoning, withReasoning } from "./reasoning.ts"
import { maybe, refuse, shapeCheck } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage, WireRequest } from "./types.ts"

const compatibleFields = new Set(
  `model messages tools tool_choice parallel_tool_calls stream stream_options max_tokens max_completion_tokens stop n
  temperature top_p seed frequency_penalty presence_penalty logit_bias logprobs top_logprobs response_format user
  reasoning_effort`.split(/\s+/),
)

function callsOf(message: Json): readonly ContentBlock[] {
  return (message.tool_calls ?? []) as ContentBlock[]
}

function checkToolMessages(messages: readonly WireMessage[]): void {
  const unanswered = new Set<unknown>()
  for (const [at, message] of [...messages, { role: "end" } as WireMessage].entries()) {
    if (message.role === "tool") {
      if (!unanswered.delete(message.tool_call_id)) refuse(`messages.${at}: a tool message must answer a tool call`)
    } else if (unanswered.size > 0) {
      refuse(`messages.${at}: tool calls must be followed by their tool messages: ${[...unanswered]}`)
    }
    for (const call of callsOf(message)) unanswered.add(call.id)
  }
}

/** The rules of other vendors' servers. */
function checkVendor(request: WireRequest, messages: readonly WireMessage[], exchange: Exchange): void {
  const reasons = needsReasoning(request, exchange)
  for (const [at, message] of messages.entries()) {
    const interrupts = messages[at - 1]?.role === "tool" && message.role !== "tool" && message.role !== "assistant"
    if (interrupts && exchange.model.family === "mistral") refuse(`Unexpected role '${message.role}' after role 'tool'`)
    if (reasons && callsOf(message).length > 0 && !message.reasoning_content) {
      refuse(`messages.${at}: the reasoning_content of a turn that calls a tool must be passed back`)
    }
  }
}

/** Qwen's template shows reasoning only after the last user message, and OpenAI's never does. */
function turnsOf(messages: readonly WireMessage[], { model }: Exchange): Turn[] {
  const reasoningFrom = model.family === "qwen" ? messages.findLastIndex(({ role }) => role === "user") : 0
  return messages.map((message, at) => {
    const shown = model.family !== "gpt" && at >= reasoningFrom && message.reasoning_content
    const reasoning = shown ? [{ type: "thinking", thinking: message.reasoning_content }] : []
    return { role: message.role, parts: [...reasoning, ...partsOf(message.content), ...callsOf(message)] }
  })
}

function generate(request: WireRequest, turns: readonly Turn[], exchange: Exchange): Generated {
  const reply = withReasoning(exchange.reply(request), request, exchange)
  return { reply, usage: billOpenai(request, turns, tokensOf(reply, exchange), exchange) }
}

function messageOf(reply: readonly ContentBlock[], gateway: Gateway | undefined, { model }: Exchange): Json {
  const calls = reply
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(input) } }))
  const reasoning = model.family === "gpt" ? "" : reply.map((block) => block.thinking ?? "").join("")
  return {
    role: "assistant",
    content: reply.map((block) => block.text ?? "").join("") || null,
    refusal: null,
    ...(gateway && model.family === "claude"
      ? gateway.thinkingFields(reply)
      : reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  }
}

function usageOf(usage: Generated["usage"], gateway: Gateway | undefined, exchange: Exchange): Json {
  const input = usage.uncached + usage.written + usage.read
  const countsWrites = gateway ? gateway.kind === "openrouter" : exchange.model.breakpoints
  return {
    prompt_tokens: input,
    completion_tokens: usage.output,
    total_tokens: input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.read, ...(countsWrites && { cache_write_tokens: usage.written }) },
    ...gateway?.usageFields(usage, exchange),
    ...(exchange.model.family === "deepseek" && {
      prompt_cache_hit_tokens: usage.read,
      prompt_cache_miss_tokens: input - usage.read,
    }),
  }
}

function* chunks(response: Json, request: WireRequest): Iterable<Uint8Array> {
  const { choices, usage, ...rest } = response
  const [{ message, finish_reason }] = choices as [{ message: Json; finish_reason: string }]
  const head = { ...rest, object: "chat.completion.chunk" }
  const chunk = (delta: Json, finish: string | null = null): Uint8Array =>
    serverEvent({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] })
  yield chunk({ role: "assistant", content: message.content === null ? null : "" })
  const { role: _role, content: text, refusal: _refusal, tool_calls: _calls, ...reasoning } = message
  if (Object.keys(reasoning).length > 0) yield chunk(reasoning)
  for (const content of words(String(text ?? ""))) yield chunk({ content })
  for (const [index, call] of callsOf(message).entries()) yield chunk({ tool_calls: [{ index, ...call }] })
  yield chunk({}, finish_reason)
  if ((request.stream_options as Json | undefined)?.include_usage) yield serverEvent({ ...head, choices: [], usage })
  yield serverEvent("[DONE]")
}

/** OpenAI's Chat Completions API. */
export function chatEndpoint(gateway: Gateway): Endpoint {
  return {
    checkShape: shapeCheck(
      Schema.Struct({
        ...commonFields,
        messages: Schema.NonEmptyArray(
          Schema.Struct({
            role: Schema.Literals(["system", "developer", "user", "assistant", "tool", "function"]),
            content: maybe(Parts),
            tool_calls: maybe(Schema.Array(Schema.Struct({ id: Schema.String }))),
          }),
        ),
      }),
    ),
    error: openaiError,
    stream: { contentType: "text/event-stream", frames: chunks },
    answer(request, exchange) {
      const messages = request.messages ?? []
      const turns = turnsOf(messages, exchange)
      checkOpenai(request, turns, compatibleFields, exchange)
      checkToolMessages(messages)
      checkVendor(request, messages, exchange)
      const { ttl, prewarm } = (request.prompt_cache_options ?? {}) as Json
      if (ttl === "12h" || prewarm) refuse('prompt_cache_options: prewarm and ttl "12h" need the Responses API')

      exchange.offer(offeredTools(request))
      const via = gateway.serves(request, exchange) ? gateway : undefined
      const { reply, usage } =
        via?.generate(request, messages.map(fromChat), exchange) ?? generate(request, turns, exchange)
      const message = messageOf(reply, via, exchange)
      return {
        id: `chatcmpl-${exchange.id}`,
        object: "chat.completion",
        created: Math.floor(exchange.time / 1000),
        model: request.model,
        choices: [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
        usage: usageOf(usage, via, exchange),
      }
    },
  }
}
