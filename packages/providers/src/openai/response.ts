import type { Usage } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import { billingIfAny, type StatedCost, statedUsdOf, type Tokens, tokens, usageFromTotal } from "@warmline/request"
import type { OpenAIItem } from "./shape.ts"

interface InputDetails {
  readonly cached_tokens?: Tokens
  readonly cache_write_tokens?: Tokens
  /** LiteLLM's name for writes. */
  readonly cache_creation_tokens?: Tokens
  /** Qwen's name for writes. */
  readonly cache_creation_input_tokens?: Tokens
  readonly cache_creation_token_details?: { readonly ephemeral_1h_input_tokens?: Tokens } | null
  readonly cache_write_tokens_details?: { readonly ttl_12h_tokens?: Tokens } | null
}

/** The usage of Responses or of Chat Completions, with what compatible servers add to it. */
export interface OpenAIUsage extends StatedCost {
  readonly input_tokens?: Tokens
  readonly output_tokens?: Tokens
  readonly input_tokens_details?: InputDetails | null
  readonly prompt_tokens?: Tokens
  readonly completion_tokens?: Tokens
  readonly prompt_tokens_details?: InputDetails | null
  readonly total_tokens?: Tokens
  /** DeepSeek's. */
  readonly prompt_cache_hit_tokens?: Tokens
  /** Mistral's. */
  readonly num_cached_tokens?: Tokens
  /** Kimi's. */
  readonly cached_tokens?: Tokens
  /** LiteLLM's, for Claude. */
  readonly cache_read_input_tokens?: Tokens
  readonly cache_creation_input_tokens?: Tokens
}

/** The fields of a response or a chat completion that bear on caching. */
export interface OpenAIResponse {
  readonly id?: string
  readonly model?: string
  readonly output?: readonly OpenAIItem[]
  readonly choices?: ReadonlyArray<{ readonly message?: OpenAIItem }>
  readonly usage?: OpenAIUsage | null
  readonly service_tier?: string | null
  /** llama.cpp's. `cache_n` is the number of tokens that it reused. */
  readonly timings?: { readonly cache_n?: Tokens } | null
  readonly prompt_cache_retention?: string | null
  readonly prompt_cache_options?: { readonly ttl?: string } | null
  readonly prompt_cache_diagnostics?: { readonly type: string; readonly reason?: string } | null
}

/** In milliseconds, by the names that requests and responses use. */
export const lifetimes = new Map([
  ["in_memory", 300_000],
  ["30m", 1_800_000],
  ["12h", 43_200_000],
  ["24h", 86_400_000],
])

function detailsOf(usage: OpenAIUsage): InputDetails | null | undefined {
  return usage.input_tokens_details ?? usage.prompt_tokens_details
}

/** The tokens read from the cache under any server's name for them, or undefined if the server does not say. */
function readOf(usage: OpenAIUsage, timings?: OpenAIResponse["timings"]): number | undefined {
  const { prompt_cache_hit_tokens, num_cached_tokens, cached_tokens, cache_read_input_tokens } = usage
  const counts = [
    detailsOf(usage)?.cached_tokens,
    prompt_cache_hit_tokens,
    num_cached_tokens,
    cached_tokens,
    cache_read_input_tokens,
    timings?.cache_n,
  ]
  const stated = counts.filter((count) => count !== undefined && count !== null)
  return stated.length > 0 ? Math.max(...stated.map(tokens)) : undefined
}

/** OpenAI's input total includes what was read and written. */
export function openaiUsage(usage: OpenAIUsage, timings?: OpenAIResponse["timings"]): Usage {
  const details = detailsOf(usage)
  const input = tokens(usage.input_tokens ?? usage.prompt_tokens)
  const output = tokens(usage.output_tokens ?? usage.completion_tokens)
  const read = readOf(usage, timings) ?? 0
  const written = tokens(
    details?.cache_write_tokens ||
      details?.cache_creation_tokens ||
      details?.cache_creation_input_tokens ||
      usage.cache_creation_input_tokens,
  )
  // xAI and Gemini bill reasoning that is in the total only.
  const unlisted = tokens(usage.total_tokens) - input - output
  return usageFromTotal({
    // Older versions of LiteLLM leave writes out of the input.
    input: input < read + written ? input + written : input,
    written,
    writtenLong:
      details?.cache_write_tokens_details?.ttl_12h_tokens ??
      details?.cache_creation_token_details?.ephemeral_1h_input_tokens,
    read,
    output: input > 0 && unlisted > 0 && unlisted !== read + written ? output + unlisted : output,
  })
}

const pricedTiers = new Set<unknown>(["flex", "priority", "fast"])

/** Opening a page that a search found is an item of the same type, and costs no search. */
function isWebSearch(item: OpenAIItem): boolean {
  const { action } = item as { readonly action?: { readonly type?: string } | null }
  return item.type === "web_search_call" && (action?.type ?? "search") === "search"
}

const hostedTool = /^(web_search|file_search|code_interpreter|mcp|image_generation)_call$/

export function openaiOutcome(reply: OpenAIResponse): Outcome {
  const usage = reply.usage ?? {}
  const types = (reply.output ?? []).map(({ type }) => type ?? "")
  const looped = types.some((type) => hostedTool.test(type)) ? "tools" : undefined
  return {
    id: reply.id,
    usage: openaiUsage(usage, reply.timings),
    billing: billingIfAny({
      tier: pricedTiers.has(reply.service_tier) ? (reply.service_tier as string) : undefined,
      webSearches: reply.output?.filter(isWebSearch).length || undefined,
      statedUsd: statedUsdOf(usage),
    }),
    blind: readOf(usage, reply.timings) === undefined ? true : undefined,
    retention: lifetimes.get(reply.prompt_cache_options?.ttl ?? reply.prompt_cache_retention ?? ""),
    diagnosis: reply.prompt_cache_diagnostics?.reason,
    server: types.includes("compaction") ? "compaction" : looped,
  }
}
