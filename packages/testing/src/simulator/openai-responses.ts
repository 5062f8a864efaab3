import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import { remembered } from "./anthropic-memory.ts"
import { words } from "./anthropic-stream.ts"
import { type Endpoint, type Exchange, serverEvent, tokensOf } from "./exchange.ts"
import type { Gateway, Generated } from "./gateway.ts"
import { fromResponses } from "./gateway-request.ts"
import { billOpenai, checkOpenai, commonFields, openaiError, Parts, partsOf, type Turn } from "./openai-cache.ts"
import { ResponseDiagnostics } from "./openai-diagnostics.ts"
import { checkUpdates, isToolItem, offeredTools } from "./openai-tools.ts"
import { maybe, Refusal, refuse, shapeCheck } from "./refusal.ts"
import type { ContentBlock, Json, WireRequest } from "./types.ts"

const compatibleFields = new Set(
  `model input instructions tools tool_choice parallel_tool_calls stream max_output_tokens temperature top_p text
  reasoning truncation store include metadata user`.split(/\s+/),
)

/** A stored response: its own items, after those of the response that it continued. */
interface Stored {
  readonly before: Stored | undefined
  readonly items: readonly Json[]
}

function historyOf(last: Stored | undefined): Json[] {
  const links: Stored[] = []
  for (let link = last; link; link = link.before) links.push(link)
  return links.reverse().flatMap((link) => link.items)
}

function turnOf(item: Json): Turn {
  const { id: _id, status: _status, ...part } = item
  if (isToolItem(item)) return { role: "tools", parts: [part as ContentBlock] }
  if (item.role) return { role: String(item.role), parts: partsOf(item.content) }
  if (item.type === "function_call_output") return { role: "tool", parts: partsOf(item.output) }
  return { role: "assistant", parts: [part as ContentBlock] }
}

function checkToolItems(items: readonly Json[]): void {
  const unanswered = new Set<unknown>()
  for (const { type, call_id: id } of items) {
    if (type === "function_call") unanswered.add(id)
    if (type === "function_call_output" && !unanswered.delete(id)) refuse(`No tool call found for the output ${id}`)
  }
  if (unanswered.size > 0) refuse(`No tool output found for function call ${[...unanswered]}`)
}

function itemOf(block: ContentBlock, id: string): Json {
  if (block.type === "tool_use") {
    const call = { call_id: block.id, name: block.name, arguments: JSON.stringify(block.input) }
    return { id: `fc_${id}`, type: "function_call", status: "completed", ...call }
  }
  if (block.type === "thinking") {
    // Claude's signature, which a gateway passes on, holds only together with its text.
    const summary = block.signature ? [{ type: "summary_text", text: block.thinking }] : []
    return { id: `rs_${id}`, type: "reasoning", summary, encrypted_content: block.signature ?? id }
  }
  if (block.type === "compaction") return { id: `cmp_${id}`, type: "compaction", encrypted_content: block.content }
  const content = [{ type: "output_text", text: block.text ?? "", annotations: [] }]
  return { id: `msg_${id}`, type: "message", status: "completed", role: "assistant", content }
}

function* events(response: Json): Iterable<Json> {
  yield { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } }
  for (const [output_index, item] of (response.output as Json[]).entries()) {
    const where = { item_id: item.id, output_index }
    const empty = item.type === "message" ? { content: [] } : item.type === "function_call" ? { arguments: "" } : {}
    yield { type: "response.output_item.added", output_index, item: { ...item, ...empty } }
    for (const [content_index, part] of ((item.content ?? []) as ContentBlock[]).entries()) {
      const within = { ...where, content_index }
      yield { type: "response.content_part.added", ...within, part: { ...part, text: "" } }
      for (const delta of words(part.text)) yield { type: "response.output_text.delta", ...within, delta }
      yield { type: "response.output_text.done", ...within, text: part.text }
      yield { type: "response.content_part.done", ...within, part }
    }
    if (item.type === "function_call") {
      yield { type: "response.function_call_arguments.delta", ...where, delta: item.arguments }
      yield { type: "response.function_call_arguments.done", ...where, name: item.name, arguments: item.arguments }
    }
    yield { type: "response.output_item.done", output_index, item }
  }
  yield { type: "response.completed", response }
}

function generate(request: WireRequest, turns: readonly Turn[], exchange: Exchange): Generated {
  const prewarm = (request.prompt_cache_options as Json | undefined)?.prewarm
  const reply = prewarm ? [] : exchange.reply(request)
  return { reply, usage: billOpenai(request, turns, tokensOf(reply, exchange), exchange) }
}

/** OpenAI's Responses API. */
export function responsesEndpoint(gateway: Gateway): Endpoint {
  const responses = new LRUCache<string, Stored>({ max: remembered })
  const outputs = new LRUCache<string, Json>({ max: remembered })
  const diagnostics = new ResponseDiagnostics()

  const referred = (item: Json): Json => {
    if (item.type !== "item_reference") return item
    const stored = outputs.get(String(item.id))
    if (!stored) throw new Refusal(`Item with id '${item.id}' not found`, 404)
    return stored
  }

  return {
    checkShape: shapeCheck(
      Schema.Struct({
        ...commonFields,
        instructions: maybe(Schema.String),
        input: maybe(
          Schema.Union([Schema.String, Schema.Array(Schema.Struct({ content: maybe(Parts), output: maybe(Parts) }))]),
        ),
      }),
    ),
    error: openaiError,
    stream: {
      contentType: "text/event-stream",
      frames: (response) => [...events(response)].map((event, at) => serverEvent({ ...event, sequence_number: at })),
    },
    answer(request, exchange) {
      const { input: given, instructions, previous_response_id: previous } = request
      const before = previous ? responses.get(String(previous)) : undefined
      if (previous && !before) {
        throw new Refusal(`Previous response with id '${previous}' not found`, 400, "previous_response_not_found")
      }
      const sent =
        typeof given === "string" ? [{ role: "user", content: given }] : ((given ?? []) as Json[]).map(referred)
      const input = [...historyOf(before), ...sent]
      // Instructions belong to one request: a later response in the chain does not inherit them.
      const items = [...(instructions ? [{ role: "system", content: instructions }] : []), ...input]
      const turns = items.map(turnOf)
      checkOpenai(request, turns, compatibleFields, exchange)
      checkToolItems(input)
      checkUpdates(request, input, exchange)
      exchange.offer(offeredTools(request, input))

      const whole = { ...request, input }
      const via = gateway.serves(request, exchange) ? gateway : undefined
      const { reply, usage } =
        via?.generate(whole, items.map(fromResponses), exchange) ?? generate(whole, turns, exchange)
      const total = usage.uncached + usage.written + usage.read
      const output = reply.map((block, at) => itemOf(block, `${exchange.id}_${at}`))
      const id = `resp_${exchange.id}`
      if (request.store !== false) {
        responses.set(id, { before, items: [...sent, ...output] })
        for (const item of output) outputs.set(String(item.id), item)
      }
      const split = { ttl_30m_tokens: usage.written - usage.writtenLong, ttl_12h_tokens: usage.writtenLong }
      return {
        id,
        object: "response",
        created_at: Math.floor(exchange.time / 1000),
        status: "completed",
        error: null,
        incomplete_details: null,
        model: request.model,
        previous_response_id: previous ?? null,
        prompt_cache_diagnostics: diagnostics.compare(id, request, usage),
        output,
        usage: {
          input_tokens: total,
          input_tokens_details: {
            cached_tokens: usage.read,
            cache_write_tokens: usage.written,
            // No recording shows this field on the default lifetime, and @openai/agents refuses it in a stream.
            ...(usage.writtenLong > 0 && { cache_write_tokens_details: split }),
          },
          output_tokens: usage.output,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: total + usage.output,
          ...via?.usageFields(usage, exchange),
        },
      }
    },
  }
}
