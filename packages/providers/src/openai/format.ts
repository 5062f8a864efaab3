import type { NeutralItem } from "@warmline/request"
import { joinTexts, type MessageFormat, mapStrings } from "@warmline/request"
import { type OpenAIItem, type OpenAIPart, type OpenAITool, openaiItem, openaiTool } from "./shape.ts"

export type OpenAIFormat = MessageFormat<OpenAIItem, OpenAITool>

const breakpoint = { mode: "explicit" }

/** `openaiItem`, with a short cut to the same view for the commonest item: a role and a string. */
function neutralItem(item: OpenAIItem): NeutralItem {
  const { role, content } = item
  const plain = (role === "user" || role === "assistant") && typeof content === "string"
  if (!plain || Object.keys(item).length > 2) return openaiItem(item)
  return { role, content: { content: [content], role }, compaction: undefined, positions: 1, markers: undefined }
}

/** The field whose parts can carry a breakpoint. What the model wrote cannot. */
function markable({ role, type }: OpenAIItem): "content" | "output" | undefined {
  if (role) return role === "assistant" || role === "function" ? undefined : "content"
  return type === "function_call_output" || type === "custom_tool_call_output" ? "output" : undefined
}

/** `type` is what the API calls a text part. */
function formatFor(type: "input_text" | "text"): OpenAIFormat {
  const partsOf = (content: unknown): readonly OpenAIPart[] =>
    typeof content === "string" ? [{ type, text: content }] : Array.isArray(content) ? content : []
  return {
    name: "openai",
    neutralMessage: neutralItem,
    neutralTool: openaiTool,
    toolName: (tool) => (tool.function ?? tool.custom ?? tool).name ?? `${tool.type} ${tool.server_label}`,
    // Reasoning is not bound to the prefix here, and the items after it are refused without it.
    withoutThinking: (item) => item,
    mapText: mapStrings,
    withUserNote: (item, text) =>
      item.role === "user"
        ? [{ ...item, content: [...partsOf(item.content), { type, text }] }]
        : [item, { role: "user", content: text }],
    systemNote: (text) => ({ role: "developer", content: [{ type, text }] }),
    mark(item) {
      const field = markable(item)
      const parts = field ? partsOf(item[field]) : []
      if (!field || parts.length === 0) return undefined
      return { ...item, [field]: [...parts.slice(0, -1), { ...parts.at(-1), prompt_cache_breakpoint: breakpoint }] }
    },
    // The app's own breakpoints are always accepted as they are.
    remark: (item) => item,
    markTool: (tool) => tool,
  }
}

/** Some compatible servers take only strings, so a string stays one. */
function keepingStrings(format: OpenAIFormat): OpenAIFormat {
  return {
    ...format,
    withUserNote: (item, text) =>
      item.role === "user" && typeof item.content === "string"
        ? [{ ...item, content: joinTexts([item.content, text]) }]
        : format.withUserNote(item, text),
  }
}

const responses = formatFor("input_text")
const chat = formatFor("text")

export const formats = {
  openai: { responses, chat },
  compatible: { responses: keepingStrings(responses), chat: keepingStrings(chat) },
}
