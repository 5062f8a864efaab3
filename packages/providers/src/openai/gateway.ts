import type { Route, Ttl } from "@warmline/models"
import { isFields, type NeutralItem, type OwnMarker } from "@warmline/request"
import { withMarker } from "../anthropic/format.ts"
import { ttlOf } from "../anthropic/shape.ts"
import { inputField, type OpenAIFormat, partsIn, type Spelling } from "./format.ts"
import { isInstruction, type OpenAIItem, type OpenAIPart, openaiItem, openaiTool, withoutReasoning } from "./shape.ts"

// Models that cache at four markers, such as Claude, behind one of OpenAI's APIs.

/** Stands in for an item that is not to be sent, since a format turns each item into one item. */
export const leftOut: OpenAIItem = { type: "reasoning" }

/** A gateway makes a marker of five minutes from a breakpoint. */
export function markerOn({ cache_control, prompt_cache_breakpoint }: OpenAIPart): Ttl | undefined {
  return cache_control ? ttlOf(cache_control) : prompt_cache_breakpoint ? "5m" : undefined
}

/** The holder with this marker or with none, and the very same holder if that is what it has. */
export function withGatewayMarker<Holder extends OpenAIPart>(
  holder: Holder,
  ttl: Ttl | undefined,
  route: Route,
): Holder {
  if (markerOn(holder) === ttl) return holder
  const { cache_control, prompt_cache_breakpoint, ...rest } = holder
  if (!ttl || route.marker === "cache_control") return withMarker(rest as Holder, ttl)
  return { ...rest, prompt_cache_breakpoint: { mode: "explicit" } } as Holder
}

/** The signatures in OpenRouter's `reasoning_details` or LiteLLM's `thinking_blocks`, each on a line. */
export function signaturesIn(blocks: unknown): string {
  const signatures = Array.isArray(blocks) ? blocks.filter(isFields).map((block) => block.signature ?? block.data) : []
  return signatures.map((signature) => (signature ? `${signature}\n` : "")).join("")
}

const partsField = (item: OpenAIItem): "content" | "output" => inputField(item) ?? "content"

/** Markers are listed in the order that `remark` visits them: parts, tool calls, and last the message. */
function neutralMessage(item: OpenAIItem): NeutralItem {
  if (item.type === "reasoning") return openaiItem(item)
  const calls = item.tool_calls ?? []
  const blocks = [...partsIn(item[partsField(item)], "text"), ...calls]
  const positions = Math.max(blocks.length, 1)
  const markers = [...blocks, item as OpenAIPart].flatMap((holder, index): OwnMarker[] => {
    const ttl = markerOn(holder)
    const position = Math.min(index + 1, positions)
    // A system message moves to the top, where its marker could come before one that lives longer.
    return ttl ? [{ block: position - 1, position, ttl, refused: isInstruction(item) }] : []
  })
  const unmarked = calls.length > 0 ? { ...item, tool_calls: calls.map((call) => withMarker(call, undefined)) } : item
  const thinking = signaturesIn(item.reasoning_details ?? item.thinking_blocks)
  return { ...openaiItem(unmarked), thinking, positions, markers: markers.length > 0 ? markers : undefined }
}

export function gatewayFormat(base: OpenAIFormat, route: Route, type: Spelling["type"]): OpenAIFormat {
  return {
    ...base,
    name: "openai gateway",
    neutralMessage,
    neutralTool(tool) {
      const ttl = markerOn(tool as OpenAIPart)
      return { ...openaiTool(tool), markers: ttl && [{ block: 0, position: 1, ttl }] }
    },
    withoutThinking(item) {
      if (!route.checksSignatures) return item
      return item.type === "reasoning" ? leftOut : withoutReasoning(item)
    },
    mark(item, ttl) {
      const field = isInstruction(item) ? undefined : inputField(item)
      const parts = field ? partsIn(item[field], type) : []
      const index = parts.findLastIndex(({ text }) => text === undefined || /\S/.test(text))
      if (!field || index < 0) return undefined
      return { ...item, [field]: parts.with(index, withGatewayMarker(parts[index] as OpenAIPart, ttl, route)) }
    },
    remark(item, ttls) {
      let next = 0
      const set = <Holder extends OpenAIPart>(holder: Holder): Holder =>
        markerOn(holder) ? withGatewayMarker(holder, ttls[next++], route) : holder
      const field = partsField(item)
      const parts = item[field]
      const inner = {
        ...(Array.isArray(parts) && { [field]: parts.map(set) }),
        ...(item.tool_calls && { tool_calls: item.tool_calls.map(set) }),
      }
      return set({ ...item, ...inner } as OpenAIPart) as OpenAIItem
    },
    markTool: withMarker,
  }
}
