import type { Exchange } from "./exchange.ts"
import type { ContentBlock, Json, WireRequest } from "./types.ts"

/** Whether DeepSeek's and Kimi's rule holds for this request: each tool call comes back with its reasoning. */
export function needsReasoning(request: WireRequest, { model, platform }: Exchange): boolean {
  return model.needsReasoning && platform === "direct" && (request.thinking as Json | undefined)?.type !== "disabled"
}

/** A model that always reasons does so even where the script leaves it out. */
export function withReasoning(reply: ContentBlock[], request: WireRequest, exchange: Exchange): ContentBlock[] {
  if (!needsReasoning(request, exchange) || reply.some(({ type }) => type === "thinking")) return reply
  return [{ type: "thinking", thinking: "The next step is clear." }, ...reply]
}
