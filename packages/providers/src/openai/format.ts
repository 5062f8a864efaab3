import type { Route } from "@warmline/models"
import type { NeutralItem } from "@warmline/request"
import { joinTexts, type MessageFormat, mapStrings } from "@warmline/request"
import { type OpenAIItem, type OpenAIPart, type OpenAITool, openaiItem, openaiTool } from "./shape.ts"
import { toolResults } from "./tool-results.ts"

export type OpenAIFormat = MessageFormat<OpenAIItem, OpenAITool>

const breakpoint = { mode: "explicit" }

/** `openaiItem`, with a short cut to the same view for the commonest item: a role and a string. */
function neutralItem(item: OpenAIItem): NeutralItem {
  const { role, content } = item
  const plain = (role === "user" || role === "assistant") && typeof content === "string"
  if (!plain || Object.keys(item).length > 2) return openaiItem(item)
  return { role, content: { content: [content], role }, compaction: undefined, positions: 1, markers: undefined }
}

/** The field that holds an item's parts, if the app wrote them. What the model wrote takes no breakpoint or note. */
export function inputField({ role, type }: OpenAIItem): "content" | "output" | undefined {
  if (role) return role === "assistant" || role === "function" ? undefined : "content"
  return type === "function_call_output" || type === "custom_tool_call_output" ? "output" : undefined
}

export interface Spelling {
  /** What the API calls a text part. */
  readonly type: "input_text" | "text"
  /** Some compatible servers take only strings, so a string stays one. */
  readonly keepsStrings: boolean
}

export function partsIn(content: unknown, type: Spelling["type"]): readonly OpenAIPart[] {
  if (Array.isArray(content)) return content
  return typeof content === "string" && content !== "" ? [{ type, text: content }] : []
}

export function formatFor({ userAfterTool }: Route, { type, keepsStrings }: Spelling): OpenAIFormat {
  const withText = (content: unknown, text: string, asString: boolean): unknown =>
    asString && !Array.isArray(content)
      ? joinTexts([content as string, text])
      : [...partsIn(content, type), { type, text }]
  return {
    name: "openai",
    neutralMessage: neutralItem,
    neutralTool: openaiTool,
    toolName: (tool) => (tool.function ?? tool.custom ?? tool).name ?? `${tool.type} ${tool.server_label}`,
    // Reasoning is not bound to the prefix here, and the items after it are refused without it.
    withoutThinking: (item) => item,
    mapText: mapStrings,
    toolResults,
    withUserNote(item, text) {
      const field = item.role === "function" ? "content" : inputField(item)
      if (!field || (item.role !== "user" && userAfterTool)) return [item, { role: "user", content: text }]
      return [{ ...item, [field]: withText(item[field], text, keepsStrings || item.role === "function") }]
    },
    systemNote: (text) => ({ role: "developer", content: [{ type, text }] }),
    mark(item) {
      const field = inputField(item)
      const parts = field ? partsIn(item[field], type) : []
      if (!field || parts.length === 0) return undefined
      return { ...item, [field]: parts.with(-1, { ...parts.at(-1), prompt_cache_breakpoint: breakpoint }) }
    },
    // The app's own breakpoints are always accepted as they are.
    remark: (item) => item,
    markTool: (tool) => tool,
  }
}
