import { itemsOf, type OpenAIRequest, openaiSettings } from "@warmline/audit/openai"
import { isInstruction, type OpenAIItem, type OpenAITool, partsOf } from "@warmline/audit/openai-shape"
import { InvalidInputError } from "@warmline/core/errors"
import { type ModelOverrides, modelFor } from "@warmline/models/model"
import type { Call } from "../call.ts"
import {
  checkObjects,
  countLeading,
  joinTexts,
  mapStrings,
  type OwnSystemBlock,
  type Reading,
  sortTools,
} from "../format.ts"
import type { Intent } from "../options.ts"
import { cachingOf, isOpenAIModel, promptCacheKey, serverHistory } from "./caching.ts"
import { formats } from "./format.ts"

/** `"compatible"` is any other server with OpenAI's API, such as Ollama or vLLM. */
export type Server = "openai" | "compatible"

type Named = { readonly name?: string }
type Tool = OpenAITool & Named & { readonly function?: Named; readonly custom?: Named; readonly server_label?: string }

export interface Translation {
  readonly reading: Reading<OpenAIItem, OpenAITool>
  /** The request to send. */
  write(call: Call<OpenAIItem, OpenAITool>): OpenAIRequest
}

const toolName = (tool: Tool): string =>
  (tool.function ?? tool.custom ?? tool).name ?? `${tool.type} ${tool.server_label}`

function check(params: OpenAIRequest): void {
  const field = (["previous_response_id", "conversation"] as const).find((name) => params?.[name])
  if (field) {
    throw new InvalidInputError({ message: serverHistory(field, "append each response's `output` to `input`") })
  }
  const items = params && itemsOf(params)
  const described = typeof params?.model === "string" || (params as { prompt?: unknown } | undefined)?.prompt
  if (!described || !Array.isArray(items) || items.some((item) => typeof item !== "object" || item === null)) {
    const message = "A request needs a `model`, and either `input` (a string or items) or an array of `messages`."
    throw new InvalidInputError({ message })
  }
  checkObjects("tools", params.tools)
  for (const [index, { content }] of items.entries()) {
    const field = `${params.messages ? "messages" : "input"}[${index}].content`
    if (typeof content !== "string") checkObjects(field, content, "a string or a list of parts")
  }
  if (typeof (params.instructions ?? "") !== "string") {
    throw new InvalidInputError({ message: "The request's `instructions` must be a string." })
  }
}

function ownBlock({ content }: OpenAIItem): OwnSystemBlock {
  const parts = partsOf(content)
  const marked = parts.some((part) => part.prompt_cache_breakpoint)
  return { text: parts.map(({ text }) => text).join(""), ttl: marked ? "5m" : undefined }
}

/** The app's leading messages with `text` at the end of the last, or as the only one. */
function withSystemText(own: readonly OpenAIItem[], text: string, type: string): OpenAIItem[] {
  const last = own.at(-1) ?? { role: "system" }
  const { content } = last
  const joined = typeof content === "object" && content ? [...content, { type, text }] : joinTexts([content, text])
  return [...own.slice(0, -1), { ...last, content: joined }]
}

/** Reads a request to Responses or to Chat Completions. Throws `InvalidInputError`. */
export function translate(
  params: OpenAIRequest,
  { server: given, ttl, purpose }: Intent & { readonly server?: Server | undefined },
  models: ModelOverrides | undefined,
): Translation {
  check(params)
  const { model = "", instructions, prompt_cache_options: options } = params
  const responses = params.messages === undefined
  const server = given ?? (isOpenAIModel(model, models) ? "openai" : "compatible")
  const format = formats[server][responses ? "responses" : "chat"]
  const items = itemsOf(params)
  const own = items.slice(0, countLeading(items, isInstruction))
  const messages = items.slice(own.length)
  const tools = sortTools<Tool>(params.tools ?? [], toolName)
  const breakpoints = server === "openai" && modelFor(model, models).breakpoints
  const retention = params.prompt_cache_retention
  const { lengthen, ...caching } = cachingOf({ breakpoints, responses, options, retention, ttl })
  const system = [...(instructions ? [{ text: instructions }] : []), ...own.map(ownBlock)]

  function head(blocks: readonly OwnSystemBlock[]): { items: readonly OpenAIItem[]; instructions?: string } {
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
    reading: {
      format,
      provider: "openai",
      model,
      system,
      messages,
      offset: own.length,
      ...caching,
      accepts: { bindsThinking: false, ...(server === "compatible" && { systemMessages: false }) },
      tools: tools.filter((tool) => !tool.defer_loading),
      deferredTools: tools.filter((tool) => tool.defer_loading),
      settings: openaiSettings(params),
    },
    write(call) {
      const { wire } = call
      const { items, ...fields } = head(wire.system.slice(system.length))
      const cached = server === "openai" && purpose !== "count"
      return {
        ...params,
        ...(instructions && { instructions: instructions.toWellFormed() }),
        ...fields,
        ...(params.tools && { tools: [...wire.tools, ...tools.filter((tool) => tool.defer_loading)] }),
        [responses ? "input" : "messages"]: items.concat(wire.messages),
        ...(cached && params.prompt_cache_key === undefined && { prompt_cache_key: promptCacheKey(call) }),
        ...(cached && lengthen && { prompt_cache_options: { ...options, ttl: "12h" } }),
      }
    },
  }
}
