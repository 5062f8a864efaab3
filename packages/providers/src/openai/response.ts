import type { Usage } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import { type Tokens, usageFromTotal } from "@warmline/request"
import type { OpenAIItem } from "./shape.ts"

interface InputDetails {
  readonly cached_tokens?: Tokens
  readonly cache_write_tokens?: Tokens
  readonly cache_write_tokens_details?: { readonly ttl_12h_tokens?: Tokens } | null
}

/** The usage of Responses or of Chat Completions. */
export interface OpenAIUsage {
  readonly input_tokens?: Tokens
  readonly output_tokens?: Tokens
  readonly input_tokens_details?: InputDetails | null
  readonly prompt_tokens?: Tokens
  readonly completion_tokens?: Tokens
  readonly prompt_tokens_details?: InputDetails | null
}

/** The fields of a response or a chat completion that bear on caching. */
export interface OpenAIResponse {
  readonly id?: string
  readonly model?: string
  readonly output?: readonly OpenAIItem[]
  readonly choices?: ReadonlyArray<{ readonly message?: OpenAIItem }>
  readonly usage?: OpenAIUsage | null
  readonly prompt_cache_retention?: string | null
  readonly prompt_cache_options?: { readonly ttl?: string } | null
  readonly prompt_cache_diagnostics?: { readonly type: string; readonly reason?: string } | null
}

/** In milliseconds, by the names that requests and responses use. */
export const lifetimes = new Map([
  ["30m", 1_800_000],
  ["12h", 43_200_000],
  ["24h", 86_400_000],
])

function detailsOf(usage: OpenAIUsage): InputDetails | null | undefined {
  return usage.input_tokens_details ?? usage.prompt_tokens_details
}

/** OpenAI's input total includes what was read and written. */
export function openaiUsage(usage: OpenAIUsage): Usage {
  const details = detailsOf(usage)
  return usageFromTotal({
    input: usage.input_tokens ?? usage.prompt_tokens,
    written: details?.cache_write_tokens,
    writtenLong: details?.cache_write_tokens_details?.ttl_12h_tokens,
    read: details?.cached_tokens,
    output: usage.output_tokens ?? usage.completion_tokens,
  })
}

const hostedTool = /^(web_search|file_search|code_interpreter|mcp|image_generation)_call$/

export function openaiOutcome(reply: OpenAIResponse): Outcome {
  const types = (reply.output ?? []).map(({ type }) => type ?? "")
  const looped = types.some((type) => hostedTool.test(type)) ? "tools" : undefined
  return {
    id: reply.id,
    usage: openaiUsage(reply.usage ?? {}),
    blind: (detailsOf(reply.usage ?? {})?.cached_tokens ?? null) === null ? true : undefined,
    retention: lifetimes.get(reply.prompt_cache_options?.ttl ?? reply.prompt_cache_retention ?? ""),
    diagnosis: reply.prompt_cache_diagnostics?.reason,
    server: types.includes("compaction") ? "compaction" : looped,
  }
}
