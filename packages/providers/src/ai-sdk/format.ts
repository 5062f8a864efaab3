import type { Route, Ttl } from "@warmline/models"
import { type MessageFormat, mapStrings } from "@warmline/request"
import { type Dialect, markerOf, withMarker } from "./dialects.ts"
import { withTextInResult } from "./results.ts"
import { canCarryMarker, innerParts, isImage, isSentBack, neutralMessage, neutralTool, partsOf } from "./shape.ts"
import { toolResults } from "./tool-results.ts"
import type { Holder, Message, Part, Tool } from "./types.ts"

function withInnerParts(part: Part, value: readonly Part[]): Part {
  return { ...part, output: { ...part.output, type: "content", value } }
}

function mark(dialect: Dialect, route: Route, message: Message, ttl: Ttl): Message | undefined {
  const openai = dialect.name === "openai"
  // Both kinds of provider drop a marker on a reply's part, and a gateway moves a system message to the top.
  if ((openai || dialect.name === "gateway") && message.role === "assistant") return undefined
  if (message.role === "system" && !route.systemMessages) return undefined
  const parts = partsOf(message)
  const index = parts.findLastIndex(
    (part) => canCarryMarker(part, message) && (route.marksDocuments || part.type !== "file" || isImage(part)),
  )
  const part = parts[index]
  if (!part) return undefined
  if (message.role === "system") return withMarker(dialect, message, ttl)
  // Responses reads no breakpoint from a tool result that has parts of its own.
  const inner = openai ? innerParts(part) : []
  const last = inner.at(-1)
  const marked = last
    ? withInnerParts(part, inner.with(-1, withMarker(dialect, last, ttl)))
    : withMarker(dialect, part, ttl)
  return { ...message, content: parts.with(index, marked) }
}

function remark(dialect: Dialect, message: Message, ttls: ReadonlyArray<Ttl | undefined>): Message {
  let next = 0
  const set = <H extends Holder>(holder: H): H =>
    markerOf(dialect, holder) ? withMarker(dialect, holder, ttls[next++]) : holder
  if (typeof message.content === "string") return set(message)
  const content = message.content.map((given) => {
    const part = given.output?.type === "content" ? withInnerParts(given, innerParts(given).map(set)) : given
    return set(part.output ? { ...part, output: set(part.output) } : part)
  })
  return set({ ...message, content })
}

/** OpenRouter's provider sends back the reasoning that it finds in the options of any part. */
function withoutReasoningDetails<H extends Holder>(holder: H): H {
  const { reasoning_details, ...openrouter } = holder.providerOptions?.openrouter ?? {}
  return reasoning_details ? { ...holder, providerOptions: { ...holder.providerOptions, openrouter } } : holder
}

export function formatFor(dialect: Dialect, route: Route): MessageFormat<Message, Tool> {
  return {
    name: `ai-sdk ${dialect.name}`,
    neutralMessage: (message) => neutralMessage(dialect, message),
    neutralTool: (tool) => neutralTool(dialect, tool),
    toolName: ({ name }) => name,
    withoutThinking(message) {
      if (!route.checksSignatures) return message
      const content = partsOf(message)
        .filter(({ type }) => type !== "reasoning")
        .map(withoutReasoningDetails)
      // A provider drops a message with no content, and a system note before it would then be refused.
      const said = content.some(isSentBack)
      return { ...withoutReasoningDetails(message), content: said ? content : [{ type: "text", text: "(no reply)" }] }
    },
    mapText: mapStrings,
    toolResults,
    withUserNote(message, text) {
      const note = { type: "text", text }
      const parts = partsOf(message)
      if (message.role === "user") return [{ ...message, content: [...parts, note] }]
      const index = route.userAfterTool ? -1 : parts.findLastIndex(({ type }) => type === "tool-result")
      if (index < 0) return [message, { role: "user", content: [note] }]
      return [{ ...message, content: parts.with(index, withTextInResult(parts[index] as Part, text)) }]
    },
    systemNote: (text) => ({ role: "system", content: text }),
    mark: (message, ttl) => mark(dialect, route, message, ttl),
    remark: (message, ttls) => (dialect.keepsOwn ? message : remark(dialect, message, ttls)),
    markTool: (tool, ttl) => (tool.type === "function" ? withMarker(dialect, tool, ttl) : tool),
  }
}
