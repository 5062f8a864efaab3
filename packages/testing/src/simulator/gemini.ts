import { words } from "./anthropic-stream.ts"
import { type Endpoint, type Exchange, listOf, serverEvent, tokensOf } from "./exchange.ts"
import {
  type Content,
  checkContents,
  checkShape,
  type GeminiRequest,
  needsSignatures,
  type Part,
  thoughtSignature,
  turnsIn,
} from "./gemini-request.ts"
import { checkJson } from "./measure.ts"
import { billOpenai, type Turn } from "./openai-cache.ts"
import { Refusal } from "./refusal.ts"
import type { ContentBlock, Json, WireRequest } from "./types.ts"

const statuses: Readonly<Record<number, string>> = {
  400: "INVALID_ARGUMENT",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
}

function error({ status, message }: Refusal): Json {
  return { error: { code: status, message, status: statuses[status] ?? "INTERNAL" } }
}

/** Each function, and each of Google's own tools under the name of its field. */
function toolsOf(request: GeminiRequest): ContentBlock[] {
  return (request.tools ?? []).flatMap(({ functionDeclarations, ...hosted }) => [
    ...listOf(functionDeclarations).map((declaration) => ({ ...declaration, type: "function" })),
    ...Object.entries(hosted).map(([name, config]) => ({ type: "hosted", name, config })),
  ])
}

function offeredTools(request: GeminiRequest): string[] {
  const { mode, allowedFunctionNames: allowed } = request.toolConfig?.functionCallingConfig ?? {}
  const callable = (name: string): boolean => mode !== "NONE" && (!allowed?.length || allowed.includes(name))
  return toolsOf(request).flatMap(({ type, name }) => (type === "hosted" || callable(String(name)) ? String(name) : []))
}

function blockOf({ thoughtSignature: _, ...part }: Part): ContentBlock {
  if (typeof part.text === "string") return { type: "text", text: part.text }
  return {
    ...part,
    type: String((part.inlineData as Json | undefined)?.mimeType).startsWith("image/") ? "image" : "part",
  }
}

/** The prompt in the order that the cache reads it. */
function turnsOf(request: GeminiRequest): Turn[] {
  return [
    { role: "system", parts: request.systemInstruction?.parts.map(blockOf) ?? [] },
    { role: "tools", parts: toolsOf(request) },
    ...turnsIn(request).map(({ role, parts }) => ({ role: String(role), parts: parts.map(blockOf) })),
  ]
}

/** The signature goes on the first function call, or else on the last part. */
function partsOf(reply: readonly ContentBlock[], exchange: Exchange): Part[] {
  const parts = reply.map((block): Part => {
    if (block.type === "thinking") return { text: String(block.thinking), thought: true }
    if (block.type !== "tool_use") return { text: block.text ?? "" }
    return { functionCall: { id: String(block.id), name: String(block.name), args: block.input } }
  })
  if (!needsSignatures(exchange) || parts.length === 0) return parts
  const signed = parts.findIndex((part) => part.functionCall)
  return parts.with(signed, { ...parts.at(signed), thoughtSignature: thoughtSignature(exchange) })
}

function* chunks({ candidates, usageMetadata, ...head }: Json): Iterable<Uint8Array> {
  const [{ content, finishReason }] = candidates as [{ content: Content; finishReason: string }]
  const pieces = content.parts.flatMap(({ thoughtSignature, ...part }): Part[] => {
    const split: Part[] = part.text ? words(part.text).map((text) => ({ ...part, text })) : [part]
    return split.with(-1, { ...split.at(-1), thoughtSignature })
  })
  const chunk = (parts: Part[]): Json => ({ index: 0, content: { role: "model", parts } })
  for (const piece of pieces.slice(0, -1)) yield serverEvent({ ...head, candidates: [chunk([piece])] })
  yield serverEvent({ ...head, candidates: [{ ...chunk(pieces.slice(-1)), finishReason }], usageMetadata })
}

/** Gemini's `generateContent` and `streamGenerateContent`. */
export const geminiEndpoint: Endpoint = {
  checkShape,
  error,
  stream: { contentType: "text/event-stream", frames: chunks },
  answer(body, exchange) {
    const request = body as GeminiRequest
    checkJson(request)
    if (request.cachedContent) throw new Refusal("cachedContent: the simulator holds no explicit caches", 404)
    checkContents(request, exchange)
    exchange.offer(offeredTools(request))
    const reply = exchange.reply(request)
    const thoughts = reply.filter(({ type }) => type === "thinking")
    // Implicit caching matches by token, as on OpenAI's older models.
    const usage = billOpenai({ model: request.model }, turnsOf(request), tokensOf(reply, exchange), exchange)
    const prompt = usage.uncached + usage.read
    return {
      candidates: [{ index: 0, content: { role: "model", parts: partsOf(reply, exchange) }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: prompt,
        ...(usage.read > 0 && { cachedContentTokenCount: usage.read }),
        candidatesTokenCount: usage.output - tokensOf(thoughts, exchange),
        ...(thoughts.length > 0 && { thoughtsTokenCount: tokensOf(thoughts, exchange) }),
        totalTokenCount: prompt + usage.output,
      },
      modelVersion: request.model,
      responseId: exchange.id,
    }
  },
}

function counted(body: unknown): GeminiRequest {
  return ((body as WireRequest).generateContentRequest ?? body) as GeminiRequest
}

/** Gemini's `countTokens`, which takes either `contents` or a whole request. */
export const geminiCountEndpoint: Endpoint = {
  checkShape: (body) => checkShape(counted(body)),
  error,
  answer(body, exchange) {
    exchange.offer(offeredTools(counted(body)))
    const parts = turnsOf(counted(body)).flatMap((turn) => turn.parts)
    return { totalTokens: tokensOf(parts, exchange) + exchange.framing.end }
  },
}
