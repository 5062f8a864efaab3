import type { ExtraPass, Usage } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import { billingIfAny, type StatedCost, statedUsdOf, type Tokens, tokens, usageFromParts } from "@warmline/request"
import type { AnthropicBlock } from "./shape.ts"

export interface AnthropicUsage extends StatedCost {
  readonly input_tokens?: Tokens
  readonly output_tokens?: Tokens
  readonly cache_creation_input_tokens?: Tokens
  readonly cache_read_input_tokens?: Tokens
  readonly cache_creation?: { readonly ephemeral_1h_input_tokens?: Tokens } | null
  readonly server_tool_use?: { readonly web_search_requests?: Tokens } | null
  readonly iterations?: readonly Iteration[] | null
  readonly speed?: string | null
  readonly service_tier?: string | null
  readonly inference_geo?: string | null
}

interface Iteration extends AnthropicUsage {
  readonly type: string
  readonly model?: string | null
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

interface Passes {
  /** Those that the top-level counts add up: the passes of the model that answered. */
  readonly own: readonly Usage[]
  readonly extra: readonly ExtraPass[] | undefined
  readonly fallbackModel: string | undefined
}

const onePass: Passes = { own: [], extra: undefined, fallbackModel: undefined }

function modelOf({ model }: Iteration): string | undefined {
  return typeof model === "string" ? model : undefined
}

function passesOf(iterations: readonly Iteration[]): Passes {
  const fallback = iterations.findLast(({ type }) => type === "fallback_message")
  const fallbackModel = fallback && modelOf(fallback)
  const own: Usage[] = []
  const extra: ExtraPass[] = []
  for (const iteration of iterations) {
    const usage = anthropicUsage(iteration)
    const model = modelOf(iteration)
    const isAttempt = iteration.type === "message" || iteration.type === "fallback_message"
    if (isAttempt && (!fallback || (model ?? fallbackModel) === fallbackModel)) own.push(usage)
    // An attempt that was declined before any output is free, but for a few kinds of refusal.
    else if (!isAttempt || usage.output > 0) extra.push(model === undefined ? usage : { ...usage, model })
  }
  return { own, extra, fallbackModel }
}

function serverAction({ content, usage, context_management }: AnthropicResponse, { own }: Passes): Outcome["server"] {
  const blocks = Array.isArray(content) ? (content as readonly AnthropicBlock[]) : []
  if (blocks.some((block) => block.type === "compaction" && typeof block.content === "string")) return "compaction"
  if (context_management?.applied_edits?.length) return "context-edit"
  const looped =
    blocks.some(({ type }) => type === "server_tool_use" || type === "mcp_tool_use") ||
    Object.values(usage?.server_tool_use ?? {}).some(tokens) ||
    own.length > 1
  return looped ? "tools" : undefined
}

export function anthropicOutcome(message: AnthropicResponse): Outcome {
  const usage = message.usage ?? {}
  const passes = usage.iterations ? passesOf(usage.iterations) : onePass
  return {
    id: message.id,
    usage: anthropicUsage(usage),
    extra: passes.extra,
    fallbackModel: passes.fallbackModel,
    billing: billingIfAny({
      passes: passes.own.length > 1 ? passes.own : undefined,
      tier: usage.speed === "fast" ? "fast" : usage.service_tier === "batch" ? "batch" : undefined,
      regional: usage.inference_geo === "us" || undefined,
      webSearches: tokens(usage.server_tool_use?.web_search_requests) || undefined,
      statedUsd: statedUsdOf(usage),
    }),
    diagnosis: message.diagnostics?.cache_miss_reason?.type,
    server: serverAction(message, passes),
  }
}
