import { InvalidInputError } from "@warmline/errors"
import { type Platform, platformOfModel, platformOfUrl, routeFor } from "@warmline/models"
import {
  checkContent,
  checkObjects,
  countLeading,
  isFields,
  type ParsedRequest,
  type RequestContext,
  type ServerHistory,
  type WritableRequest,
} from "@warmline/request"
import { type CacheControl, ttlOf } from "../anthropic/shape.ts"
import { cachingOf, routingKey, serverHistory } from "./caching.ts"
import { formatFor } from "./format.ts"
import { gatewayFormat, leftOut } from "./gateway.ts"
import { headWith, systemTexts } from "./head.ts"
import { lifetimes } from "./response.ts"
import { isInstruction, type OpenAIItem, type OpenAITool } from "./shape.ts"
import { choiceOf, type ToolFields, toolChangesFor, withoutCompactedChanges } from "./tool-changes.ts"

/** `"compatible"` is a server that takes only the basics of OpenAI's API, such as Ollama or vLLM. */
export type Server = "openai" | "openrouter" | "compatible"

/** A request to Responses, which has `input`, or to Chat Completions, which has `messages`. */
export interface OpenAIRequest extends ToolFields {
  readonly model?: string
  readonly instructions?: string | null
  readonly input?: string | readonly OpenAIItem[]
  readonly previous_response_id?: string | null
  readonly conversation?: string | { readonly id: string } | null
  readonly cache_control?: CacheControl | null
  readonly session_id?: string | null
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

/** The settings that OpenAI's own diagnostics give as reasons for a miss. */
function settingsOf(request: OpenAIRequest): ParsedRequest["settings"] {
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

function itemsOf({ input, messages }: OpenAIRequest): readonly OpenAIItem[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : (input ?? messages ?? [])
}

const incomplete = "A request needs a `model`, and either `input` (a string or items) or an array of `messages`."

function whyUnservable(params: OpenAIRequest): string | undefined {
  const field = (["previous_response_id", "conversation"] as const).find((name) => params[name])
  if (field) return serverHistory(field, "append each response's `output` to `input`")
  return typeof params.model === "string" || "prompt" in params ? undefined : incomplete
}

function serverHistoryOf({
  previous_response_id: follows,
  conversation: given,
}: OpenAIRequest): ServerHistory | undefined {
  const conversation = typeof given === "string" ? given : given?.id
  return follows || conversation ? { follows: follows ?? "", conversation } : undefined
}

function check(params: OpenAIRequest): void {
  const items = params && itemsOf(params)
  if (!Array.isArray(items) || !items.every(isFields)) throw new InvalidInputError({ message: incomplete })
  checkObjects("tools", params.tools)
  for (const [index, { content }] of items.entries()) {
    checkContent(`${params.messages ? "messages" : "input"}[${index}].content`, content)
  }
  if (typeof (params.instructions ?? "") !== "string") {
    throw new InvalidInputError({ message: "The request's `instructions` must be a string." })
  }
}

function platformOf(model: string, { server, url, models }: RequestContext): Platform {
  if (server) return server === "openai" ? "direct" : (server as Platform)
  return platformOfUrl(url) ?? platformOfModel(model, "openai", models)
}

export function parseRequest(
  params: OpenAIRequest,
  context: RequestContext,
): WritableRequest<OpenAIRequest, OpenAIItem, OpenAITool> {
  check(params)
  const { ttl, isCount, isPlain, models } = context
  const { model = "", instructions, prompt_cache_options: options, prompt_cache_retention: retention } = params
  const responses = params.messages === undefined
  const platform = platformOf(model, context)
  const route = routeFor({ wire: responses ? "responses" : "chat", platform, model, models, ttl, isPlain })
  const isGateway = route.needsMarkers || route.marker === "cache_control"
  const type = responses ? "input_text" : "text"
  const base = formatFor(route, { type, keepsStrings: platform !== "direct" && !isGateway })
  const items = itemsOf(params)
  const format = isGateway
    ? gatewayFormat(base, route, type)
    : { ...base, toolChanges: toolChangesFor(route, params, items) }
  const own = { instructions, items: items.slice(0, countLeading(items, isInstruction)) }
  const messages = items.slice(own.items.length)
  const system = systemTexts(own)
  const tools = params.tools ?? []
  const { lengthen, ...caching } = cachingOf(route, { model, responses, options, retention, ttl })
  const automatic = route.needsMarkers && params.cache_control ? ttlOf(params.cache_control) : undefined

  return {
    ...{ format, model, system, messages, offset: own.items.length, ...caching },
    provider: route.needsMarkers ? "anthropic" : "openai",
    ...(automatic && { automatic }),
    // Markers of five minutes may not come before the app's own of an hour.
    ...(automatic === "1h" && route.lifetime !== undefined && { slots: 0 }),
    tools: tools.filter((tool) => !tool.defer_loading),
    deferredTools: tools.filter((tool) => tool.defer_loading),
    settings: settingsOf(params),
    statedLifetime: lifetimes.get(options?.ttl ?? retention ?? ""),
    isPrewarm: options?.prewarm,
    serverHistory: serverHistoryOf(params),
    unservable: whyUnservable(params),
    write(planned) {
      const form = isPlain ? "text" : isGateway ? "parts" : platform === "direct" ? "messages" : "text"
      const isCompacted = responses && messages.some(({ type }) => type === "compaction")
      const blocks = planned.system.slice(system.length)
      const head = headWith(own, blocks, { route, format, type, form, isCompacted })
      const text = head.instructions ?? instructions
      const { keyField } = route
      const history = withoutCompactedChanges(planned.messages, messages).filter((item) => item !== leftOut)
      return {
        ...params,
        ...(text && { instructions: text.toWellFormed() }),
        ...((params.tools || planned.tools.length > 0) && { tools: [...planned.tools, ...planned.deferredTools] }),
        ...(planned.allowedTools && { tool_choice: choiceOf(planned.allowedTools, params) }),
        [responses ? "input" : "messages"]: head.items.concat(history),
        ...(!isCount && keyField && params[keyField] === undefined && { [keyField]: routingKey(planned, route) }),
        ...(!isCount && lengthen && { prompt_cache_options: { ...options, ttl: "12h" } }),
      }
    },
    headers: (planned) =>
      route.keyHeader && !params.session_id ? { [route.keyHeader]: routingKey(planned, route) } : {},
  }
}
