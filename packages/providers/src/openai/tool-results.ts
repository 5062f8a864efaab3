import type { ToolResultFormat } from "@warmline/request"
import type { OpenAIItem } from "./shape.ts"

/** A call in Responses is an item, and in Chat Completions one of a reply's `tool_calls`. */
interface Call {
  readonly id?: string
  readonly call_id?: string
  readonly tool_call_id?: string
  readonly name?: string
  readonly function?: { readonly name?: string }
  readonly custom?: { readonly name?: string }
}

export const toolResults: ToolResultFormat<OpenAIItem> = {
  callsIn: (item) =>
    ((item.tool_calls ?? [item]) as readonly Call[]).map((call) => [
      call.call_id ?? call.id,
      (call.function ?? call.custom ?? call).name,
    ]),
  replace(item, textFor) {
    const isOutput = item.type === "function_call_output" || item.type === "custom_tool_call_output"
    if (!isOutput && item.role !== "tool" && item.role !== "function") return item
    const field = isOutput ? "output" : "content"
    const { call_id, tool_call_id, name } = item as Call
    const text = textFor({ id: call_id ?? tool_call_id, name, content: item[field] })
    return text === undefined ? item : { ...item, [field]: text }
  },
}
