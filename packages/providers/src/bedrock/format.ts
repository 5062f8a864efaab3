import type { Route } from "@warmline/models"
import { type MessageFormat, mapStrings } from "@warmline/request"
import {
  type ConverseElement,
  type ConverseMessage,
  converseMessage,
  converseTool,
  isSignedReasoning,
  type Marked,
  readMarked,
  writeMarked,
} from "./shape.ts"
import { toolResults } from "./tool-results.ts"

function canPrecedePoint(element: ConverseElement, { marksDocuments }: Route): boolean {
  if (element.document || element.video) return marksDocuments
  return element.text === undefined ? !element.reasoningContent : /\S/.test(element.text)
}

export function converseFormat(route: Route): MessageFormat<ConverseMessage, Marked> {
  return {
    name: "bedrock",
    neutralMessage: converseMessage,
    neutralTool: converseTool,
    toolName: ({ element }) => (element.toolSpec ?? element.systemTool)?.name ?? "",

    withoutThinking(message) {
      const content = writeMarked(readMarked(message.content).filter(({ element }) => !isSignedReasoning(element)))
      // A message with no content is refused.
      return { ...message, content: content.length > 0 ? content : [{ text: "(no reply)" }] }
    },

    mapText: mapStrings,
    toolResults,

    withUserNote(message, text) {
      const { content = [] } = message
      const index = content.findLastIndex(({ cachePoint }) => !cachePoint)
      const result = route.userAfterTool ? undefined : content[index]?.toolResult
      if (!result) return [{ ...message, content: [...content, { text }] }]
      const toolResult = { ...result, content: [...(result.content ?? []), { text }] }
      return [{ ...message, content: content.with(index, { toolResult }) }]
    },

    systemNote: (text) => ({ role: "system", content: [{ text }] }),

    mark(message, ttl) {
      const marked = readMarked(message.content)
      const index = marked.findLastIndex(({ element }) => canPrecedePoint(element, route))
      const last = marked[index]
      return last && { ...message, content: writeMarked(marked.with(index, { ...last, ttl })) }
    },

    remark(message, ttls) {
      let next = 0
      const marked = readMarked(message.content).map((item) => (item.ttl ? { ...item, ttl: ttls[next++] } : item))
      return { ...message, content: writeMarked(marked) }
    },

    markTool: (tool, ttl) => ({ ...tool, ttl }),
  }
}
