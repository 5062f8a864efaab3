import { isFields, type Provider } from "@warmline/request"
import { type OpenAIRequest, parseRequest } from "./request.ts"
import { type OpenAIResponse, openaiOutcome } from "./response.ts"
import type { OpenAIItem, OpenAITool } from "./shape.ts"
import { OpenAIStream } from "./stream.ts"

/** OpenAI's Responses and Chat Completions APIs, which many other servers have too. */
export const openai: Provider<OpenAIRequest, OpenAIResponse, OpenAIItem, OpenAITool> = {
  name: "openai",
  cache: {
    usesMarkers: false,
    isExact: true,
    toolPreambleTokens: 0,
    serverKeepsPrompt: false,
    lifetime: (model) => model.retention ?? (model.breakpoints ? 30 : 10) * 60_000,
  },

  ownsRequest: ({ messages, input }) => messages !== undefined || input !== undefined,

  // Responses names its input `input_tokens`, as Anthropic does, but includes the cached tokens in it.
  ownsResponse: ({ usage, object }) =>
    isFields(usage) && ("prompt_tokens" in usage || "input_tokens_details" in usage || object === "response"),

  endpoint(url) {
    const match = /\/(?:chat\/completions|responses(\/input_tokens)?)(?:\?|$)/.exec(url)
    return match ? (match[1] ? "count" : "generate") : undefined
  },

  parseRequest,

  parseResponse(response) {
    if (!response?.usage) return undefined
    const { model, output, choices } = response
    // The ledger knows a reply of several items by the first, unless the server compacted.
    const reply = output?.find(({ type }) => type === "compaction") ?? output?.[0] ?? choices?.[0]?.message
    return { outcome: openaiOutcome(response), model, reply }
  },

  streamReader: () => new OpenAIStream(),
}
