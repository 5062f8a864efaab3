import type { NeutralItem, Role } from "@warmline/request"

/** The few fields of a content part that bear on caching. */
export interface OpenAIPart {
  readonly type?: string
  readonly text?: string
  readonly prompt_cache_breakpoint?: { readonly ttl?: string } | null
}

/** A message of Chat Completions, or an input item of Responses. */
export interface OpenAIItem {
  readonly type?: string | null
  readonly role?: string
  readonly id?: string | null
  readonly content?: string | readonly OpenAIPart[] | null
  readonly output?: unknown
  readonly encrypted_content?: string | null
}

export interface OpenAITool {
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

export function isInstruction(item: OpenAIItem): boolean {
  return item.role === "system" || item.role === "developer"
}

function roleOf(item: OpenAIItem): Role {
  if (isInstruction(item)) return "system"
  if (item.role) return item.role === "assistant" ? "assistant" : "user"
  return /_(output|response)$/.test(item.type ?? "") ? "user" : "assistant"
}

/** Text has three type names, and comes back with annotations that the model never reads. */
function bare(part: OpenAIPart): unknown {
  return typeof part.text === "string" ? part.text : { ...part, prompt_cache_breakpoint: null }
}

/** What a response or an SDK helper adds to an item, and an app may or may not send back. */
const bookkeeping = {
  id: null,
  status: null,
  annotations: null,
  parsed: null,
  parsed_arguments: null,
  output_text: null,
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
  const content = {
    ...item,
    ...(item.type !== "item_reference" && bookkeeping),
    ...(item.type === "message" && { type: null }),
    ...(parts.length > 0 && { [field]: parts.map(bare) }),
  }
  return {
    role: roleOf(item),
    content,
    compaction: item.type === "compaction" ? (item.encrypted_content ?? undefined) : undefined,
    positions: 1,
    markers: markers.length > 0 ? markers : undefined,
  }
}

/** A deferred tool is outside the cached prefix: leave those out of the list that is read. */
export function openaiTool(tool: OpenAITool): NeutralItem {
  return { role: "tool-definition", content: tool, ordered: tool.parameters ?? tool.function?.parameters, positions: 1 }
}
