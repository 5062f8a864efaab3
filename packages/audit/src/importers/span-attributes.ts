// What the attributes of a span say of a call, in the conventions of GenAI, OpenInference and the AI SDK.
import { anthropic } from "@warmline/providers/anthropic"
import { inputTokens, isFields, tokens } from "@warmline/request"
import { type TracedCall, usageFromTrace } from "./traced-calls.ts"
import { decodedFields, fieldsOf, textOf } from "./values.ts"

/** The names that each figure goes by. Where a span has several, the earliest counts. */
const names = {
  input: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt",
    "ai.usage.inputTokens",
    "ai.usage.promptTokens",
  ],
  output: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "llm.token_count.completion",
    "ai.usage.outputTokens",
    "ai.usage.completionTokens",
  ],
  read: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "gen_ai.usage.input_tokens.cached",
    "gen_ai.usage.details.cache_read_tokens",
    "gen_ai.usage.details.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
    "ai.usage.inputTokenDetails.cacheReadTokens",
    "ai.usage.cachedInputTokens",
  ],
  written: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "gen_ai.usage.cache_write_input_tokens",
    "gen_ai.usage.input_tokens.cache_write",
    "gen_ai.usage.details.cache_write_tokens",
    "gen_ai.usage.details.cache_creation_input_tokens",
    "llm.token_count.prompt_details.cache_write",
    "ai.usage.inputTokenDetails.cacheWriteTokens",
  ],
  model: ["gen_ai.response.model", "ai.response.model", "llm.model_name", "gen_ai.request.model", "ai.model.id"],
  id: ["gen_ai.response.id", "ai.response.id"],
  cost: ["gen_ai.usage.cost", "llm.cost.total"],
  operation: ["gen_ai.operation.name", "openinference.span.kind", "llm.request.type"],
  providerMetadata: ["ai.response.providerMetadata"],
  conversation: [
    "gen_ai.conversation.id",
    "session.id",
    "langfuse.session.id",
    "ai.telemetry.metadata.sessionId",
    "traceloop.association.properties.session_id",
  ],
}

type Figure = keyof typeof names

const meanings = new Map<unknown, { readonly figure: Figure; readonly rank: number }>(
  Object.entries(names).flatMap(([figure, list]) =>
    list.map((name, rank) => [name, { figure: figure as Figure, rank }]),
  ),
)

export type SpanFigures = Partial<Record<Figure, unknown>>

/** OTLP wraps each value in an object that names its type. */
function unwrapped(value: unknown): unknown {
  return isFields(value) ? (value.stringValue ?? value.intValue ?? value.doubleValue) : value
}

/** `attributes` is a list of `{ key, value }`, or an object. */
export function figuresOf(attributes: unknown): SpanFigures {
  const figures: SpanFigures = {}
  const ranks: Partial<Record<Figure, number>> = {}
  const take = (key: unknown, given: unknown): void => {
    const meaning = meanings.get(key)
    const value = meaning && unwrapped(given)
    if (!meaning || value === undefined || value === null || value === "") return
    if (meaning.rank > (ranks[meaning.figure] ?? meaning.rank)) return
    ranks[meaning.figure] = meaning.rank
    figures[meaning.figure] = value
  }
  if (Array.isArray(attributes)) for (const attribute of attributes) take(attribute?.key, attribute?.value)
  else for (const [key, value] of Object.entries(decodedFields(attributes))) take(key, value)
  return figures
}

/** Older versions of the AI SDK give the cache's counts only in the provider's own words. */
function usageOf(figures: SpanFigures): Pick<TracedCall, "usage" | "blind"> {
  const metadata = decodedFields(figures.providerMetadata)
  const [claude, bedrock] = [fieldsOf(metadata.anthropic), fieldsOf(fieldsOf(metadata.bedrock).usage)]
  const output = tokens(figures.output)
  const own = isFields(claude.usage) && anthropic.parseResponse({ usage: claude.usage })?.outcome.usage
  if (own && inputTokens(own) > 0) return { usage: { ...own, output } }
  const read =
    figures.read ??
    claude.cacheReadInputTokens ??
    bedrock.cacheReadInputTokens ??
    fieldsOf(metadata.openai).cachedPromptTokens
  const written = figures.written ?? claude.cacheCreationInputTokens ?? bedrock.cacheWriteInputTokens
  const usage = usageFromTrace({ input: tokens(figures.input), read: tokens(read), written: tokens(written), output })
  return { usage, blind: read === undefined && written === undefined ? true : undefined }
}

/** The call that a span states, if it does. */
export function callOf(
  figures: SpanFigures,
  where: Pick<TracedCall, "time" | "endTime" | "source">,
): TracedCall | undefined {
  if (/^embed/i.test(textOf(figures.operation) ?? "")) return undefined
  const { usage, blind } = usageOf(figures)
  if (inputTokens(usage) === 0) return undefined
  return { ...where, usage, blind, model: textOf(figures.model), id: textOf(figures.id), cost: figures.cost }
}
