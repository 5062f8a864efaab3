import type { NeutralItem, OwnMarker, Role } from "@warmline/request"
import { signaturesIn } from "../openai/gateway.ts"
import { type Dialect, markerOf, optionOf, withMarker } from "./dialects.ts"
import type { Holder, Message, Part, Tool } from "./types.ts"

export function partsOf({ content }: Message): readonly Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content
}

/** The parts inside a tool result. */
export function innerParts({ output }: Part): readonly Part[] {
  return output?.type === "content" ? (output.value as Part[]) : []
}

/** What binds a reasoning part to its prefix. A provider leaves out reasoning that has none. */
export function signatureOf(dialect: Dialect, part: Part): unknown {
  return (
    optionOf(dialect, part, "signature") ??
    optionOf(dialect, part, "redactedData") ??
    optionOf(dialect, part, "redactedContent") ??
    optionOf(dialect, part, "itemId")
  )
}

/** Whether a reply's part other than reasoning is sent back to Claude. The rest is empty, or the provider's bookkeeping. */
export function isSentBack({ type, text, kind }: Part): boolean {
  if (type === "custom") return kind === "anthropic.mcp_tool_listing" || kind === "anthropic.fallback"
  return type === "text" ? text !== "" : type === "tool-call" || type === "tool-result"
}

/** What identifies a part that holds a server's compaction. It is only text to any other provider. */
export function compactionOf(dialect: Dialect, part: Part): string | undefined {
  if (optionOf(dialect, part, "type") !== "compaction") return undefined
  return part.text || (optionOf(dialect, part, "itemId") as string | undefined)
}

export function canCarryMarker(part: Part, message: Message): boolean {
  const controls = message.providerOptions?.anthropic
  if (controls?.clearAt) return false
  if (part.type === "text") return /\S/.test(part.text ?? "") || controls?.toolChanges !== undefined
  return part.type === "file" || part.type === "tool-call" || part.type === "tool-result"
}

/** Provider options are left out: they hold markers, and metadata that apps do not all store. */
function bare(part: Part): unknown {
  const { type, text, output, toolCallId, toolName, input } = part
  if (type === "text") return text
  if (type === "tool-call") return [type, toolCallId, toolName, input]
  if (!output) return { ...part, providerOptions: null }
  if (output.type === "content") return [type, toolCallId, innerParts(part).map(bare)]
  return [type, toolCallId, output.type, output.value ?? output.reason]
}

export const isImage = (part: Part): boolean => part.mediaType?.startsWith("image") === true

/** Markers are listed in the order that `remark` visits them: inner parts, output, part, and last the message. */
function neutralParts(dialect: Dialect, message: Message): NeutralItem {
  const content: unknown[] = []
  let markers: OwnMarker[] | undefined
  let thinking = dialect.name === "gateway" ? signaturesIn(optionOf(dialect, message, "reasoning_details")) : ""
  let compaction: string | undefined
  let images = false
  const parts = partsOf(message)
  const note = (holder: Holder, block: number): void => {
    const ttl = markerOf(dialect, holder)
    if (!ttl) return
    const part = parts[block]
    markers ??= []
    // A gateway moves a system message to the top, where its marker could come before one that lives longer.
    const isMoved = dialect.name === "gateway" && message.role === "system"
    markers.push({ block, position: block + 1, ttl, refused: isMoved || !part || !canCarryMarker(part, message) })
  }
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as Part
    if (part.type === "reasoning") {
      const signature = signatureOf(dialect, part)
      if (signature) thinking += `${signature}\n`
    } else if (part.text !== "") content.push(bare(part))
    if (dialect.name === "gateway") thinking += signaturesIn(optionOf(dialect, part, "reasoning_details"))
    compaction ??= compactionOf(dialect, part)
    images ||= isImage(part)
    if (part.output) {
      images ||= innerParts(part).some(isImage)
      for (const holder of [...innerParts(part), part.output]) note(holder, index)
    }
    note(part, index)
  }
  note(message, parts.length - 1)
  const role = (message.role === "tool" ? "user" : message.role) as Role
  // Only the Claude API counts parallel tool calls as one position. Too high a count costs no more than a spare marker.
  return {
    role,
    content,
    thinking,
    compaction,
    positions: parts.length,
    markers,
    images,
    isToolResult: message.role === "tool",
  }
}

/** Most messages are one text and nothing else, and a long history is read with far less garbage for knowing it. */
export function neutralMessage(dialect: Dialect, message: Message): NeutralItem {
  const parts = partsOf(message)
  const { type, text, providerOptions } = parts[0] ?? { type: "" }
  const plain = parts.length === 1 && type === "text" && text && !providerOptions && !message.providerOptions
  return plain ? { role: message.role as Role, content: [text], positions: 1 } : neutralParts(dialect, message)
}

export function neutralTool(dialect: Dialect, tool: Tool): NeutralItem {
  const ttl = markerOf(dialect, tool as Holder)
  const unmarked = withMarker(dialect, tool as Holder, undefined).providerOptions
  return {
    role: "tool-definition",
    content: { ...tool, providerOptions: unmarked?.[dialect.spaces[0] ?? ""] },
    ordered: tool.type === "function" ? tool.inputSchema : tool.args,
    positions: 1,
    markers: ttl ? [{ block: 0, position: 1, ttl }] : undefined,
  }
}
