import type { ToolResultFormat } from "@warmline/request"
import { innerParts, partsOf } from "./shape.ts"
import type { Message, Part } from "./types.ts"

/** A provider's own part, such as one that loads a tool, has to stay. */
const isPlainResult = (part: Part): boolean =>
  part.type === "tool-result" && !innerParts(part).some(({ type }) => type === "custom")

export const toolResults: ToolResultFormat<Message> = {
  // Each result names its tool.
  callsIn: () => [],
  replace(message, textFor) {
    const content = partsOf(message).map((part) => {
      const { toolCallId: id, toolName: name, output } = part
      const value = isPlainResult(part) ? textFor({ id, name, content: output?.value }) : undefined
      const type = output?.type.startsWith("error") ? "error-text" : "text"
      return value === undefined ? part : { ...part, output: { ...output, type, value } }
    })
    return { ...message, content }
  },
}
