import { serverEvent } from "./exchange.ts"
import type { ContentBlock, Json, SimulatedMessage } from "./types.ts"

/** A block as it starts, and the deltas that complete it. */
function split(block: ContentBlock): [start: Json, ...deltas: Json[]] {
  switch (block.type) {
    case "text":
      return [{ ...block, text: "" }, ...words(block.text).map((text) => ({ type: "text_delta", text }))]
    case "tool_use":
      return [
        { ...block, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
      ]
    case "thinking":
      return [
        { ...block, thinking: "", signature: "" },
        { type: "thinking_delta", thinking: block.thinking },
        { type: "signature_delta", signature: block.signature },
      ]
    case "compaction":
      if (block.signature) return [block]
      return [
        { ...block, content: null },
        { type: "compaction_delta", content: block.content },
      ]
    default:
      return [block]
  }
}

/** Text in pieces of up to eight words. */
export function words(text: string = ""): string[] {
  return text.match(/(?:\S+\s*){1,8}|\s+/g) ?? []
}

export function* eventsOf(response: Json): Iterable<Json> {
  const { content, usage, stop_reason, context_management, ...message } = response as SimulatedMessage
  const { iterations, cache_creation, ...counts } = usage
  yield {
    type: "message_start",
    message: { ...message, content: [], stop_reason: null, usage: { ...counts, cache_creation, output_tokens: 0 } },
  }
  for (const [index, block] of content.entries()) {
    const [start, ...deltas] = split(block)
    yield { type: "content_block_start", index, content_block: start }
    for (const delta of deltas) yield { type: "content_block_delta", index, delta }
    yield { type: "content_block_stop", index }
  }
  const delta = { stop_reason, stop_sequence: null }
  yield { type: "message_delta", delta, usage: { ...counts, iterations }, context_management }
  yield { type: "message_stop" }
}

export function* messageEvents(response: Json): Iterable<Uint8Array> {
  for (const event of eventsOf(response)) yield serverEvent(event)
}
