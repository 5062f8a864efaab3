import type { Usage } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import { type Tokens, tokens, usageFromParts } from "@warmline/request"
import type { AnthropicBlock } from "./shape.ts"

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
export interface AnthropicResponse {
  readonly role?: string
  readonly id?: string
  readonly model?: string
  readonly content?: readonly AnthropicBlock[]
  readonly stop_reason?: string | null
  readonly usage?: AnthropicUsage
  readonly diagnostics?: { readonly cache_miss_reason?: { readonly type: string } | null } | null
  readonly context_management?: { readonly applied_edits?: readonly unknown[] } | null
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

function serverAction({ content, usage, context_management }: AnthropicResponse): Outcome["server"] {
  const blocks = Array.isArray(content) ? (content as readonly AnthropicBlock[]) : []
  if (blocks.some((block) => block.type === "compaction" && typeof block.content === "string")) return "compaction"
  if (context_management?.applied_edits?.length) return "context-edit"
  const looped =
    blocks.some(({ type }) => type === "server_tool_use" || type === "mcp_tool_use") ||
    Object.values(usage?.server_tool_use ?? {}).some(tokens) ||
    (usage?.iterations ?? []).filter(({ type }) => type === "message").length > 1
  return looped ? "tools" : undefined
}

export function anthropicOutcome(message: AnthropicResponse): Outcome {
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
