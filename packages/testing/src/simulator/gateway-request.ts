import { blocksOf, listOf } from "./exchange.ts"
import { refuse } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage, WireRequest } from "./types.ts"

function marked(blocks: ContentBlock[], cache_control: unknown): ContentBlock[] {
  const last = blocks.at(-1)
  return cache_control && last ? blocks.with(-1, { ...last, cache_control }) : blocks
}

/** `own` says whether a part's own `cache_control` counts. A breakpoint always does, as a marker of five minutes. */
function contentOf(content: unknown, own: boolean): ContentBlock[] {
  return blocksOf((content || []) as string).flatMap(({ cache_control, prompt_cache_breakpoint, ...part }) => {
    const block = part.text === undefined ? (part as ContentBlock) : { type: "text", text: part.text }
    return marked([block], (own && cache_control) || (prompt_cache_breakpoint && { type: "ephemeral" }))
  })
}

function toolUse(id: unknown, call: unknown): ContentBlock {
  const { name, arguments: json } = (call ?? {}) as Json
  try {
    return { type: "tool_use", id, name, input: JSON.parse(String(json || "{}")) }
  } catch {
    return refuse(`The arguments of tool call ${id} are not valid JSON`)
  }
}

/** A message of Chat Completions, in Anthropic's shape. */
export function fromChat(message: WireMessage): WireMessage {
  const parts = contentOf(message.content, true)
  if (message.role === "tool") {
    const result = { type: "tool_result", tool_use_id: message.tool_call_id, content: parts }
    return { role: "user", content: marked([result], message.cache_control) }
  }
  const thinking = listOf(message.reasoning_details ?? message.thinking_blocks)
    .filter(({ signature }) => signature)
    .map(({ text, thinking, signature }) => ({ type: "thinking", thinking: text ?? thinking, signature }))
  const calls = listOf(message.tool_calls).flatMap((call) =>
    marked([toolUse(call.id, call.function)], call.cache_control),
  )
  return { role: message.role, content: marked([...thinking, ...parts, ...calls], message.cache_control) }
}

/** An item of the Responses API, in Anthropic's shape. */
export function fromResponses(item: Json): WireMessage {
  if (item.type === "function_call") return { role: "assistant", content: [toolUse(item.call_id, item)] }
  if (item.type === "function_call_output") {
    const result = { type: "tool_result", tool_use_id: item.call_id, content: contentOf(item.output, false) }
    return { role: "user", content: [result] }
  }
  if (item.type === "reasoning") {
    const thinking = listOf(item.summary)[0]?.text ?? ""
    const signature = item.encrypted_content
    return { role: "assistant", content: signature ? [{ type: "thinking", thinking, signature }] : [] }
  }
  return { role: String(item.role ?? "assistant"), content: contentOf(item.content, false) }
}

function toolOf(tool: Json): Json {
  const { name = tool.type, description, parameters, cache_control } = (tool.function ?? tool) as Json
  return { name, description, input_schema: parameters, cache_control: tool.cache_control ?? cache_control }
}

/** What a gateway sends upstream. Every system message moves to the top, wherever it stood. */
export function upstreamRequest(request: WireRequest, turns: readonly WireMessage[]): WireRequest {
  const isSystem = ({ role }: WireMessage): boolean => role === "system" || role === "developer"
  const { tool_choice: choice, reasoning } = request
  const effort = request.reasoning_effort ?? (reasoning as Json | undefined)?.effort
  const thinks = (reasoning || effort) && effort !== "none" && (reasoning as Json | undefined)?.enabled !== false
  return {
    model: request.model,
    max_tokens: 4096,
    cache_control: request.cache_control,
    thinking: thinks ? { type: "adaptive" } : request.thinking,
    output_config: { effort, format: request.response_format },
    tool_choice: typeof choice === "string" ? { type: choice } : choice,
    tools: request.tools?.map(toolOf),
    system: turns.filter(isSystem).flatMap(({ content }) => blocksOf(content)),
    messages: turns.filter((turn) => !isSystem(turn) && (turn.role === "user" || turn.content?.length)),
  }
}
