import type { RequestContext, SystemText, WritableRequest } from "@warmline/request"
import { countLeading, joinTexts } from "@warmline/request"
import { type Dialect, markerOf, optionOf, withMarker } from "./dialects.ts"
import { formatFor } from "./format.ts"
import { withSortedKeys } from "./results.ts"
import { type Destination, destinationOf } from "./route.ts"
import { isSentBack, partsOf, signatureOf } from "./shape.ts"
import { toolChangesFor } from "./tool-changes.ts"
import type { Holder, LanguageModel, Message, Params, Tool } from "./types.ts"

/** One call of a language model. */
export interface ModelCall {
  readonly model: LanguageModel
  readonly params: Params
  /** What `passesToolChanges` says of the model. */
  readonly takesToolChanges?: boolean
}

/** The provider options that can invalidate a cache. */
const cachedOptions = `thinking effort speed disableParallelToolUse contextManagement anthropicBeta reasoningConfig
  additionalModelRequestFields promptCacheKey reasoningEffort textVerbosity serviceTier`.split(/\s+/)

const isSystem = ({ role }: Message): boolean => role === "system"

function hasControls({ providerOptions }: Message): boolean {
  const { clearAt, effort, toolChanges } = providerOptions?.anthropic ?? {}
  return Boolean(clearAt ?? effort ?? toolChanges)
}

/** Where the app's system prompt is. With none at the start, Anthropic's provider takes the first that it meets. */
function ownSystem(prompt: readonly Message[], { dialect, own }: Destination): [start: number, end: number] {
  const hoists = dialect.name === "anthropic" && !own.midConversationSystemMessages
  const start = hoists ? Math.max(0, prompt.findIndex(isSystem)) : 0
  const end = start + countLeading(prompt.slice(start), isSystem)
  return start > 0 && prompt.slice(start, end).some(hasControls) ? [0, 0] : [start, end]
}

/**
 * Whether a message is still there once the provider has dropped what is left of a reply that was stopped early,
 * such as unsigned reasoning. One that is not must not count as a reply: a system note before it would be refused.
 */
function reachesClaude(message: Message, { dialect, own }: Destination): boolean {
  if (message.role !== "assistant") return true
  return partsOf(message).some((part) =>
    part.type === "reasoning" ? own.sendReasoning !== false && signatureOf(dialect, part) : isSentBack(part),
  )
}

/** While a server-side tool has no result, or waits for the calls that it made, only tool results may be sent. */
function awaitsServerTool(dialect: Dialect, messages: readonly Message[]): boolean {
  const end = messages.findLastIndex(({ role }) => role === "user" || role === "tool")
  const loop = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1, end + 1)
  const parts = loop.flatMap(partsOf)
  const answered = new Set(parts.map(({ type, toolCallId }) => type === "tool-result" && toolCallId))
  if (parts.some(({ providerExecuted, toolCallId }) => providerExecuted && !answered.has(toolCallId))) return true
  const reply = loop.findLast(({ role }) => role === "assistant")
  return (reply ? partsOf(reply) : []).some((part) => {
    const caller = part.type === "tool-call" && (optionOf(dialect, part, "caller") as { type: string } | undefined)
    return caller && caller.type !== "direct"
  })
}

/** OpenRouter's provider would copy the marker of a tool message to each of its results. */
function withOneMarker(dialect: Dialect, message: Message): Message {
  const ttl = message.role === "tool" ? markerOf(dialect, message) : undefined
  const parts = partsOf(message)
  const last = parts.at(-1)
  if (!ttl || !last) return message
  return { ...withMarker(dialect, message, undefined), content: parts.with(-1, withMarker(dialect, last, ttl)) }
}

function historyFor(destination: Destination, messages: readonly Message[]): readonly Message[] {
  const { dialect } = destination
  if (dialect.name === "gateway") return messages.map((message) => withOneMarker(dialect, message))
  return dialect.name === "anthropic" ? messages.filter((message) => reachesClaude(message, destination)) : messages
}

/** Anthropic's provider sets this field only when it streams, so `generateText` and `streamText` would differ in tools. */
function sameWhenStreamed(tool: Tool, { own }: Destination): Tool {
  if (tool.type !== "function") return tool
  const anthropic = { eagerInputStreaming: own.toolStreaming !== false, ...tool.providerOptions?.anthropic }
  return { ...tool, providerOptions: { ...tool.providerOptions, anthropic } }
}

export function parseRequest(
  { model, params, takesToolChanges }: ModelCall,
  context: RequestContext,
): WritableRequest<ModelCall, Message, Tool> {
  const { modelId } = model
  const destination = destinationOf({ model, params, context })
  const { dialect, route, facts } = destination
  const prompt: readonly Message[] = params.prompt
  const [start, end] = ownSystem(prompt, destination)
  // A blank system message would be refused, unless it is there for its options.
  const own = prompt
    .slice(start, end)
    .filter(({ content, providerOptions }) => providerOptions || /\S/.test(content as string))
  const messages = historyFor(destination, prompt.toSpliced(start, end - start))
  const provider = dialect.name === "gateway" ? (route.needsMarkers ? "anthropic" : "other") : dialect.name
  const given = params.tools ?? []
  const claude = dialect.name === "anthropic" && modelId.includes("claude-") && !context.isPlain
  const tools = claude ? given.map((tool) => sameWhenStreamed(tool, destination)) : given
  const deferred = (tool: Tool): boolean => optionOf(dialect, tool as Holder, "deferLoading") === true
  const { toolChoice, responseFormat, reasoning } = params

  function head(system: readonly SystemText[]): Message[] {
    const blocks = system.map(({ text, ttl }, index): Message => {
      const message = { ...own[index], role: "system", content: text.toWellFormed() }
      return own[index] && dialect.keepsOwn ? message : withMarker(dialect, message, ttl)
    })
    if (provider !== "other") return blocks
    // Many chat templates take one system message only.
    const last = Math.max(0, own.length - 1)
    const content = joinTexts(blocks.slice(last).map((block) => block.content as string))
    const joined: Message = { ...blocks[last], role: "system", content }
    return [...blocks.slice(0, last), withMarker(dialect, joined, system.slice(last).findLast(({ ttl }) => ttl)?.ttl)]
  }

  const toolChanges = takesToolChanges ? toolChangesFor(destination, params) : undefined
  return {
    ...{ format: { ...formatFor(dialect, route), toolChanges }, provider, model: modelId, messages, ...facts },
    tools: tools.filter((tool) => !deferred(tool)),
    deferredTools: tools.filter(deferred),
    system: own.map((message) => ({ text: message.content as string, ttl: markerOf(dialect, message) })),
    settings: {
      toolChoice: toolChoice?.type === "auto" ? undefined : toolChoice,
      responseFormat: responseFormat?.type === "json" ? responseFormat : undefined,
      reasoning,
      ...Object.fromEntries(cachedOptions.map((name) => [name, destination.own[name]])),
    },
    mode: dialect.name === "anthropic" && awaitsServerTool(dialect, messages) ? "closed" : undefined,
    write(planned) {
      const options: Holder = { providerOptions: destination.providerOptions(planned) }
      const changes = {
        prompt: head(planned.system).concat(planned.messages.map(withSortedKeys)),
        tools: params.tools || planned.tools.length > 0 ? [...planned.tools, ...planned.deferredTools] : undefined,
        ...(dialect.name === "anthropic" ? withMarker(dialect, options, planned.automatic) : options),
      }
      return { model, params: { ...params, ...changes } as Params }
    },
    headers: (planned) => (route.keyHeader ? { [route.keyHeader]: planned.cacheKeys.session } : {}),
  }
}
