import type { MessagesRequest } from "./anthropic-request.ts"
import { isThinking } from "./binding.ts"
import { blocksOf, type Exchange, tokensOf } from "./exchange.ts"
import type { ContentBlock, Json } from "./types.ts"

/** What the server clears from a request of `tokens` tokens, and its report of that in `applied_edits`. */
export function contextEdits(
  request: MessagesRequest,
  tokens: number,
  exchange: Exchange,
): { cleared: Set<ContentBlock>; applied: Json[] } {
  const cleared = new Set<ContentBlock>()
  const applied: Json[] = []
  for (const edit of request.context_management?.edits ?? []) {
    const clear = (field: string, groups: ReadonlyArray<readonly ContentBlock[]>, keep: number): void => {
      const old = groups.slice(0, Math.max(0, groups.length - keep))
      const size = tokensOf(old.flat(), exchange)
      if (old.length === 0 || size < (edit.clear_at_least?.value ?? 0)) return
      for (const block of old.flat()) cleared.add(block)
      applied.push({ type: edit.type, [field]: old.length, cleared_input_tokens: size })
    }
    const turns = request.messages.map(({ content }) => blocksOf(content))
    if (edit.type === "clear_thinking_20251015" && edit.keep !== "all" && edit.keep?.type !== "all") {
      const thinking = turns.map((blocks) => blocks.filter(isThinking)).filter((blocks) => blocks.length > 0)
      clear("cleared_thinking_turns", thinking, edit.keep?.value ?? 1)
    }
    if (edit.type === "clear_tool_uses_20250919" && edit.keep !== "all") {
      const uses = turns.flat().filter(({ type }) => type === "tool_use")
      if ((edit.trigger?.type === "tool_uses" ? uses.length : tokens) <= (edit.trigger?.value ?? 100_000)) continue
      const spared = new Set(uses.filter(({ name }) => [edit.exclude_tools].flat().includes(name)).map(({ id }) => id))
      const results = turns.flat().filter((block) => block.type === "tool_result" && !spared.has(block.tool_use_id))
      const each = results.map((block) => [block])
      clear("cleared_tool_uses", each, edit.keep?.value ?? 3)
    }
  }
  return { cleared, applied }
}
