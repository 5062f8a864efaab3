import { LRUCache } from "lru-cache"
import type { Rendered } from "./anthropic-prompt.ts"
import type { MessagesRequest } from "./anthropic-request.ts"
import { Refusal, refuse } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage } from "./types.ts"

/** How many threads, responses and diagnosed requests the simulator remembers. */
export const remembered = 10_000

function unmarked(content: WireMessage["content"]): WireMessage["content"] {
  if (!Array.isArray(content)) return content
  return content.map(({ cache_control: _, ...block }: ContentBlock) => ({
    ...block,
    ...(Array.isArray(block.content) && { content: unmarked(block.content) }),
  }))
}

/** Conversations that the server holds, by the id of their last reply. */
export class Threads {
  readonly #threads = new LRUCache<string, MessagesRequest>({ max: remembered })

  /** The request with all that its thread holds. */
  expand(request: MessagesRequest): MessagesRequest {
    if (request.thread?.type !== "continue") return request
    if (request.system || request.tools) refuse("thread: system and tools cannot be sent on a continue")
    const held = this.#threads.get(String(request.thread.previous_message_id))
    if (!held) throw new Refusal("thread: previous_message_id ends no thread", 404, "thread_not_found")
    return { ...request, system: held.system, tools: held.tools, messages: [...held.messages, ...request.messages] }
  }

  /** `whole` is the expansion of `sent`. A message's markers hold only for the request that sent it. */
  keep(id: string, sent: MessagesRequest, whole: MessagesRequest, content: readonly ContentBlock[]): void {
    if (!sent.thread) return
    this.#threads.delete(String(sent.thread.previous_message_id))
    const messages = [
      ...whole.messages.slice(0, whole.messages.length - sent.messages.length),
      ...sent.messages.map((message) => ({ ...message, content: unmarked(message.content) })),
    ]
    if (content.length > 0) messages.push({ role: "assistant", content })
    this.#threads.set(id, { ...whole, messages })
  }
}

type Trace = Rendered["parts"] & { readonly length: number; readonly end: number | undefined; readonly tokens: number }

/** Compares a request with an earlier one, as the `diagnostics` field does. */
export class Diagnostics {
  readonly #traces = new LRUCache<string, Trace>({ max: remembered })

  compare(id: string, request: MessagesRequest, { parts, prefixes }: Rendered, read: number): Json | null {
    if (!request.diagnostics) return null
    const last = prefixes.at(-1)
    this.#traces.set(id, { ...parts, length: prefixes.length, end: last?.key, tokens: last?.tokens ?? 0 })
    if (!request.diagnostics.previous_message_id) return null
    const before = this.#traces.get(request.diagnostics.previous_message_id)
    if (!before) return { cache_miss_reason: { type: "previous_message_not_found" } }
    const part = (["model", "tools", "system"] as const).find((name) => before[name] !== parts[name])
    if (!part && before.settings !== parts.settings) return { cache_miss_reason: { type: "unavailable" } }
    if (!part && prefixes[before.length - 1]?.key === before.end) return null
    const missed = Math.max(0, before.tokens - read)
    return { cache_miss_reason: { type: `${part ?? "messages"}_changed`, cache_missed_input_tokens: missed } }
  }
}
