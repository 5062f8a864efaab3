import { startOf } from "./binding.ts"
import { blocksOf, listOf } from "./exchange.ts"
import { refuse } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage, WireRequest } from "./types.ts"

interface ToolsRequest extends WireRequest {
  readonly messages: readonly WireMessage[]
  readonly tool_choice?: { readonly type: string }
}

/** Whether a tool, or every tool of an MCP toolset, stays out of the prompt until it is loaded. */
export function isDeferred(tool: Json): boolean {
  if (tool.type !== "mcp_toolset") return Boolean(tool.defer_loading)
  const configs = Object.values(tool.configs ?? {}) as Array<Json | null>
  const byDefault = Boolean((tool.default_config as Json | undefined)?.defer_loading)
  return byDefault && configs.every((config) => config?.defer_loading !== false)
}

export function isToolChange(block: Json): boolean {
  return block.type === "tool_addition" || block.type === "tool_removal"
}

/** The tool that a `tool_addition` defines inline, if it does. */
export function definitionOf(block: Json): Json | undefined {
  const tool = block.tool as Json | undefined
  return tool?.type === "tool_definition" ? (tool.definition as Json | undefined) : undefined
}

function nameOf(tool: Json): string {
  return String(tool.name ?? tool.mcp_server_name ?? tool.type)
}

function blocksInView({ messages }: ToolsRequest): ContentBlock[] {
  const [message, block] = startOf(messages)
  return messages
    .slice(message)
    .flatMap(({ content }) => blocksOf(content))
    .slice(block)
}

function changesIn(block: ContentBlock): readonly Json[] {
  if (block.type === "compaction") return listOf(block.tool_changes)
  return isToolChange(block) ? [block] : []
}

/** The tool changes that a summary of this request has to carry. */
export function toolChangesOf(request: ToolsRequest): Json[] {
  return blocksInView(request)
    .flatMap(changesIn)
    .map(({ type, tool }) => ({ type, tool }))
}

/** The names that a tool search brought in, whether the server's or the app's own. */
function foundIn(block: ContentBlock): string[] {
  const found = block.type === "tool_result" ? block.content : (block.content as Json | undefined)?.tool_references
  return listOf(found).flatMap(({ type, tool_name }) => (type === "tool_reference" ? [String(tool_name)] : []))
}

/** The tools on offer at the end of a request. An MCP toolset goes by its server, and one tool of it by `server/name`. */
export function offeredTools(request: ToolsRequest): string[] {
  const tools = request.tools ?? []
  const declared = new Set(tools.map(nameOf))
  const offered = new Set(tools.filter((tool) => !isDeferred(tool)).map(nameOf))
  const apply = (change: Json): void => {
    const definition = definitionOf(change)
    if (definition && change.type === "tool_removal") refuse("tool_removal: tool must be a reference")
    if (definition) declared.add(nameOf(definition))
    const tool = (change.tool ?? {}) as Json
    const owner = definition ? nameOf(definition) : String(tool.server_name ?? tool.name)
    if (!declared.has(owner)) refuse(`${change.type}: no tool named ${owner} has been declared`)
    const name = tool.type === "mcp_tool_reference" ? `${owner}/${tool.name}` : owner
    if (change.type === "tool_addition") offered.add(name)
    else for (const other of offered) if (other === name || other.startsWith(`${name}/`)) offered.delete(other)
  }
  for (const block of blocksInView(request)) {
    for (const change of changesIn(block)) apply(change)
    for (const name of foundIn(block)) if (declared.has(name)) offered.add(name)
  }
  return request.tool_choice?.type === "none" ? [] : [...offered]
}

/** While a server tool's call has no result, only the app's own tool results may follow it. */
export function checkServerTools({ messages, tools = [] }: ToolsRequest): void {
  const waiting = new Map<unknown, ContentBlock>()
  for (const [at, { role, content }] of messages.entries()) {
    if (role !== "assistant" && waiting.size === 0) continue
    const blocks = blocksOf(content)
    if (role === "system" || (role === "user" && blocks.some(({ type }) => type !== "tool_result"))) {
      refuse(`messages.${at}: only tool_result blocks may follow while ${[...waiting.keys()]} awaits its result`)
    }
    for (const block of blocks) {
      if (block.type === "server_tool_use" || block.type === "mcp_tool_use") waiting.set(block.id, block)
      else if (block.type.endsWith("_tool_result")) waiting.delete(block.tool_use_id)
    }
  }
  for (const { type, name } of waiting.values()) {
    // A call's name may extend its tool's, as bash_code_execution does code_execution.
    if (type === "server_tool_use" && !tools?.some((tool) => String(name).endsWith(nameOf(tool)))) {
      refuse(`tools: ${name} must stay declared while its call awaits a result`)
    }
  }
}
