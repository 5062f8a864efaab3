import type { Route } from "@warmline/models"
import type { ToolChangeFormat, ToolChangeRules } from "@warmline/request"
import { type AnthropicMessage, type AnthropicTool, blocksOf } from "./shape.ts"

/** What a route to Claude takes, whichever SDK spells it. */
export function claudeToolRules({ toolChanges, inlineTools }: Route): Omit<ToolChangeRules, "spelling"> {
  return {
    betas: [...(toolChanges?.betas ?? []), ...(inlineTools?.betas ?? [])],
    withdraws: toolChanges && "history",
    defines: inlineTools && "any",
  }
}

function holdsToolChanges({ role, content }: AnthropicMessage): boolean {
  if (role === "user" || typeof content === "string") return false
  return blocksOf(content).some(
    ({ type, tool_changes }) => type === "tool_addition" || type === "tool_removal" || tool_changes?.length,
  )
}

interface Fields {
  readonly messages: readonly AnthropicMessage[]
  readonly tool_choice?: { readonly name?: string } | null
  readonly compaction?: unknown
}

const reference = (name: string): object => ({ type: "tool_reference", name })

export function toolChangesFor(route: Route, request: Fields): ToolChangeFormat<AnthropicMessage, AnthropicTool> {
  return {
    ...claudeToolRules(route),
    spelling: "anthropic",
    forced: request.tool_choice?.name,
    // A summary that is made on demand copies the changes into a block that the app keeps, where they would outlive
    // the list that they refer to.
    needsOwnList: Boolean(request.compaction) || request.messages.some(holdsToolChanges),
    canChange: (tool) => (tool.type ?? "custom") === "custom" && !("allowed_callers" in tool),
    message: ({ define, restore, remove }) => ({
      role: "system",
      content: [
        ...remove.map((name) => ({ type: "tool_removal", tool: reference(name) })),
        ...restore.map((name) => ({ type: "tool_addition", tool: reference(name) })),
        ...define.map((definition) => ({ type: "tool_addition", tool: { type: "tool_definition", definition } })),
      ],
    }),
  }
}
