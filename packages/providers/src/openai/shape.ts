import type { NeutralItem, Role } from "@warmline/request"
import type { CacheControl } from "../anthropic/shape.ts"

/** Anything that a gateway reads Anthropic's marker from. */
export interface Markable {
  readonly cache_control?: CacheControl | null
}

/** The few fields of a content part that bear on caching. */
export interface OpenAIPart extends Markable {
  readonly type?: string
  readonly text?: string
  readonly prompt_cache_breakpoint?: { readonly mode?: string; readonly ttl?: string } | null
}

/** A message of Chat Completions, or an input item of Responses. */
export interface OpenAIItem extends Markable {
  readonly type?: string | null
  readonly role?: string
  readonly id?: string | null
  readonly content?: string | readonly OpenAIPart[] | null
  readonly output?: unknown
  readonly tools?: unknown
  readonly encrypted_content?: string | null
  readonly tool_calls?: ReadonlyArray<Markable & { readonly type?: string }> | null
  /** The names that compatible servers and gateways give to a reply's reasoning. */
  readonly reasoning_content?: unknown
  readonly reasoning?: unknown
  readonly reasoning_details?: unknown
  readonly thinking_blocks?: unknown
}

export interface OpenAITool extends Markable {
  readonly type?: string
  readonly parameters?: unknown
  readonly name?: string
  readonly server_label?: string
  readonly function?: { readonly name?: string; readonly parameters?: unknown }
  readonly custom?: { readonly name?: string }
  readonly defer_loading?: boolean | null
}

export function partsOf(content: unknown): readonly OpenAIPart[] {
  if (typeof content === "string") return [{ type: "text", text: content }]
  return Array.isArray(content) ? content : []
}

/** Items that steer the model, but are neither a message nor a part of a reply. */
const controls = new Set(["additional_tools", "configuration_update", "current_time_reminder"])

export function isControl(item: OpenAIItem): boolean {
  return controls.has(item.type ?? "")
}

export function isInstruction(item: OpenAIItem): boolean {
  return (item.role === "system" || item.role === "developer") && !isControl(item)
}

export function withoutReasoning(item: OpenAIItem): OpenAIItem {
  const { reasoning_content, reasoning, reasoning_details, thinking_blocks, ...rest } = item
  return rest
}

function roleOf(item: OpenAIItem): Role {
  if (isInstruction(item) || isControl(item)) return "system"
  if (item.role) return item.role === "assistant" ? "assistant" : "user"
  return /_(output|response)$/.test(item.type ?? "") ? "user" : "assistant"
}

/** Text has three type names, and comes back with annotations that the model never reads. */
function bare(part: OpenAIPart): unknown {
  return typeof part.text === "string" ? part.text : { ...part, prompt_cache_breakpoint: null, cache_control: null }
}

/** What a response or an SDK helper adds to an item, and an app may or may not send back. */
const bookkeeping = {
  id: null,
  status: null,
  annotations: null,
  parsed: null,
  parsed_arguments: null,
  output_text: null,
  provider_specific_fields: null,
}

export function openaiItem(item: OpenAIItem): NeutralItem {
  if (item.type === "reasoning") {
    return {
      role: "assistant",
      content: null,
      thinking: item.encrypted_content ?? item.id ?? "reasoning",
      positions: 1,
    }
  }
  const field = item.role === undefined && item.output !== undefined ? "output" : "content"
  const parts = partsOf(item[field])
  const markers = parts.flatMap((part, block) =>
    part.prompt_cache_breakpoint
      ? [{ block, position: 1, ttl: part.prompt_cache_breakpoint.ttl === "12h" ? "1h" : "5m" } as const]
      : [],
  )
  const isReply = item.role === "assistant"
  const reasoning = isReply ? (item.reasoning_content ?? item.reasoning) : undefined
  const content = {
    ...(isReply ? withoutReasoning(item) : item),
    cache_control: null,
    ...(item.type !== "item_reference" && bookkeeping),
    ...(item.type === "message" && { type: null }),
    ...(parts.length > 0 && { [field]: parts.map(bare) }),
  }
  return {
    role: roleOf(item),
    isToolResult: roleOf(item) === "user" && item.role !== "user",
    content,
    reasoning: typeof reasoning === "string" ? reasoning : undefined,
    compaction: item.type === "compaction" ? (item.encrypted_content ?? undefined) : undefined,
    positions: 1,
    markers: markers.length > 0 ? markers : undefined,
  }
}

/** A deferred tool is outside the cached prefix: leave those out of the list that is read. */
export function openaiTool(tool: OpenAITool): NeutralItem {
  const ordered = tool.parameters ?? tool.function?.parameters
  return { role: "tool-definition", content: { ...tool, cache_control: null }, ordered, positions: 1 }
}
