import type { Usage } from "@warmline/models"
import { bestEffortCache, isFields, type ResponseReader, type Tokens, tokens, usageFromTotal } from "@warmline/request"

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

/** Google's `generateContent`, of which only the usage is read. */
export const gemini: ResponseReader<{ readonly usageMetadata: GeminiUsage; readonly modelVersion?: string }> = {
  name: "gemini",
  cache: bestEffortCache,
  ownsResponse: ({ usageMetadata }) => isFields(usageMetadata),
  parseResponse: ({ usageMetadata, modelVersion }) => ({
    outcome: { usage: geminiUsage(usageMetadata) },
    model: modelVersion,
  }),
}
