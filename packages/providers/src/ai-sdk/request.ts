import type { RequestContext, SystemText, WritableRequest } from "@warmline/request"
import { countLeading, joinTexts } from "@warmline/request"
import { type Dialect, markerOf, optionOf, withMarker } from "./dialects.ts"
import { formats } from "./format.ts"
import { withSortedResults } from "./results.ts"
import type { Route } from "./route.ts"
import { routeFor } from "./route.ts"
import { partsOf, signatureOf } from "./shape.ts"
import type { Holder, LanguageModel, Message, Params, Tool } from "./types.ts"

/** One call of a language model. */
export interface ModelCall {
  readonly model: LanguageModel
  readonly params: Params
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
function ownSystem(prompt: readonly Message[], { dialect, own }: Route): [start: number, end: number] {
  const hoists = dialect.name === "anthropic" && !own.midConversationSystemMessages
  const start = hoists ? Math.max(0, prompt.findIndex(isSystem)) : 0
  const end = start + countLeading(prompt.slice(start), isSystem)
  return start > 0 && prompt.slice(start, end).some(hasControls) ? [0, 0] : [start, end]
}

/**
 * Whether a message is still there once the provider has dropped empty text and unsigned reasoning, as is left of a
 * reply that was stopped early. One that is not must not count as a reply: a system note before it would be refused.
 */
function reachesClaude(message: Message, { dialect, own }: Route): boolean {
  if (message.role !== "assistant") return true
  return partsOf(message).some((part) =>
    part.type === "reasoning" ? own.sendReasoning !== false && signatureOf(dialect, part) : part.text !== "",
  )
}

/** While a server-side tool waits for the results of the calls that it made, nothing else may be sent. */
function awaitsServerTool(dialect: Dialect, messages: readonly Message[]): boolean {
  const reply = messages.findLast(({ role }) => role === "assistant")
  const callers = reply
    ? partsOf(reply).map((part) => part.type === "tool-call" && optionOf(dialect, part, "caller"))
    : []
  return (
    messages.at(-1)?.role === "tool" &&
    callers.some((caller) => caller && (caller as { type: string }).type !== "direct")
  )
}

/** Anthropic's provider sets this field only when it streams, so `generateText` and `streamText` would differ in tools. */
function sameWhenStreamed(tool: Tool, { own }: Route): Tool {
  if (tool.type !== "function") return tool
  const anthropic = { eagerInputStreaming: own.toolStreaming !== false, ...tool.providerOptions?.anthropic }
  return { ...tool, providerOptions: { ...tool.providerOptions, anthropic } }
}

export function parseRequest(
  { model, params }: ModelCall,
  context: RequestContext,
): WritableRequest<ModelCall, Message, Tool> {
  const { modelId } = model
  const route = routeFor({ model, params, context })
  const { dialect } = route
  const prompt: readonly Message[] = params.prompt
  const [start, end] = ownSystem(prompt, route)
  // A blank system message would be refused, unless it is there for its options.
  const own = prompt
    .slice(start, end)
    .filter(({ content, providerOptions }) => providerOptions || /\S/.test(content as string))
  const history = prompt.toSpliced(start, end - start)
  const messages = dialect.name === "anthropic" ? history.filter((message) => reachesClaude(message, route)) : history
  const given = params.tools ?? []
  const claude = dialect.name === "anthropic" && modelId.includes("claude-")
  const tools = claude ? given.map((tool) => sameWhenStreamed(tool, route)) : given
  const deferred = (tool: Tool): boolean => optionOf(dialect, tool as Holder, "deferLoading") === true
  const { toolChoice, responseFormat, reasoning } = params

  function head(system: readonly SystemText[]): Message[] {
    const blocks = system.map(({ text, ttl }, index): Message => {
      const message = { ...own[index], role: "system", content: text.toWellFormed() }
      return own[index] && dialect.keepsOwn ? message : withMarker(dialect, message, ttl)
    })
    if (dialect.name !== "other") return blocks
    // Many chat templates take one system message only.
    const last = Math.max(0, own.length - 1)
    const content = joinTexts(blocks.slice(last).map((block) => block.content as string))
    return [...blocks.slice(0, last), { ...blocks[last], role: "system", content }]
  }

  return {
    ...{ format: formats[dialect.name], provider: dialect.name, model: modelId, messages, ...route.facts },
    tools: tools.filter((tool) => !deferred(tool)),
    deferredTools: tools.filter(deferred),
    system: own.map((message) => ({ text: message.content as string, ttl: markerOf(dialect, message) })),
    settings: {
      toolChoice: toolChoice?.type === "auto" ? undefined : toolChoice,
      responseFormat: responseFormat?.type === "json" ? responseFormat : undefined,
      reasoning,
      ...Object.fromEntries(cachedOptions.map((name) => [name, route.own[name]])),
    },
    mode: awaitsServerTool(dialect, messages) ? "closed" : undefined,
    write(planned) {
      const options: Holder = { providerOptions: route.providerOptions(planned) }
      const changes = {
        prompt: head(planned.system).concat(planned.messages.map(withSortedResults)),
        tools: params.tools && [...planned.tools, ...planned.deferredTools],
        ...(dialect.name === "anthropic" ? withMarker(dialect, options, planned.automatic) : options),
      }
      return { model, params: { ...params, ...changes } as Params }
    },
  }
}
