import * as Schema from "effect/Schema"
import { words } from "./anthropic-stream.ts"
import { type Endpoint, serverEvent, tokensOf } from "./exchange.ts"
import { billOpenai, checkOpenai, commonFields, openaiError, Parts, partsOf, type Turn } from "./openai-cache.ts"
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

function* chunks(response: Json, request: WireRequest): Iterable<Uint8Array> {
  const { choices, usage, ...rest } = response
  const [{ message, finish_reason }] = choices as [{ message: Json; finish_reason: string }]
  const head = { ...rest, object: "chat.completion.chunk" }
  const chunk = (delta: Json, finish: string | null = null): Uint8Array =>
    serverEvent({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] })
  yield chunk({ role: "assistant", content: message.content === null ? null : "" })
  for (const content of words(String(message.content ?? ""))) yield chunk({ content })
  for (const [index, call] of callsOf(message).entries()) yield chunk({ tool_calls: [{ index, ...call }] })
  yield chunk({}, finish_reason)
  if ((request.stream_options as Json | undefined)?.include_usage) yield serverEvent({ ...head, choices: [], usage })
  yield serverEvent("[DONE]")
}

/** OpenAI's Chat Completions API. */
export const chatEndpoint: Endpoint = {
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
    const turns: Turn[] = messages.map((m) => ({ role: m.role, parts: [...partsOf(m.content), ...callsOf(m)] }))
    checkOpenai(request, turns, compatibleFields, exchange)
    checkToolMessages(messages)
    const { ttl, prewarm } = (request.prompt_cache_options ?? {}) as Json
    if (ttl === "12h" || prewarm) refuse('prompt_cache_options: prewarm and ttl "12h" need the Responses API')

    const reply = exchange.reply(request)
    const usage = billOpenai(request, turns, tokensOf(reply, exchange), exchange)
    const input = usage.uncached + usage.written + usage.read
    const calls = reply
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(input) } }))
    const content = reply.map((block) => block.text ?? "").join("") || null
    const message = { role: "assistant", content, refusal: null, ...(calls.length > 0 && { tool_calls: calls }) }
    return {
      id: `chatcmpl-${exchange.id}`,
      object: "chat.completion",
      created: Math.floor(exchange.time / 1000),
      model: request.model,
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: input,
        completion_tokens: usage.output,
        total_tokens: input + usage.output,
        prompt_tokens_details: {
          cached_tokens: usage.read,
          ...(exchange.model.breakpoints && { cache_write_tokens: usage.written }),
        },
      },
    }
  },
}
