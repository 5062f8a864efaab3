import type { Ttl } from "@warmline/models"
import type { NeutralItem, OwnMarker, Role } from "@warmline/request"

export interface CacheControl {
  readonly type: "ephemeral"
  readonly ttl?: Ttl
}

/** The few fields of a content block that bear on caching. */
export interface AnthropicBlock {
  readonly type: string
  readonly cache_control?: CacheControl | null
  readonly text?: string
  readonly id?: string
  readonly name?: string
  readonly tool_use_id?: string
  readonly caller?: { readonly type: string }
  readonly signature?: string
  readonly data?: unknown
  readonly input?: unknown
  readonly content?: unknown
  readonly tool_changes?: readonly unknown[] | null
}

export interface AnthropicMessage {
  readonly role: string
  readonly content?: string | readonly AnthropicBlock[] | undefined
  readonly clear_at?: string | null
}

export interface AnthropicTool {
  readonly type?: string
  readonly name?: string
  readonly mcp_server_name?: string
  readonly cache_control?: CacheControl | null
  readonly defer_loading?: boolean
  readonly default_config?: { readonly defer_loading?: boolean } | null
  readonly configs?: Readonly<Record<string, { readonly defer_loading?: boolean } | null>> | null
  readonly input_schema?: unknown
}

/** Whether a tool, or every tool of an MCP toolset, stays out of the prompt until it is loaded. */
export function isDeferred({ defer_loading, default_config, configs }: AnthropicTool): boolean {
  if (!default_config?.defer_loading) return Boolean(defer_loading)
  return Object.values(configs ?? {}).every((config) => config?.defer_loading !== false)
}

export function blocksOf(content: AnthropicMessage["content"]): readonly AnthropicBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])
}

export function isThinking(block: AnthropicBlock): boolean {
  return block.type === "thinking" || block.type === "redacted_thinking"
}

export function canCarryMarker(block: AnthropicBlock, message: AnthropicMessage): boolean {
  if (message.clear_at === "next_user_message") return false
  if (block.type === "text") return /\S/.test(block.text ?? "")
  return !isThinking(block) && block.type !== "mcp_tool_listing" && block.type !== "fallback"
}

export function ttlOf(marker: CacheControl): Ttl {
  return marker.ttl === "1h" ? "1h" : "5m"
}

/** The blocks inside a tool result, which can carry markers of their own. */
export function innerBlocks(block: AnthropicBlock): readonly AnthropicBlock[] {
  return Array.isArray(block.content) ? block.content : []
}

function isPlainText(block: AnthropicBlock): boolean {
  if (block.type !== "text") return false
  for (const key in block) {
    const known = key === "type" || key === "text" || key === "cache_control"
    if (!known && (block[key as keyof AnthropicBlock] ?? null) !== null) return false
  }
  return true
}

/** A block without its markers. Plain text is only its string, which is much quicker to digest. */
function unmarked(block: AnthropicBlock): unknown {
  if (isPlainText(block)) return block.text
  const bare = block.cache_control ? { ...block, cache_control: null } : block
  if (block.type === "tool_result" && typeof block.content === "string") return { ...bare, content: [block.content] }
  return Array.isArray(block.content) ? { ...bare, content: block.content.map(unmarked) } : bare
}

export function anthropicMessage(message: AnthropicMessage): NeutralItem {
  if (typeof message.content === "string" && message.role !== "system") {
    return { role: message.role as Role, content: [message.content], positions: 1 }
  }
  const content: unknown[] = []
  const ordered: unknown[] = []
  let markers: OwnMarker[] | undefined
  let thinking = ""
  let compaction: string | undefined
  let positions = 0
  let images = false
  const blocks = blocksOf(message.content)
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as AnthropicBlock
    const parallel = block.type === "tool_use" || block.type === "tool_result"
    if (!parallel || blocks[index - 1]?.type !== block.type) positions++
    if (isThinking(block)) thinking += `${block.signature ?? block.data}\n`
    else content.push(unmarked(block))
    if (block.input !== undefined) ordered.push(block.input)
    if (block.type === "compaction" && typeof block.content === "string") compaction = block.content
    for (const part of [...innerBlocks(block), block]) {
      images ||= part.type === "image"
      if (!part.cache_control) continue
      markers ??= []
      const refused = !canCarryMarker(part, message)
      markers.push({ block: index, position: positions, ttl: ttlOf(part.cache_control), refused })
    }
  }
  if (message.role === "system") content.push({ ...message, content: null })
  return {
    role: message.role as Role,
    content,
    ordered,
    thinking,
    compaction,
    positions,
    markers,
    images,
    isToolResult: blocks[0]?.type === "tool_result",
  }
}

/** A deferred tool is outside the cached prefix: leave those out of the list that is read. */
export function anthropicTool(tool: AnthropicTool): NeutralItem {
  return {
    role: "tool-definition",
    content: { ...tool, cache_control: null },
    ordered: tool.input_schema,
    positions: 1,
    markers: tool.cache_control ? [{ block: 0, position: 1, ttl: ttlOf(tool.cache_control) }] : undefined,
  }
}
