import type { Outcome, ParsedRequest, ParsedResponse } from "@warmline/request"
import { usageFromTotal } from "@warmline/request"
import { anthropicOutcome } from "../anthropic/response.ts"
import { bedrockUsage } from "../bedrock/provider.ts"
import { openaiUsage } from "../openai/response.ts"
import type { Dialect } from "./dialects.ts"
import { type DialectName, dialects } from "./dialects.ts"
import { compactionOf, partsOf } from "./shape.ts"
import type { Generated, Message, Options, StreamPart } from "./types.ts"

/** What a generated result and a finished stream have in common. */
export interface Answer extends Pick<Generated, "providerMetadata"> {
  readonly usage: Generated["usage"] | FlatUsage
  readonly content: readonly Content[]
  readonly response?: { readonly id?: string | undefined } | undefined
}

/** Usage as `ai` 5 gives it. */
interface FlatUsage {
  readonly inputTokens: number | undefined
  readonly outputTokens: number | undefined
  readonly cachedInputTokens?: number | undefined
}

interface Content {
  readonly type: string
  text?: string
  readonly input?: unknown
  readonly providerExecuted?: boolean
  providerMetadata?: Options | undefined
}

function parsed(input: unknown): unknown {
  try {
    return JSON.parse(input as string)
  } catch {
    return {}
  }
}

/** The reply as the SDK hands it to the app, and so as it comes back in the next prompt. */
function replyOf({ content }: Answer): Message {
  const parts = content
    .filter(({ type }) => type !== "source" && type !== "tool-approval-request")
    .map(({ providerMetadata, ...part }) => ({
      ...part,
      ...(part.type === "tool-call" && { input: parsed(part.input) }),
      providerOptions: providerMetadata,
    }))
  return { role: "assistant", content: parts }
}

const isFlat = (usage: Answer["usage"]): usage is FlatUsage => typeof usage.inputTokens !== "object"

/** A stream that failed can finish with no usage. */
function hasUsage({ usage }: Answer): boolean {
  return Number.isFinite(isFlat(usage) ? usage.inputTokens : usage.inputTokens.total)
}

/** In `ai` 5, writes are in the provider's metadata, and Anthropic and Bedrock leave the cache out of `inputTokens`. */
function flatBillOf(dialect: Dialect, usage: FlatUsage, metadata: Options = {}): Outcome {
  const { inputTokens: input, cachedInputTokens: read, outputTokens: output } = usage
  const own = (space: string): Record<string, number> | undefined => metadata[space]?.usage as never
  // In a stream, Anthropic's own figures can be those of the first event, before any output.
  if (own("anthropic")) return anthropicOutcome({ usage: { ...own("anthropic"), output_tokens: output ?? 0 } })
  if (dialect.name === "bedrock")
    return { usage: bedrockUsage({ ...own("bedrock"), ...usage, cacheReadInputTokens: read }) }
  return { usage: usageFromTotal({ input, read, written: (own("openai") ?? own("azure"))?.cacheWriteTokens, output }) }
}

/** Only a provider's raw usage splits writes by lifetime, and sets a compaction's apart. */
function billOf({ raw, inputTokens, outputTokens }: Generated["usage"]): Outcome {
  if (raw && "cache_read_input_tokens" in raw && "input_tokens" in raw) return anthropicOutcome({ usage: raw })
  if (raw && ("cacheDetails" in raw || "cacheWriteInputTokens" in raw)) return { usage: bedrockUsage(raw) }
  if (raw?.input_tokens_details) return { usage: openaiUsage(raw) }
  const { total: input, cacheRead: read, cacheWrite: written } = inputTokens
  return { usage: usageFromTotal({ input, read, written, output: outputTokens.total }) }
}

function outcomeOf(dialect: Dialect, answer: Answer, reply: Message): Outcome {
  const { usage, providerMetadata } = answer
  const bill = isFlat(usage) ? flatBillOf(dialect, usage, providerMetadata) : billOf(usage)
  const management = providerMetadata?.anthropic?.contextManagement as { appliedEdits?: unknown[] } | undefined
  const compacted = partsOf(reply).some((part) => compactionOf(dialect, part) !== undefined)
  const looped = answer.content.some((part) => part.providerExecuted) ? "tools" : bill.server
  const server = compacted ? "compaction" : management?.appliedEdits?.length ? "context-edit" : looped
  return { ...bill, id: answer.response?.id, server }
}

export function parseResponse(answer: Answer, request?: ParsedRequest<Message>): ParsedResponse<Message> | undefined {
  if (!hasUsage(answer)) return undefined
  const reply = replyOf(answer)
  return { outcome: outcomeOf(dialects[(request?.provider as DialectName) ?? "other"], answer, reply), reply }
}

/**
 * Passes a stream through unchanged, and shows its answer to `onAnswer` before the reader gets `finish`.
 * A stream that is aborted never gets there, and holds nothing that would need releasing.
 */
export function watchParts(onAnswer: (answer: Answer) => Promise<unknown>): TransformStream<StreamPart, StreamPart> {
  const content: Content[] = []
  const open = new Map<string, Content>()
  let response: Answer["response"]
  return new TransformStream({
    async transform(part, controller) {
      const [, type, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(part.type) ?? []
      if (type) {
        const { id, delta = "", providerMetadata } = part as { id: string; delta?: string; providerMetadata?: Options }
        if (stage === "start") open.set(type + id, content[content.push({ type, text: "" }) - 1] as Content)
        const block = open.get(type + id) ?? { type }
        block.text += delta
        block.providerMetadata = providerMetadata ?? block.providerMetadata
      } else if (part.type === "tool-call" || part.type === "custom") content.push(part)
      else if (part.type === "response-metadata") response = part
      else if (part.type === "finish") await onAnswer({ ...part, content, response })
      controller.enqueue(part)
    },
  })
}
