import type { Usage } from "@warmline/models"
import { isFields, type ResponseReader, type Tokens, usageFromParts } from "@warmline/request"
import { claudeCache } from "../anthropic/provider.ts"

export interface BedrockUsage {
  readonly inputTokens?: Tokens
  readonly outputTokens?: Tokens
  readonly cacheReadInputTokens?: Tokens
  readonly cacheWriteInputTokens?: Tokens
  readonly cacheDetails?:
    | ReadonlyArray<{ readonly ttl?: string | undefined; readonly inputTokens?: Tokens }>
    | undefined
}

/** The `usage` of a Converse response. */
export function bedrockUsage(usage: BedrockUsage): Usage {
  return usageFromParts({
    input: usage.inputTokens,
    written: usage.cacheWriteInputTokens,
    writtenLong: usage.cacheDetails?.find(({ ttl }) => ttl === "1h")?.inputTokens,
    read: usage.cacheReadInputTokens,
    output: usage.outputTokens,
  })
}

/** Amazon Bedrock's Converse API, of which only the usage is read. */
export const bedrock: ResponseReader<{ readonly usage: BedrockUsage; readonly model?: string }> = {
  name: "bedrock",
  cache: { ...claudeCache, serverKeepsPrompt: false },
  ownsResponse: ({ usage }) => isFields(usage) && "inputTokens" in usage,
  parseResponse: ({ usage, model }) => ({ outcome: { usage: bedrockUsage(usage) }, model }),
}
