import type { Fields, StreamReader } from "@warmline/request"
import { type GeminiContent, type GeminiPart, listOf } from "./shape.ts"

/** A response, or one chunk of a stream. */
export interface GeminiResponse {
  readonly candidates?: ReadonlyArray<{
    readonly index?: number
    readonly content?: GeminiContent
    readonly finishReason?: string | undefined
  }>
  readonly usageMetadata?: Fields
  readonly modelVersion?: string
  readonly responseId?: string
}

/** Folds the chunks of a stream into one response, with its first candidate. It changes no chunk. */
export class GeminiStream implements StreamReader<GeminiResponse> {
  #head: GeminiResponse | undefined
  #finishReason: string | undefined
  readonly #parts: GeminiPart[] = []
  /** Earlier chunks can have a `usageMetadata` too, but without the cached tokens. */
  complete = false

  get response(): GeminiResponse | undefined {
    const candidate = { content: { role: "model", parts: this.#parts }, finishReason: this.#finishReason }
    return this.#head && { ...this.#head, candidates: [candidate] }
  }

  push(chunk: unknown): void {
    const { candidates, ...head } = (chunk ?? {}) as GeminiResponse
    if (!candidates && !head.usageMetadata) return
    this.#head = { ...this.#head, ...head }
    const candidate = candidates?.find(({ index }) => !index)
    for (const part of listOf(candidate?.content?.parts)) this.#add(part)
    this.#finishReason ??= candidate?.finishReason
    this.complete = this.#finishReason !== undefined && head.usageMetadata?.promptTokenCount !== undefined
  }

  #add(part: GeminiPart): void {
    const last = this.#parts.at(-1)
    if (last?.text === undefined || part.text === undefined || last.thought !== part.thought) this.#parts.push(part)
    else this.#parts[this.#parts.length - 1] = { ...last, ...part, text: last.text + part.text }
  }
}

export function foldChunks(chunks: readonly unknown[]): GeminiResponse | undefined {
  const stream = new GeminiStream()
  for (const chunk of chunks) stream.push(chunk)
  return stream.response
}
