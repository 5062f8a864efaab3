import type { Usage } from "@warmline/models"
import { isFields, type Provider, type Tokens, usageFromParts } from "@warmline/request"
import { claudeCache } from "../anthropic/provider.ts"
import { type ConverseRequest, parseRequest, renewalOf } from "./request.ts"
import type { ConverseMessage, Marked } from "./shape.ts"
import { ConverseStream } from "./stream.ts"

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

export interface ConverseResponse {
  readonly usage?: BedrockUsage
  readonly output?: { readonly message?: ConverseMessage }
  /** Only a log adds it. */
  readonly model?: string
}

/** Amazon Bedrock's Converse API, as the AWS SDK spells it. */
export const bedrock: Provider<ConverseRequest, ConverseResponse, ConverseMessage, Marked> = {
  name: "bedrock",
  cache: { ...claudeCache, serverKeepsPrompt: false },
  ownsRequest: ({ modelId, messages }) => typeof modelId === "string" && Array.isArray(messages),
  ownsResponse: ({ usage }) => isFields(usage) && "inputTokens" in usage,
  endpoint: (url) => (/\/converse(?:-stream)?(?:\?|$)/.test(url) ? "generate" : undefined),
  parseRequest,
  parseResponse: ({ usage, model, output }) =>
    usage && { outcome: { usage: bedrockUsage(usage) }, model, reply: output?.message },
  streamReader: () => new ConverseStream(),
  renewal: renewalOf,
}
