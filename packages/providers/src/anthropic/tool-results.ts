import type { ToolResultFormat } from "@warmline/request"
import { type AnthropicBlock, type AnthropicMessage, blocksOf, innerBlocks } from "./shape.ts"

/** A result that loads tools has to stay, since later calls may use them. */
const isPlainResult = (block: AnthropicBlock): boolean =>
  block.type === "tool_result" && !innerBlocks(block).some(({ type }) => type === "tool_reference")

export const toolResults: ToolResultFormat<AnthropicMessage> = {
  callsIn: ({ content }) =>
    blocksOf(content).flatMap(({ type, id, name }) => (type === "tool_use" ? [[id, name]] : [])),
  replace(message, textFor) {
    const content = blocksOf(message.content).map((block) => {
      const text = isPlainResult(block) ? textFor({ id: block.tool_use_id, content: block.content }) : undefined
      return text === undefined ? block : { ...block, content: text }
    })
    return { ...message, content }
  },
}
