import type { Ttl } from "@warmline/models"
import { type MessageFormat, mapStrings } from "@warmline/request"
import { type Dialect, type DialectName, dialects, markerOf, withMarker } from "./dialects.ts"
import { canCarryMarker, innerParts, neutralMessage, neutralTool, partsOf } from "./shape.ts"
import type { Holder, Message, Part, Tool } from "./types.ts"

function withInnerParts(part: Part, value: readonly Part[]): Part {
  return { ...part, output: { ...part.output, type: "content", value } }
}

function mark(dialect: Dialect, message: Message, ttl: Ttl): Message | undefined {
  const openai = dialect.name === "openai"
  const parts = partsOf(message)
  const index = parts.findLastIndex((part) => canCarryMarker(part, message))
  const part = parts[index]
  if (!part || (openai && message.role === "assistant")) return undefined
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

function formatFor(dialect: Dialect): MessageFormat<Message, Tool> {
  return {
    name: `ai-sdk ${dialect.name}`,
    neutralMessage: (message) => neutralMessage(dialect, message),
    neutralTool: (tool) => neutralTool(dialect, tool),
    toolName: ({ name }) => name,
    withoutThinking(message) {
      const content = partsOf(message).filter(({ type }) => type !== "reasoning")
      // A provider drops a message with no content, and a system note before it would then be refused.
      const said = content.some(({ text }) => text !== "")
      return { ...message, content: said ? content : [{ type: "text", text: "(no reply)" }] }
    },
    mapText: mapStrings,
    withUserNote(message, text) {
      const note = { type: "text", text }
      if (message.role !== "user") return [message, { role: "user", content: [note] }]
      return [{ ...message, content: [...partsOf(message), note] }]
    },
    systemNote: (text) => ({ role: "system", content: text }),
    mark: (message, ttl) => mark(dialect, message, ttl),
    remark: (message, ttls) => (dialect.keepsOwn ? message : remark(dialect, message, ttls)),
    markTool: (tool, ttl) => (tool.type === "function" ? withMarker(dialect, tool, ttl) : tool),
  }
}

export const formats: Readonly<Record<DialectName, MessageFormat<Message, Tool>>> = {
  anthropic: formatFor(dialects.anthropic),
  bedrock: formatFor(dialects.bedrock),
  openai: formatFor(dialects.openai),
  other: formatFor(dialects.other),
}
