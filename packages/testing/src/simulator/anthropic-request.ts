import * as Schema from "effect/Schema"
import { definitionOf, isDeferred, isToolChange } from "./anthropic-tools.ts"
import { isCompaction } from "./binding.ts"
import { blocksOf, type Exchange } from "./exchange.ts"
import { checkJson } from "./measure.ts"
import { needsReasoning } from "./reasoning.ts"
import { maybe, refuse, shapeCheck } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage, WireRequest } from "./types.ts"

interface Amount {
  readonly type: string
  readonly value?: number
}

interface Edit {
  readonly type: string
  readonly trigger?: Amount
  readonly keep?: Amount | "all"
  readonly clear_at_least?: Amount
  readonly exclude_tools?: unknown
  readonly pause_after_compaction?: boolean
}

export interface MessagesRequest extends WireRequest {
  readonly messages: readonly WireMessage[]
  readonly max_tokens?: number
  readonly tool_choice?: { readonly type: string }
  readonly thinking?: {
    readonly type: string
    readonly budget_tokens?: number
    readonly block_binding?: { readonly prefix_mismatch_behavior?: string }
  }
  readonly output_config?: { readonly effort?: string; readonly format?: Json }
  readonly context_management?: { readonly edits?: readonly Edit[] }
  readonly diagnostics?: { readonly previous_message_id?: string | null }
  readonly thread?: { readonly type: string; readonly previous_message_id?: string }
}

const Typed = Schema.Struct({ type: Schema.String, text: maybe(Schema.String) })
// A server tool's result holds one object where other blocks hold a list.
const Inner = Schema.Union([Schema.String, Schema.Array(Typed), Schema.Record(Schema.String, Schema.Unknown)])
const Content = Schema.Union([Schema.String, Schema.Array(Schema.Struct({ ...Typed.fields, content: maybe(Inner) }))])

export const checkShape: (body: unknown) => void = shapeCheck(
  Schema.Struct({
    model: Schema.String,
    system: maybe(Content),
    tools: maybe(Schema.Array(Schema.Struct({ name: maybe(Schema.String) }))),
    messages: Schema.Array(
      Schema.Struct({ role: Schema.Literals(["user", "assistant", "system"]), content: maybe(Content) }),
    ),
    context_management: maybe(Schema.Struct({ edits: maybe(Schema.Array(Typed)) })),
  }),
)

export const betaOf = {
  binding: "thinking-binding-controls-2026-08-01",
  clearAt: "mid-conversation-system-clear-at-2026-08-21",
  effort: "mid-conversation-output-config-2026-07-01",
  toolChanges: "mid-conversation-tool-changes-2026-07-01",
  inlineTools: "inline-tools-2026-09-15",
  inlineMcp: "mcp-client-2026-09-15",
  threshold: "compact-2026-01-12",
  onDemand: "compact-2026-09-04",
  threads: "message-threads-2026-08-12",
} as const

function needBeta(exchange: Exchange, path: string, ...anyOf: string[]): void {
  if (!anyOf.some((beta) => exchange.betas.includes(beta))) refuse(`${path}: needs the anthropic-beta ${anyOf[0]}`)
}

export function thresholdOf(request: MessagesRequest): Edit | undefined {
  return request.context_management?.edits?.find((edit) => edit.type === "compact_20260112")
}

export function isTurnScoped(message: WireMessage): boolean {
  return message.clear_at === "next_user_message"
}

/** The refusals that concern everything but the prompt. */
export function checkSettings(request: MessagesRequest, exchange: Exchange): void {
  const { messages: _messages, system: _system, tools, ...settings } = request
  checkJson(settings)
  if (tools?.length && tools.every(isDeferred)) refuse("tools: at least one must not be deferred")
  if (request.thinking?.block_binding) needBeta(exchange, "thinking.block_binding", betaOf.binding)
  if (request.thread) needBeta(exchange, "thread", betaOf.threads)
  if (thresholdOf(request)) needBeta(exchange, "context_management", betaOf.threshold)
  if (request.compaction) {
    needBeta(exchange, "compaction", betaOf.onDemand)
    if (request.context_management) refuse("compaction: cannot be combined with context_management")
  }
  if (request.max_tokens !== 0) return
  const conflicts = {
    stream: request.stream,
    'thinking.type "enabled"': request.thinking?.type === "enabled",
    "output_config.format": request.output_config?.format,
    "a forced tool_choice": request.tool_choice?.type === "any" || request.tool_choice?.type === "tool",
  }
  for (const [name, used] of Object.entries(conflicts)) if (used) refuse(`max_tokens: 0 cannot be used with ${name}`)
}

function checkToolChange(block: ContentBlock, path: string, exchange: Exchange): void {
  const definition = definitionOf(block)
  needBeta(exchange, path, ...(definition ? [] : [betaOf.toolChanges]), betaOf.inlineTools)
  if (definition && !exchange.model.inlineTools) refuse(`${path}: this model takes no tool_definition`)
  const hasMcpBeta = exchange.betas.some((beta) => beta.startsWith("mcp-client-") && beta >= betaOf.inlineMcp)
  if (definition?.type === "mcp_toolset" && !hasMcpBeta) needBeta(exchange, path, betaOf.inlineMcp)
}

function checkSystemMessage(request: MessagesRequest, at: number, before: number, exchange: Exchange): void {
  const { messages } = request
  const message = messages[at] as WireMessage
  const path = `messages.${at}`
  const blocks = blocksOf(message.content)
  if (!exchange.model.systemMessages) refuse(`${path}: role "system" is not supported on ${request.model}`)
  if (message.clear_at) needBeta(exchange, `${path}.clear_at`, betaOf.clearAt)
  if (message.output_config) needBeta(exchange, `${path}.output_config`, betaOf.effort)
  if (blocks.length === 0 && message.output_config) return
  if (blocks.length === 0) refuse(`${path}: content must not be empty`)
  for (const block of blocks) {
    if (isTurnScoped(message) && (block.type !== "text" || block.cache_control)) {
      refuse(`${path}: a turn-scoped system message takes only text, without cache_control`)
    }
    if (isToolChange(block)) checkToolChange(block, path, exchange)
    else if (block.type !== "text") refuse(`${path}: a system message cannot hold a ${block.type} block`)
  }
  const previous = messages[before]
  const last = blocksOf(previous?.content).at(-1)
  if (previous?.role !== "user" && !(last && (last.type.endsWith("_tool_result") || isCompaction(last)))) {
    refuse(`${path}: a system message must follow a user message or a server tool's result`)
  }
}

/** DeepSeek and Kimi want each tool call back with its thinking, whatever came before it. */
export function checkReasoning(request: MessagesRequest, exchange: Exchange): void {
  if (!needsReasoning(request, exchange)) return
  for (const [at, { content }] of request.messages.entries()) {
    const types = blocksOf(content).map(({ type }) => type)
    if (types.includes("tool_use") && !types.includes("thinking")) {
      refuse(`messages.${at}: the thinking of a turn that calls a tool must be passed back`)
    }
  }
}

/** The refusals that concern the order of messages and of tool results. */
export function checkMessages(request: MessagesRequest, exchange: Exchange): void {
  const { messages } = request
  if (messages.length === 0) refuse("messages: at least one message is required")
  const unanswered = new Set<unknown>()
  const checkAnswered = (at: number): void => {
    if (unanswered.size === 0) return
    refuse(`messages.${at}: tool_use ids were found without tool_result blocks immediately after: ${[...unanswered]}`)
  }
  let before = -1
  let afterSystem = false
  for (let at = 0; at < messages.length; at++) {
    const { role, content } = messages[at] as WireMessage
    if (role === "system") {
      checkSystemMessage(request, at, before, exchange)
      afterSystem ||= Boolean(content?.length)
      continue
    }
    if (afterSystem && role === "user") refuse(`messages.${at - 1}: a system message must be last or precede a reply`)
    if (!content?.length && (role === "user" || at < messages.length - 1)) {
      refuse(`messages.${at}: content must not be empty`)
    }
    if (role === "assistant" && messages[before]?.role === "user") checkAnswered(at)
    for (const block of blocksOf(content) as ContentBlock[]) {
      if (isToolChange(block)) refuse(`messages.${at}: a ${block.type} block belongs in a system message`)
      if (block.type === "tool_use") unanswered.add(block.id)
      else if (block.type === "tool_result") {
        if (!unanswered.delete(block.tool_use_id)) {
          refuse(`messages.${at}: tool_result ${block.tool_use_id} has no tool_use in the previous message`)
        }
      } else if (role === "user") checkAnswered(at)
    }
    before = at
    afterSystem = false
  }
  if (messages[before]?.role === "user") checkAnswered(before)
}
