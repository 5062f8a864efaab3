import type { Usage } from "@warmline/models"
import { bestEffortCache, isFields, type Provider, type Tokens, tokens, usageFromTotal } from "@warmline/request"
import { type GeminiRequest, parseRequest } from "./request.ts"
import type { GeminiContent, GeminiTool } from "./shape.ts"
import { foldChunks, type GeminiResponse, GeminiStream } from "./stream.ts"

interface GeminiUsage {
  readonly promptTokenCount?: Tokens
  readonly toolUsePromptTokenCount?: Tokens
  readonly cachedContentTokenCount?: Tokens
  readonly candidatesTokenCount?: Tokens
  readonly thoughtsTokenCount?: Tokens
}

/** The `usageMetadata` of a `generateContent` response. */
function geminiUsage(usage: GeminiUsage): Usage {
  return usageFromTotal({
    input: tokens(usage.promptTokenCount) + tokens(usage.toolUsePromptTokenCount),
    read: usage.cachedContentTokenCount,
    output: tokens(usage.candidatesTokenCount) + tokens(usage.thoughtsTokenCount),
  })
}

/** Google's `generateContent`, on the Gemini API and on Google Cloud. */
export const gemini: Provider<GeminiRequest, GeminiResponse, GeminiContent, GeminiTool> = {
  name: "gemini",
  cache: bestEffortCache,
  // The SDK's own parameters have `contents` too, but keep the system instruction in `config`.
  ownsRequest: ({ contents, model, config }) => Array.isArray(contents) && !model && !config,
  ownsResponse: ({ usageMetadata }) => isFields(usageMetadata),

  endpoint(url) {
    // A speech model reads its input aloud, and refuses a system instruction.
    const match = /(?<!-tts(?:-preview)?):(?:generateContent|streamGenerateContent|(countTokens))(?:\?|$)/.exec(url)
    return match ? (match[1] ? "count" : "generate") : undefined
  },

  parseRequest,

  parseResponse(given) {
    // Without `alt=sse`, a stream is one JSON list of its chunks.
    const { usageMetadata, modelVersion, responseId, candidates } =
      (Array.isArray(given) ? foldChunks(given) : given) ?? {}
    if (usageMetadata?.promptTokenCount === undefined) return undefined
    return {
      outcome: { id: responseId, usage: geminiUsage(usageMetadata) },
      model: modelVersion,
      reply: candidates?.[0]?.content,
    }
  },

  streamReader: () => new GeminiStream(),
}
