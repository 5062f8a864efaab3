import type { ToolResultFormat } from "@warmline/request"
import type { ConverseMessage } from "./shape.ts"

export const toolResults: ToolResultFormat<ConverseMessage> = {
  callsIn: ({ content = [] }) => content.flatMap(({ toolUse }) => (toolUse ? [[toolUse.toolUseId, toolUse.name]] : [])),
  replace(message, textFor) {
    const content = (message.content ?? []).map((element) => {
      const { toolResult } = element
      const text = toolResult && textFor({ id: toolResult.toolUseId, content: toolResult.content })
      return text === undefined ? element : { toolResult: { ...toolResult, content: [{ text }] } }
    })
    return { ...message, content }
  },
}
