import type { Usage } from "@warmline/models"
import { billPass } from "./anthropic-billing.ts"
import { Diagnostics, Threads } from "./anthropic-memory.ts"
import { type Rendered, render } from "./anthropic-prompt.ts"
import {
  betaOf,
  checkMessages,
  checkReasoning,
  checkSettings,
  checkShape,
  type MessagesRequest,
  thresholdOf,
} from "./anthropic-request.ts"
import { messageEvents } from "./anthropic-stream.ts"
import { checkServerTools, offeredTools, toolChangesOf } from "./anthropic-tools.ts"
import { isCompaction } from "./binding.ts"
import { contextEdits } from "./context-edits.ts"
import { type Endpoint, type Exchange, noUsage, tokensOf } from "./exchange.ts"
import { withReasoning } from "./reasoning.ts"
import { type Refusal, refuse } from "./refusal.ts"
import type { ContentBlock, Json, SimulatedMessage } from "./types.ts"

const defaultTrigger = 150_000

const errorTypes: Readonly<Record<number, string>> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
}

export function anthropicError({ status, message, code }: Refusal): Json {
  const details = code && { details: { error_code: code } }
  return { type: "error", error: { type: errorTypes[status] ?? "api_error", message, ...details } }
}

function wireUsage(usage: Required<Usage>): SimulatedMessage["usage"] {
  return {
    input_tokens: usage.uncached,
    cache_creation_input_tokens: usage.written,
    cache_read_input_tokens: usage.read,
    cache_creation: {
      ephemeral_5m_input_tokens: usage.written - usage.writtenLong,
      ephemeral_1h_input_tokens: usage.writtenLong,
    },
    output_tokens: usage.output,
  }
}

function checked(request: MessagesRequest, exchange: Exchange, firstParty: boolean): Rendered & { applied: Json[] } {
  checkSettings(request, exchange)
  checkServerTools(request)
  checkMessages(request, exchange)
  checkReasoning(request, exchange)
  exchange.offer(offeredTools(request))
  const whole = render(request, exchange, firstParty)
  const { cleared, applied } = contextEdits(request, whole.tokens, exchange)
  return { ...(cleared.size > 0 ? render(request, exchange, firstParty, cleared) : whole), applied }
}

type Outcome = Pick<SimulatedMessage, "content" | "stop_reason" | "usage">

function stopReason(content: readonly ContentBlock[]): string {
  return content.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn"
}

/** The summary is billed as a pass of its own, which shows only in `usage.iterations`. */
function compact(request: MessagesRequest, prompt: Rendered, scripted: ContentBlock[], exchange: Exchange): Outcome {
  const made = { type: "compaction", content: `A summary of the conversation so far (${exchange.id}).` }
  const summary = scripted.find(isCompaction) ?? made
  const size = exchange.measure(summary).tokens
  const first = { type: "compaction", ...wireUsage(billPass(prompt.prefixes, prompt.tokens, size, exchange)) }
  if (request.compaction || thresholdOf(request)?.pause_after_compaction) {
    const changes = toolChangesOf(request)
    const whole = changes.length > 0 ? { ...summary, tool_changes: changes } : summary
    const content = [request.compaction ? prompt.binding.signSummary(whole) : summary]
    return { content, stop_reason: "compaction", usage: { ...wireUsage(noUsage), iterations: [first] } }
  }
  const rest = scripted.filter((block) => block !== summary)
  const head = prompt.prefixes.slice(0, prompt.headLength)
  const total = (head.at(-1)?.tokens ?? 0) + size + exchange.framing.end
  const usage = wireUsage(billPass(head, total, tokensOf(rest, exchange), exchange))
  return {
    content: prompt.binding.sign([summary, ...rest]),
    stop_reason: stopReason(rest),
    usage: { ...usage, iterations: [first, { type: "message", ...usage }] },
  }
}

function generate(request: MessagesRequest, prompt: Rendered, exchange: Exchange): Outcome {
  const threshold = thresholdOf(request)
  const prewarm = request.max_tokens === 0
  const due = threshold !== undefined && prompt.tokens >= (threshold.trigger?.value ?? defaultTrigger)
  const compacting = !prewarm && (due || Boolean(request.compaction))
  const thinking = (request.thinking?.type ?? "disabled") !== "disabled"
  const scripted = prewarm ? [] : withReasoning(exchange.reply(request, { compacting, thinking }), request, exchange)
  if (compacting || scripted.some(isCompaction)) return compact(request, prompt, scripted, exchange)
  const content = prompt.binding.sign(scripted)
  const usage = wireUsage(billPass(prompt.prefixes, prompt.tokens, tokensOf(content, exchange), exchange))
  return { content, stop_reason: prewarm ? "max_tokens" : stopReason(content), usage }
}

/** The Messages API. `firstParty` is false on Bedrock and Vertex, where adjacent tool blocks each take a step of the lookback. */
export function messagesEndpoint(firstParty: boolean): Endpoint {
  const threads = new Threads()
  const diagnostics = new Diagnostics()
  return {
    checkShape,
    error: anthropicError,
    stream: { contentType: "text/event-stream", frames: messageEvents },
    answer(body, exchange): SimulatedMessage {
      const sent = body as MessagesRequest
      if (!Number.isInteger(sent.max_tokens) || Number(sent.max_tokens) < 0) {
        refuse("max_tokens: a whole number from 0 is required")
      }
      const request = threads.expand(sent)
      const prompt = checked(request, exchange, firstParty)
      const outcome = generate(request, prompt, exchange)
      const id = `msg_${exchange.id}`
      threads.keep(id, sent, request, outcome.content)
      const reason = "prefix_binding_mismatch"
      return {
        id,
        type: "message",
        role: "assistant",
        model: request.model,
        ...outcome,
        stop_sequence: null,
        diagnostics: diagnostics.compare(id, request, prompt, outcome.usage.cache_read_input_tokens),
        ...(request.context_management && { context_management: { applied_edits: prompt.applied } }),
        ...(exchange.betas.includes(betaOf.binding) && {
          input_transformations: prompt.dropped.map((path) => ({ type: "thinking_dropped", path, reason })),
        }),
      }
    },
  }
}

export const countEndpoint: Endpoint = {
  checkShape,
  error: anthropicError,
  answer: (request, exchange) => ({ input_tokens: checked(request as MessagesRequest, exchange, true).tokens }),
}
