import { type AnthropicRequest, anthropicSettings } from "@warmline/audit/anthropic"
import {
  type AnthropicBlock,
  type AnthropicMessage,
  type AnthropicTool,
  blocksOf,
  ttlOf,
} from "@warmline/audit/anthropic-shape"
import { InvalidInputError } from "@warmline/core/errors"
import { checkObjects, type Reading, sortTools, type Wire } from "../format.ts"
import { anthropicFormat, cacheControl, withMarker } from "./format.ts"

export interface Params extends AnthropicRequest {
  readonly stream?: boolean
  readonly resumption?: { readonly type: string; readonly token?: string | null } | null
  readonly fallback_credit_token?: unknown
  readonly output_format?: unknown
}

type Tool = AnthropicTool & { readonly type?: string; readonly mcp_server_name?: string }

const toolName = (tool: Tool): string => tool.name ?? `${tool.type} ${tool.mcp_server_name}`

/** Blank blocks are refused by the provider. */
function ownSystem({ system }: Params): readonly AnthropicBlock[] {
  return blocksOf(system ?? undefined).filter(({ text = "" }) => /\S/.test(text))
}

/** A marker needs blocks, and some models miss the cache when a system message goes back to being a string. */
function inOneShape(message: AnthropicMessage): AnthropicMessage {
  return message?.role === "system" && typeof message.content === "string"
    ? { ...message, content: blocksOf(message.content) }
    : message
}

/** While a server-side tool waits for the results of the calls that it made, nothing else may be sent. */
function awaitsServerTool(messages: readonly AnthropicMessage[]): boolean {
  const blocks = blocksOf(messages.findLast((message) => message?.role === "assistant")?.content)
  return (blocks as ReadonlyArray<{ type: string; caller?: { type: string } }>).some(
    (block) => block?.type === "tool_use" && block.caller && block.caller.type !== "direct",
  )
}

function checkContent(field: string, content: unknown): void {
  if (typeof content !== "string") checkObjects(field, content, "a string or a list of blocks")
}

/** Throws `InvalidInputError`. */
export function readRequest(params: Params, betas?: readonly string[]): Reading<AnthropicMessage, AnthropicTool> {
  if (typeof params?.model !== "string" || !Array.isArray(params.messages)) {
    throw new InvalidInputError({ message: "A request needs a `model` and an array of `messages`." })
  }
  checkObjects("tools", params.tools)
  checkObjects("messages", params.messages)
  checkContent("system", params.system)
  for (const [index, { content }] of params.messages.entries()) checkContent(`messages[${index}].content`, content)
  if (blocksOf(params.system ?? undefined).some(({ text }) => typeof text !== "string")) {
    throw new InvalidInputError({
      message: "A block of the request's `system` has no text. Give each a string `text`.",
    })
  }
  if (params.thread) {
    const message =
      "warmline cannot serve a `thread` request, since it does not carry the history. Send the whole history " +
      "without `thread`. For a tool runner, use warmClient or pass `thread: false`."
    throw new InvalidInputError({ message })
  }
  const repeat = params.resumption?.token || params.fallback_credit_token
  return {
    format: anthropicFormat,
    provider: "anthropic",
    model: params.model,
    tools: sortTools(
      (params.tools ?? []).filter((tool) => !tool.defer_loading),
      toolName,
    ),
    deferredTools: (params.tools ?? []).filter((tool) => tool.defer_loading),
    system: ownSystem(params).map(({ text = "", cache_control }) => ({
      text,
      ttl: cache_control ? ttlOf(cache_control) : undefined,
    })),
    messages: params.messages.map(inOneShape),
    settings: anthropicSettings(params, betas),
    mode: repeat ? "repeat" : awaitsServerTool(params.messages) ? "closed" : undefined,
    slots: 4,
    // Only the Claude API is known to count parallel tool calls as one position, so elsewhere no lookback is assumed.
    reach: /anthropic\.|@/.test(params.model) ? 1 : undefined,
    automatic: params.cache_control ? ttlOf(params.cache_control) : undefined,
  }
}

export function writeRequest(params: Params, wire: Wire<AnthropicMessage, AnthropicTool>): Params {
  const own = ownSystem(params)
  const deferred = sortTools(
    (params.tools ?? []).filter((tool) => tool.defer_loading),
    toolName,
  )
  return {
    ...params,
    ...(params.tools && { tools: [...wire.tools, ...deferred.map((tool) => withMarker(tool, undefined))] }),
    system: wire.system.map(({ text, ttl }, index) =>
      withMarker({ ...own[index], type: "text", text: text.toWellFormed() }, ttl),
    ),
    messages: wire.messages,
    ...(wire.automatic && { cache_control: cacheControl(wire.automatic) }),
  }
}

/** Whether a request can be repeated with no output. With a thinking budget it cannot, and the budget is cached. */
export function canRenew(params: Params): boolean {
  return params.thinking?.type !== "enabled"
}

/** A request that only reads and writes the cache. */
export function renewalOf(params: Params): Params {
  const { stream, resumption, fallback_credit_token, compaction, diagnostics, ...rest } = params as Params &
    Record<string, unknown>
  // These settings are part of what is cached, and are refused with no output at all.
  const forced =
    params.output_config?.format || params.output_format || /^(any|tool)$/.test(params.tool_choice?.type ?? "")
  return { ...rest, max_tokens: forced ? 1 : 0 }
}
