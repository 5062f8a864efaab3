import { ttlMillis } from "@warmline/models"
import type { CacheRules, Provider } from "@warmline/request"
import { isFields } from "@warmline/request"
import { type AnthropicRequest, parseRequest, renewalOf } from "./request.ts"
import { type AnthropicResponse, anthropicOutcome } from "./response.ts"
import type { AnthropicMessage, AnthropicTool } from "./shape.ts"
import { AnthropicStream } from "./stream.ts"

export const claudeCache: CacheRules = {
  usesMarkers: true,
  isExact: true,
  toolPreambleTokens: 316,
  serverKeepsPrompt: true,
  lifetime: () => ttlMillis["5m"],
}

/** Anthropic's Messages API. */
export const anthropic: Provider<AnthropicRequest, AnthropicResponse, AnthropicMessage, AnthropicTool> = {
  name: "anthropic",
  cache: claudeCache,

  ownsRequest({ messages, system, model }) {
    if (!Array.isArray(messages) || (system === undefined && !String(model).includes("claude"))) return false
    // Chat Completions has `messages` too, with roles that this API has not.
    return messages[0]?.role !== "system" && !messages.some((message) => message?.role === "tool")
  },

  ownsResponse: ({ usage }) => isFields(usage) && "input_tokens" in usage,

  endpoint(url) {
    const match = /\/v1\/messages(\/count_tokens)?(?:\?|$)/.exec(url)
    return match ? (match[1] ? "count" : "generate") : undefined
  },

  parseRequest,

  parseResponse(response) {
    if (!isFields(response?.usage)) return undefined
    const { model, content } = response
    return { outcome: anthropicOutcome(response), model, reply: content && { role: "assistant", content } }
  },

  streamReader: () => new AnthropicStream(),
  renewal: renewalOf,
}
