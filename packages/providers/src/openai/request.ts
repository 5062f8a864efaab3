import { InvalidInputError } from "@warmline/errors"
import { modelFor } from "@warmline/models"
import {
  checkContent,
  checkObjects,
  countLeading,
  isFields,
  joinTexts,
  mapStrings,
  type ParsedRequest,
  type RequestContext,
  type ServerHistory,
  type SystemText,
  type WritableRequest,
} from "@warmline/request"
import { cachingOf, isOpenAIModel, promptCacheKey, serverHistory } from "./caching.ts"
import { formats } from "./format.ts"
import { lifetimes } from "./response.ts"
import { isInstruction, type OpenAIItem, type OpenAITool, partsOf } from "./shape.ts"

/** `"compatible"` is any other server with OpenAI's API, such as Ollama or vLLM. */
export type Server = "openai" | "compatible"

/** A request to Responses, which has `input`, or to Chat Completions, which has `messages`. */
export interface OpenAIRequest {
  readonly model?: string
  readonly instructions?: string | null
  readonly input?: string | readonly OpenAIItem[]
  readonly messages?: readonly OpenAIItem[]
  readonly tools?: readonly OpenAITool[] | null
  readonly previous_response_id?: string | null
  readonly conversation?: string | { readonly id: string } | null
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

function systemTexts(content: unknown): SystemText[] {
  return partsOf(content).map(({ text = "", prompt_cache_breakpoint }) => ({
    text,
    ttl: prompt_cache_breakpoint ? "5m" : undefined,
  }))
}

/** The app's leading messages with `text` at the end of the last, or as the only one. */
function withSystemText(own: readonly OpenAIItem[], text: string, type: string): OpenAIItem[] {
  const last = own.at(-1) ?? { role: "system" }
  const { content } = last
  const joined = typeof content === "object" && content ? [...content, { type, text }] : joinTexts([content, text])
  return [...own.slice(0, -1), { ...last, content: joined }]
}

/** `instructions` and the leading system messages are the request's system prompt. */
export function parseRequest(
  params: OpenAIRequest,
  { server: given, ttl, isCount, models }: RequestContext,
): WritableRequest<OpenAIRequest, OpenAIItem, OpenAITool> {
  check(params)
  const { model = "", instructions, prompt_cache_options: options } = params
  const responses = params.messages === undefined
  const server = (given as Server | undefined) ?? (isOpenAIModel(model, models) ? "openai" : "compatible")
  const format = formats[server][responses ? "responses" : "chat"]
  const items = itemsOf(params)
  const own = items.slice(0, countLeading(items, isInstruction))
  const messages = items.slice(own.length)
  const tools = params.tools ?? []
  const breakpoints = server === "openai" && modelFor(model, models).breakpoints
  const retention = params.prompt_cache_retention
  const { lengthen, ...caching } = cachingOf({ breakpoints, responses, options, retention, ttl })
  const system = [instructions || undefined, ...own.map(({ content }) => content)].flatMap(systemTexts)

  function head(blocks: readonly SystemText[]): { items: readonly OpenAIItem[]; instructions?: string } {
    const first = mapStrings(own, (text) => text.toWellFormed())
    // A compaction item stands for all the input before it, but never for `instructions`.
    const compacted = messages.some(({ type }) => type === "compaction")
    if (server === "openai" && !compacted) {
      const ours = blocks.map(({ text, ttl }) => {
        const message = format.systemNote(text)
        return (ttl && format.mark(message, ttl)) || message
      })
      return { items: [...first, ...ours] }
    }
    const text = joinTexts(blocks.map(({ text }) => text))
    return responses && (compacted || own.length === 0)
      ? { items: first, instructions: joinTexts([instructions, text]) }
      : { items: withSystemText(first, text, responses ? "input_text" : "text") }
  }

  return {
    ...{ format, provider: "openai", model, system, messages, offset: own.length, ...caching },
    accepts: { bindsThinking: false, ...(server === "compatible" && { systemMessages: false }) },
    tools: tools.filter((tool) => !tool.defer_loading),
    deferredTools: tools.filter((tool) => tool.defer_loading),
    settings: settingsOf(params),
    markersOnly: options?.mode === "explicit",
    statedLifetime: lifetimes.get(options?.ttl ?? retention ?? ""),
    isPrewarm: options?.prewarm,
    serverHistory: serverHistoryOf(params),
    unservable: whyUnservable(params),
    write(planned) {
      const { items, ...fields } = head(planned.system.slice(system.length))
      const cached = server === "openai" && !isCount
      const key = promptCacheKey(planned, breakpoints)
      return {
        ...params,
        ...(instructions && { instructions: instructions.toWellFormed() }),
        ...fields,
        ...(params.tools && { tools: [...planned.tools, ...planned.deferredTools] }),
        [responses ? "input" : "messages"]: items.concat(planned.messages),
        ...(cached && params.prompt_cache_key === undefined && { prompt_cache_key: key }),
        ...(cached && lengthen && { prompt_cache_options: { ...options, ttl: "12h" } }),
      }
    },
  }
}
