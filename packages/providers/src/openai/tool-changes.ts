import type { Route } from "@warmline/models"
import { isFields, type ToolChangeFormat } from "@warmline/request"
import type { OpenAIItem, OpenAITool } from "./shape.ts"

/** The fields of a request that decide how its tools can change. */
export interface ToolFields {
  readonly messages?: readonly OpenAIItem[]
  readonly tools?: readonly OpenAITool[] | null
  readonly tool_choice?: unknown
  readonly context_management?: readonly unknown[] | null
  readonly truncation?: string | null
}

type Format = ToolChangeFormat<OpenAIItem, OpenAITool>

const isAppTool = ({ type }: OpenAITool): boolean => type === "function" || type === "custom"
const changesTools = ({ type, tools }: OpenAIItem): boolean => Boolean(tools) && type !== "mcp_list_tools"
const reference = (name: string): object => ({ type: "function", name })

const asUpdate: Format["message"] = ({ define, restore, remove }) => {
  const add = [
    ...restore.map((name) => ({ reference: reference(name) })),
    ...define.map((definition) => ({ definition })),
  ]
  const tools = { ...(add.length > 0 && { add }), ...(remove.length > 0 && { remove: remove.map(reference) }) }
  return { type: "configuration_update", tools }
}

export function toolChangesFor(route: Route, params: ToolFields, items: readonly OpenAIItem[]): Format | undefined {
  if (!route.allowedTools) return undefined
  const { tool_choice: choice, context_management: compacts, truncation } = params
  const common = {
    betas: [],
    needsOwnList: isFields(choice) || items.some(changesTools),
    canChange: ({ type }: OpenAITool) => type === "function",
  }
  // An update is refused beside another, and wherever the server may shorten the history by itself.
  const isRefused =
    compacts?.length || truncation === "auto" || items.some(({ type }) => type === "configuration_update")
  if (route.toolChanges && !isRefused) {
    return { ...common, spelling: "responses updates", withdraws: "history", defines: "any", message: asUpdate }
  }
  return {
    ...common,
    spelling: params.messages ? "chat" : "responses",
    withdraws: (params.tools ?? []).every((tool) => isAppTool(tool) && !tool.defer_loading) ? "choice" : undefined,
    // Truncation could drop the item that defines a tool.
    defines: route.inlineTools && truncation !== "auto" ? "new" : undefined,
    message: ({ define }) => ({ type: "additional_tools", role: "developer", tools: define }),
  }
}

/** A compaction item ends the changes before it, which are then told again. So warmline's earlier ones are left out. */
export function withoutCompactedChanges(
  items: readonly OpenAIItem[],
  own: readonly OpenAIItem[],
): readonly OpenAIItem[] {
  const end = items.findLastIndex(({ type }) => type === "compaction")
  if (end < 0 || own.some(changesTools)) return items
  return items.filter((item, index) => index > end || !changesTools(item))
}

/** The `tool_choice` that leaves the model only these tools. */
export function choiceOf(allowed: readonly OpenAITool[], { tool_choice: given, messages }: ToolFields): unknown {
  if (given === "none" || allowed.length === 0) return "none"
  const tools = allowed.map(({ type = "", name, function: fn, custom }) =>
    messages ? { type, [type]: { name: (fn ?? custom)?.name } } : { type, name },
  )
  const choice = { mode: given ?? "auto", tools }
  return { type: "allowed_tools", ...(messages ? { allowed_tools: choice } : choice) }
}
