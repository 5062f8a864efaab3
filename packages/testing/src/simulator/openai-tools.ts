import { type Exchange, listOf } from "./exchange.ts"
import { refuse } from "./refusal.ts"
import type { Json, WireRequest } from "./types.ts"

/** Chat nests a tool's name under its type, and a hosted tool has only a type. */
function nameOf(tool: Json): string {
  return String(tool.server_label ?? tool.name ?? (tool[String(tool.type)] as Json | undefined)?.name ?? tool.type)
}

export function isToolItem(item: Json): boolean {
  return item.type === "additional_tools" || item.type === "configuration_update"
}

/** The refusals that concern `additional_tools` and `configuration_update` items. */
export function checkUpdates(request: WireRequest, items: readonly Json[], { model, strict }: Exchange): void {
  for (const [at, item] of items.entries()) {
    if (!isToolItem(item)) continue
    const path = `input.${at}: ${item.type}`
    const update = item.type === "configuration_update"
    const tooOld = update ? !model.breakpoints || model.version === 506 : model.family !== "gpt"
    if (strict || tooOld) refuse(`${path} is not supported on ${request.model}`)
    if (item.prompt_cache_breakpoint) refuse(`${path} takes no prompt_cache_breakpoint`)
    if (!update && item.role !== "developer") refuse(`${path} needs the role developer`)
    if (!update) continue
    if (items[at - 1]?.type === item.type) refuse(`${path} cannot directly follow another`)
    if (listOf(request.context_management).length > 0 || request.truncation === "auto") {
      refuse(`${path} cannot be combined with automatic compaction or truncation`)
    }
  }
}

/** The tools that the model may call at the end of a request. `items` is the input of the Responses API. */
export function offeredTools(request: WireRequest, items: readonly Json[] = []): string[] {
  const tools = request.tools ?? []
  const declared = new Set(tools.map(nameOf))
  const offered = new Set(tools.filter((tool) => !tool.defer_loading).map(nameOf))
  const define = (tool: Json): string => {
    declared.add(nameOf(tool))
    return nameOf(tool)
  }
  const lookUp = (reference: unknown): string => {
    const name = nameOf((reference ?? {}) as Json)
    return declared.has(name) ? name : refuse(`No tool named ${name} has been declared`)
  }
  const update = ({ add, remove, replace }: Json): void => {
    if (replace && (add || remove)) refuse("configuration_update: tools.replace cannot be combined with add or remove")
    if (replace) offered.clear()
    const added = listOf(replace ?? add).map((entry) =>
      entry.definition ? define(entry.definition as Json) : lookUp(entry.reference),
    )
    for (const name of added) offered.add(name)
    for (const name of listOf(remove).map(lookUp)) {
      if (added.includes(name)) refuse(`configuration_update: ${name} is both added and removed`)
      offered.delete(name)
    }
  }
  for (const item of items) {
    if (item.type === "configuration_update") update((item.tools ?? {}) as Json)
    if (item.type === "additional_tools" || item.type === "tool_search_output") {
      for (const tool of listOf(item.tools)) offered.add(define(tool))
    }
  }

  const choice = request.tool_choice as Json | "none" | undefined
  if (choice === "none") return []
  if (choice?.type !== "allowed_tools") return [...offered]
  const allowed = listOf(((choice.allowed_tools ?? choice) as Json).tools).map(lookUp)
  return [...offered].filter((name) => allowed.includes(name))
}
