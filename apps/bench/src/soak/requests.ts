import type { Receipt } from "warmline/anthropic"
import type { SimulatedCall } from "warmline/testing"
import { type Ask, isQuestion, thinkingModel } from "./chat.ts"

// What must hold of a whole request, whatever the sections say. model.ts judges their text.

export interface Exchange extends Ask {
  /** What the provider got. */
  readonly call: Pick<SimulatedCall, "request" | "offeredTools" | "usage">
  readonly receipt: Pick<Receipt, "rewriteCause" | "deliveries">
}

/** A little more than the soak's sections come to, each told once. */
const liveTokens = 3_000
const slackTokens = 2_000

const withoutMarkers = (value: unknown): string =>
  JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner))

/** The request's blocks in the order that the provider caches them. */
function blocksOf({ call: { request } }: Exchange): string[] {
  const contents = [request.system, ...(request.messages ?? []).map(({ content }) => content)]
  const blocks = contents.flatMap((content) =>
    typeof content === "string" ? { type: "text", text: content } : content,
  )
  return [request.tools, ...blocks].map(withoutMarkers)
}

export function hasUnexplainedBaseline({ call, receipt }: Exchange, previous: Exchange): boolean {
  return !receipt.rewriteCause && withoutMarkers(call.request.system) !== withoutMarkers(previous.call.request.system)
}

/**
 * `previous` is the conversation's last request, if no fault or event since then can have cost warmline its record of it.
 */
export function judgeRequest(exchange: Exchange, previous: Exchange | undefined): string[] {
  const { params, trim, call, receipt } = exchange
  const problems: string[] = []
  const sent = blocksOf(exchange)
  const isMissing = (block: object): boolean => !sent.includes(JSON.stringify(block))

  const names = params.tools.map(({ name }) => name)
  if (String(call.offeredTools.toSorted()) !== String(names.toSorted())) {
    problems.push(`wrong tools: the model has ${call.offeredTools}, and the app gave ${names}`)
  }

  const untrimmed = trim ? params.messages.slice(-1) : params.messages
  if (untrimmed.some(({ content }) => content.some((block) => block.type !== "thinking" && isMissing(block)))) {
    problems.push("altered text: a block of the app's is missing or changed")
  }

  const loop = params.messages.slice(params.messages.findLastIndex(isQuestion) + 1)
  const thought = loop.at(-2)?.content.find(({ type }) => type === "thinking")
  const mustGo = ["inputs", "removed", "clear", "outage", "forged-tag"].includes(receipt.rewriteCause ?? "")
  if (previous && thought && !mustGo && isMissing(thought)) {
    problems.push(`lost reasoning inside a tool loop, with cause ${receipt.rewriteCause}`)
  }

  if (previous && !receipt.rewriteCause && !previous.receipt.deliveries.some(({ as }) => as === "passing")) {
    const at = blocksOf(previous).findIndex((block, index) => block !== sent[index])
    // A changed list of tools is the app's own break.
    const isAppsOwn = at === 0 && withoutMarkers(previous.params.tools) !== withoutMarkers(params.tools)
    if (at >= 0 && !isAppsOwn) problems.push(`unexplained break at block ${at} of ${sent.length}`)
  }

  const tokens = call.usage.uncached + call.usage.written + call.usage.read
  const needed = liveTokens + JSON.stringify(params).length / 4
  if (tokens > 2 * needed + slackTokens) problems.push(`unbounded: ${tokens} tokens, where ${needed} would do`)
  // Bound thinking keeps a tool loop from being cut.
  const mayBeCut = loop.length === 0 || params.model !== thinkingModel
  if (previous && mayBeCut && tokens > (trim?.maxTokens ?? Infinity)) {
    problems.push(`unbounded: ${tokens} tokens, with maxTokens ${trim?.maxTokens}`)
  }
  return problems
}
