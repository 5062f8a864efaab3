import type { Route, Ttl } from "@warmline/models"
import { joinTexts, type MessageFormat, mapStrings } from "@warmline/request"
import {
  type AnthropicBlock,
  type AnthropicMessage,
  type AnthropicTool,
  anthropicMessage,
  anthropicTool,
  blocksOf,
  type CacheControl,
  canCarryMarker,
  innerBlocks,
  isThinking,
  ttlOf,
} from "./shape.ts"
import { toolResults } from "./tool-results.ts"

export function cacheControl(ttl: Ttl): CacheControl {
  return ttl === "1h" ? { type: "ephemeral", ttl } : { type: "ephemeral" }
}

/** The block with this marker or with none, and the very same block if that is what it has. */
export function withMarker<Block extends { readonly cache_control?: CacheControl | null }>(
  block: Block,
  ttl: Ttl | undefined,
): Block {
  const { cache_control: marker, ...rest } = block
  if ((marker ? ttlOf(marker) : undefined) === ttl) return block
  return (ttl ? { ...block, cache_control: cacheControl(ttl) } : rest) as Block
}

type AnthropicFormat = MessageFormat<AnthropicMessage, AnthropicTool>

export const anthropicFormat: AnthropicFormat = {
  name: "anthropic",
  neutralMessage: anthropicMessage,
  neutralTool: anthropicTool,
  toolName: (tool) => tool.name ?? `${tool.type} ${tool.mcp_server_name}`,

  withoutThinking(message) {
    const content = blocksOf(message.content).filter((block) => !isThinking(block))
    // A message with no content is refused.
    return { ...message, content: content.length > 0 ? content : [{ type: "text", text: "(no reply)" }] }
  },

  mapText: mapStrings,
  toolResults,

  withUserNote: (message, text) => [{ ...message, content: [...blocksOf(message.content), { type: "text", text }] }],

  systemNote: (text) => ({ role: "system", content: [{ type: "text", text }] }),

  mark(message, ttl) {
    const blocks = blocksOf(message.content)
    const index = blocks.findLastIndex((block) => canCarryMarker(block, message))
    return index < 0
      ? undefined
      : { ...message, content: blocks.with(index, withMarker(blocks[index] as AnthropicBlock, ttl)) }
  },

  remark(message, ttls) {
    let next = 0
    const set = (block: AnthropicBlock): AnthropicBlock =>
      block.cache_control ? withMarker(block, ttls[next++]) : block
    const content = blocksOf(message.content).map((block) =>
      set(
        innerBlocks(block).some((inner) => inner.cache_control)
          ? { ...block, content: innerBlocks(block).map(set) }
          : block,
      ),
    )
    return { ...message, content }
  },

  markTool: withMarker,
}

function withNoteInResult(message: AnthropicMessage, text: string): readonly AnthropicMessage[] {
  const blocks = blocksOf(message.content)
  const result = blocks.at(-1)
  // A result that loads tools may hold nothing else.
  if (result?.type !== "tool_result" || innerBlocks(result).some(({ type }) => type === "tool_reference")) {
    return anthropicFormat.withUserNote(message, text)
  }
  const content = Array.isArray(result.content)
    ? [...result.content, { type: "text", text }]
    : joinTexts([result.content as string | undefined, text])
  return [{ ...message, content: blocks.with(-1, { ...result, content }) }]
}

export function formatFor({ userAfterTool, checksSignatures }: Route): AnthropicFormat {
  return {
    ...anthropicFormat,
    ...(!userAfterTool && { withUserNote: withNoteInResult }),
    ...(!checksSignatures && { withoutThinking: (message) => message }),
  }
}
