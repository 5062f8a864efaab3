import type { Usage } from "@warmline/models/cost"
import type { HistoryReader } from "./history.ts"
import { isInstruction, type OpenAIItem, type OpenAITool, openaiItem, openaiTool, partsOf } from "./openai-shape.ts"
import type { Outcome, Outline } from "./outline.ts"
import { type Circumstances, outlineLists, type SystemText } from "./outlining.ts"
import { type Tokens, usageFromTotal } from "./usage.ts"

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
export interface OpenAIReply {
  readonly id?: string
  readonly model?: string
  readonly output?: readonly OpenAIItem[]
  readonly choices?: ReadonlyArray<{ readonly message?: OpenAIItem }>
  readonly usage?: OpenAIUsage | null
  readonly prompt_cache_retention?: string | null
  readonly prompt_cache_options?: { readonly ttl?: string } | null
  readonly prompt_cache_diagnostics?: { readonly type: string; readonly reason?: string } | null
}

/** A request to Responses, which has `input`, or to Chat Completions, which has `messages`. */
export interface OpenAIRequest {
  readonly model?: string
  readonly instructions?: string | null
  readonly input?: string | readonly OpenAIItem[]
  readonly messages?: readonly OpenAIItem[]
  readonly tools?: readonly OpenAITool[] | null
  readonly previous_response_id?: string | null
  readonly conversation?: string | { readonly id: string } | null
  readonly prompt_cache_key?: string | null
  readonly prompt_cache_retention?: string | null
  readonly prompt_cache_options?: { readonly mode?: string; readonly ttl?: string; readonly prewarm?: boolean } | null
  readonly reasoning?: { readonly effort?: string | null } | null
  readonly reasoning_effort?: string | null
  readonly text?: { readonly format?: unknown; readonly verbosity?: string | null } | null
  readonly response_format?: unknown
  readonly verbosity?: string | null
  readonly service_tier?: string | null
}

const lifetimes = new Map([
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

export function openaiOutcome(reply: OpenAIReply): Outcome {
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

/** The settings that OpenAI's own diagnostics give as reasons for a miss. */
export function openaiSettings(request: OpenAIRequest): Outline["settings"] {
  return {
    prompt_cache_key: request.prompt_cache_key,
    "reasoning.effort": request.reasoning?.effort,
    reasoning_effort: request.reasoning_effort,
    "text.format": request.text?.format,
    response_format: request.response_format,
    verbosity: request.text?.verbosity ?? request.verbosity,
    service_tier: request.service_tier === "auto" ? undefined : request.service_tier,
  }
}

export function itemsOf({ input, messages }: OpenAIRequest): readonly OpenAIItem[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : (input ?? messages ?? [])
}

/** Outlines a request as it crosses the wire. `instructions` and the leading system messages are its system prompt. */
export function outlineOpenAI(
  reader: HistoryReader,
  request: OpenAIRequest,
  { time, session }: Circumstances = {},
): Outline<OpenAIItem, OpenAITool> {
  const items = itemsOf(request)
  const { conversation, prompt_cache_options: options } = request
  const stored = typeof conversation === "string" ? conversation : conversation?.id
  const continues = request.previous_response_id ?? (stored === undefined ? undefined : "")
  const firstOther = items.findIndex((item) => !isInstruction(item))
  const offset = firstOther === -1 ? items.length : firstOther
  const system = [request.instructions, ...items.slice(0, offset).map(({ content }) => content)].flatMap(partsOf).map(
    ({ text = "", prompt_cache_breakpoint }): SystemText => ({
      text,
      ttl: prompt_cache_breakpoint ? "5m" : undefined,
    }),
  )
  const lists = {
    format: "openai",
    tools: (request.tools ?? []).filter((tool) => !tool.defer_loading),
    toolShape: openaiTool,
    system,
    messages: items.slice(offset),
    messageShape: openaiItem,
  }
  return {
    ...outlineLists(reader, lists, { time, session: session ?? (stored === undefined ? undefined : [stored]) }),
    provider: "openai",
    model: request.model ?? "",
    purpose: options?.prewarm ? "pre-warm" : undefined,
    settings: openaiSettings(request),
    continues,
    offset,
    markersOnly: options?.mode === "explicit",
    lifetime: lifetimes.get(options?.ttl ?? request.prompt_cache_retention ?? ""),
  }
}
