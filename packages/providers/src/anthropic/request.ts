import { InvalidInputError } from "@warmline/errors"
import { lineageOf, modelFor, platformOfModel, platformOfUrl, type Route, routeFor } from "@warmline/models"
import {
  checkContent,
  checkObjects,
  type ParsedRequest,
  type RequestContext,
  type WritableRequest,
} from "@warmline/request"
import { rulesOf } from "../route-rules.ts"
import { cacheControl, formatFor, withMarker } from "./format.ts"
import {
  type AnthropicBlock,
  type AnthropicMessage,
  type AnthropicTool,
  blocksOf,
  type CacheControl,
  isDeferred,
  ttlOf,
} from "./shape.ts"
import { toolChangesFor } from "./tool-changes.ts"

/** The fields of a Messages request that bear on caching. */
export interface AnthropicRequest {
  readonly model?: string
  readonly max_tokens?: number
  readonly stream?: boolean
  readonly tools?: readonly AnthropicTool[] | null
  readonly system?: string | readonly AnthropicBlock[] | null
  readonly messages: readonly AnthropicMessage[]
  readonly cache_control?: CacheControl | null
  readonly tool_choice?: {
    readonly type: string
    readonly name?: string
    readonly disable_parallel_tool_use?: boolean
  } | null
  readonly thinking?: { readonly type: string; readonly budget_tokens?: number } | null
  readonly output_config?: { readonly effort?: unknown; readonly format?: unknown } | null
  readonly output_format?: unknown
  readonly speed?: string | null
  readonly context_management?: unknown
  readonly compaction?: unknown
  readonly betas?: readonly string[]
  readonly thread?: { readonly type: string; readonly previous_message_id?: string } | null
  readonly resumption?: { readonly type: string; readonly token?: string | null } | null
  readonly fallback_credit_token?: unknown
}

const incomplete = "A request needs a `model` and an array of `messages`."
const threaded =
  "warmline cannot serve a `thread` request, since it does not carry the history. Send the whole history " +
  "without `thread`. For a tool runner, use warmClient or pass `thread: false`."

function check(request: AnthropicRequest): void {
  if (!Array.isArray(request?.messages)) throw new InvalidInputError({ message: incomplete })
  checkObjects("tools", request.tools)
  checkObjects("messages", request.messages)
  checkContent("system", request.system)
  for (const [index, { content }] of request.messages.entries()) checkContent(`messages[${index}].content`, content)
  const stray = request.messages.findIndex(({ role }) => role !== "user" && role !== "assistant" && role !== "system")
  if (stray >= 0) {
    throw new InvalidInputError({
      message: `The request's \`messages[${stray}]\` needs the role user, assistant or system.`,
    })
  }
  if (blocksOf(request.system ?? undefined).some(({ text }) => typeof text !== "string")) {
    throw new InvalidInputError({
      message: "A block of the request's `system` has no text. Give each a string `text`.",
    })
  }
}

/** The settings that can invalidate the cache. One that spells out its default counts as left out. */
function settingsOf(request: AnthropicRequest, betas: readonly string[] = []): ParsedRequest["settings"] {
  const { tool_choice: choice, thinking, speed } = request
  const allBetas = [...new Set([...betas, ...(request.betas ?? [])])].sort()
  return {
    speed: speed === "standard" ? undefined : speed,
    thinking: thinking && thinking.type !== "disabled" ? [thinking.type, thinking.budget_tokens] : undefined,
    "output_config.effort": request.output_config?.effort,
    "output_config.format": request.output_config?.format,
    tool_choice: choice?.type === "auto" && !choice.disable_parallel_tool_use ? undefined : choice,
    context_management: request.context_management,
    "anthropic-beta": allBetas.length > 0 ? allBetas : undefined,
  }
}

/** A marker needs blocks, and some models miss the cache when a system message goes back to being a string. */
function withSystemInBlocks(message: AnthropicMessage): AnthropicMessage {
  return message.role === "system" && typeof message.content === "string"
    ? { ...message, content: blocksOf(message.content) }
    : message
}

/** While a server-side tool has no result, or waits for the calls that it made, only tool results may be sent. */
function awaitsServerTool(messages: readonly AnthropicMessage[]): boolean {
  const answered = new Set<unknown>()
  let isLastReply = true
  for (let index = messages.findLastIndex(({ role }) => role === "user"); index >= 0; index--) {
    const { role, content } = messages[index] as AnthropicMessage
    const blocks = blocksOf(content)
    if (role === "user" && blocks.some(({ type }) => type !== "tool_result")) return false
    for (const { type, id, tool_use_id, caller } of blocks.toReversed()) {
      if (type.endsWith("_tool_result")) answered.add(tool_use_id)
      if (type.endsWith("_tool_use") && !answered.has(id)) return true
      if (isLastReply && type === "tool_use" && caller && caller.type !== "direct") return true
    }
    isLastReply &&= role !== "assistant"
  }
  return false
}

function hasUnsignedThinking({ content }: AnthropicMessage): boolean {
  return Array.isArray(content) && content.some(({ type, signature }) => type === "thinking" && !signature)
}

function routeOf({ model = "", messages }: AnthropicRequest, { url, models, ttl, isPlain }: RequestContext): Route {
  const host = platformOfUrl(url)
  // A host without a name here is most often a proxy that passes requests on as they are.
  const platform = host && host !== "gateway" && host !== "direct" ? host : platformOfModel(model, "anthropic")
  const route = routeFor({ wire: "messages", platform, model, models, ttl, isPlain })
  // An id that names no maker may stand for Claude, but not if its thinking comes unsigned, as a local server's does.
  const isLocal = route.bindsThinking && lineageOf(model).family === "unknown" && messages.some(hasUnsignedThinking)
  return isLocal ? { ...route, bindsThinking: false, checksSignatures: false } : route
}

export function parseRequest(
  request: AnthropicRequest,
  context: RequestContext,
): WritableRequest<AnthropicRequest, AnthropicMessage, AnthropicTool> {
  check(request)
  const { model, messages, thread } = request
  const tools = request.tools ?? []
  // Blank blocks are refused by the provider.
  const system = blocksOf(request.system ?? undefined).filter(({ text = "" }) => /\S/.test(text))
  // A summary made on demand stands for messages as they were sent, so its request may add no note to them.
  const isRepeat = request.resumption?.token || request.fallback_credit_token || request.compaction
  const route = routeOf(request, context)
  const rules = rulesOf(route, model ?? "")
  // A repeat is spelled for the model that got the first request, so only a limit of the route's own may be stated.
  const isSpelledByModel = isRepeat && route.systemMessages === modelFor(model ?? "", context.models).systemMessages
  // Without headers, betas can go only in the parameters, where just the SDK's beta endpoint takes them.
  const canAddBetas = context.canSetHeaders || request.betas !== undefined
  const takesToolChanges = canAddBetas && (route.toolChanges || (isSpelledByModel && !context.isPlain))
  return {
    ...rules,
    accepts: isSpelledByModel ? undefined : rules.accepts,
    refusesThinkingOf: isRepeat ? undefined : rules.refusesThinkingOf,
    format: { ...formatFor(route), toolChanges: takesToolChanges ? toolChangesFor(route, request) : undefined },
    provider: "anthropic",
    model: model ?? "",
    tools: tools.filter((tool) => !isDeferred(tool)),
    deferredTools: tools.filter(isDeferred),
    system: system.map(({ text = "", cache_control }) => ({
      text,
      ttl: cache_control ? ttlOf(cache_control) : undefined,
    })),
    messages,
    settings: settingsOf(request, context.betas),
    mode: isRepeat ? "repeat" : awaitsServerTool(messages) ? "closed" : undefined,
    automatic: request.cache_control ? ttlOf(request.cache_control) : undefined,
    isPrewarm: request.max_tokens === 0,
    serverHistory: thread?.type === "continue" ? { follows: thread.previous_message_id ?? "" } : undefined,
    unservable: typeof model !== "string" ? incomplete : thread ? threaded : undefined,
    write: (planned) => ({
      ...request,
      ...((request.tools || planned.tools.length > 0) && { tools: [...planned.tools, ...planned.deferredTools] }),
      ...(request.betas && { betas: [...new Set([...request.betas, ...(planned.betas ?? [])])] }),
      system: planned.system.map(({ text, ttl }, index) =>
        withMarker({ ...system[index], type: "text", text: text.toWellFormed() }, ttl),
      ),
      messages: planned.messages.map(withSystemInBlocks),
      ...(planned.automatic && { cache_control: cacheControl(planned.automatic) }),
    }),
    headers: ({ betas = [] }): Record<string, string> =>
      betas.length > 0 && !request.betas
        ? { "anthropic-beta": [...new Set([...(context.betas ?? []), ...betas])].join(",") }
        : {},
  }
}

/** A request that only reads and writes the cache. With a thinking budget there is none, and the budget is cached. */
export function renewalOf(request: AnthropicRequest): AnthropicRequest | undefined {
  if (request.thinking?.type === "enabled") return undefined
  const { stream, resumption, fallback_credit_token, compaction, diagnostics, ...rest } = request as AnthropicRequest &
    Record<string, unknown>
  // These settings are part of what is cached, and are refused with no output at all.
  const forced =
    request.output_config?.format || request.output_format || /^(any|tool)$/.test(request.tool_choice?.type ?? "")
  return { ...rest, max_tokens: forced ? 1 : 0 }
}
