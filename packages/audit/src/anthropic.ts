import type { Usage } from "@warmline/models/cost"
import {
  type AnthropicBlock,
  type AnthropicMessage,
  type AnthropicTool,
  anthropicMessage,
  anthropicTool,
  blocksOf,
  type CacheControl,
  ttlOf,
} from "./anthropic-shape.ts"
import type { HistoryReader } from "./history.ts"
import type { Marker, Outcome, Outline } from "./outline.ts"
import { type Circumstances, outlineLists } from "./outlining.ts"
import { type Tokens, tokens, usageFromParts } from "./usage.ts"

export interface AnthropicUsage {
  readonly input_tokens?: Tokens
  readonly output_tokens?: Tokens
  readonly cache_creation_input_tokens?: Tokens
  readonly cache_read_input_tokens?: Tokens
  readonly cache_creation?: { readonly ephemeral_1h_input_tokens?: Tokens } | null
  readonly server_tool_use?: object | null
  readonly iterations?: ReadonlyArray<AnthropicUsage & { readonly type: string }> | null
}

/** The fields of a response that bear on caching. */
export interface AnthropicReply {
  readonly role?: string
  readonly id?: string
  readonly model?: string
  readonly content?: readonly AnthropicBlock[]
  readonly stop_reason?: string | null
  readonly usage?: AnthropicUsage
  readonly diagnostics?: { readonly cache_miss_reason?: { readonly type: string } | null } | null
  readonly context_management?: { readonly applied_edits?: readonly unknown[] } | null
}

export interface AnthropicParameters {
  readonly tool_choice?: { readonly type: string; readonly disable_parallel_tool_use?: boolean } | null
  readonly thinking?: { readonly type: string; readonly budget_tokens?: number } | null
  readonly output_config?: { readonly effort?: unknown; readonly format?: unknown } | null
  readonly speed?: string | null
  readonly context_management?: unknown
  readonly betas?: readonly string[]
}

export interface AnthropicRequest extends AnthropicParameters {
  readonly model?: string
  readonly max_tokens?: number
  readonly tools?: readonly AnthropicTool[] | null
  readonly system?: string | readonly AnthropicBlock[] | null
  readonly messages: readonly AnthropicMessage[]
  readonly cache_control?: CacheControl | null
  readonly thread?: { readonly type: string; readonly previous_message_id?: string } | null
}

export function anthropicUsage(usage: AnthropicUsage): Usage {
  return usageFromParts({
    input: usage.input_tokens,
    written: usage.cache_creation_input_tokens,
    writtenLong: usage.cache_creation?.ephemeral_1h_input_tokens,
    read: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  })
}

function serverAction({ content, usage, context_management }: AnthropicReply): Outcome["server"] {
  const blocks = Array.isArray(content) ? (content as readonly AnthropicBlock[]) : []
  if (blocks.some((block) => block.type === "compaction" && typeof block.content === "string")) return "compaction"
  if (context_management?.applied_edits?.length) return "context-edit"
  const looped =
    blocks.some(({ type }) => type === "server_tool_use" || type === "mcp_tool_use") ||
    Object.values(usage?.server_tool_use ?? {}).some(tokens) ||
    (usage?.iterations ?? []).filter(({ type }) => type === "message").length > 1
  return looped ? "tools" : undefined
}

export function anthropicOutcome(message: AnthropicReply): Outcome {
  const usage = message.usage ?? {}
  return {
    id: message.id,
    usage: anthropicUsage(usage),
    // The top-level counts leave compaction out.
    extra: usage.iterations?.filter(({ type }) => type === "compaction").map(anthropicUsage),
    diagnosis: message.diagnostics?.cache_miss_reason?.type,
    server: serverAction(message),
  }
}

/** The settings that can invalidate the cache. One that spells out its default counts as left out. */
export function anthropicSettings(params: AnthropicParameters, betas: readonly string[] = []): Outline["settings"] {
  const { tool_choice: choice, thinking, speed } = params
  const allBetas = [...new Set([...betas, ...(params.betas ?? [])])].sort()
  return {
    speed: speed === "standard" ? undefined : speed,
    thinking: thinking && thinking.type !== "disabled" ? [thinking.type, thinking.budget_tokens] : undefined,
    "output_config.effort": params.output_config?.effort,
    "output_config.format": params.output_config?.format,
    tool_choice: choice?.type === "auto" && !choice.disable_parallel_tool_use ? undefined : choice,
    context_management: params.context_management,
    "anthropic-beta": allBetas.length > 0 ? allBetas : undefined,
  }
}

/** Outlines a Messages request as it crosses the wire. */
export function outlineAnthropic(
  reader: HistoryReader,
  request: AnthropicRequest,
  circumstances: Circumstances & { readonly betas?: readonly string[] | undefined } = {},
): Outline<AnthropicMessage, AnthropicTool> {
  const lists = outlineLists(
    reader,
    {
      format: "anthropic",
      tools: (request.tools ?? []).filter((tool) => !tool.defer_loading),
      toolShape: anthropicTool,
      system: blocksOf(request.system ?? undefined).map(({ text = "", cache_control }) => ({
        text,
        ttl: cache_control ? ttlOf(cache_control) : undefined,
      })),
      messages: request.messages,
      messageShape: anthropicMessage,
    },
    circumstances,
  )
  const markers: Marker[] = [...lists.markers]
  // The top-level marker steps back past turn-scoped messages.
  const index = request.messages.findLastIndex((message) => message.clear_at !== "next_user_message")
  const position = lists.tools.seen.length + lists.system.length + (lists.messages.seen[index]?.positions ?? 0)
  if (request.cache_control && markers.at(-1)?.position !== position) {
    markers.push({ area: "messages", index, position, ttl: ttlOf(request.cache_control) })
  }
  return {
    ...lists,
    provider: "anthropic",
    model: request.model ?? "",
    purpose: request.max_tokens === 0 ? "pre-warm" : undefined,
    settings: anthropicSettings(request, circumstances.betas),
    markers,
    continues: request.thread?.type === "continue" ? request.thread.previous_message_id : undefined,
  }
}
