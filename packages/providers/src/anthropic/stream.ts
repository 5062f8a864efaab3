import type { StreamReader } from "@warmline/request"
import type { AnthropicResponse } from "./response.ts"

type Fields = Record<string, unknown>

interface StreamEvent {
  readonly type: string
  readonly index: number
  readonly message: AnthropicResponse
  readonly content_block: Fields
  readonly delta?: Fields
  readonly usage?: Fields
  readonly context_management?: unknown
  readonly incomplete?: unknown
}

function given(fields: Fields = {}): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined))
}

/** Folds the events of a stream into the message that they spell. It changes no event. */
export class AnthropicStream implements StreamReader<AnthropicResponse> {
  #message: AnthropicResponse | undefined
  readonly #blocks = new Map<number, Fields>()
  readonly #inputs = new Map<number, string>()
  readonly #citations = new Map<Fields, unknown[]>()
  /** Whether the stream reached its end. One that was cut short still has its input usage. */
  complete = false

  /** The message so far, or undefined before its first event. */
  get response(): AnthropicResponse | undefined {
    return this.#message && ({ ...this.#message, content: [...this.#blocks.values()] } as unknown as AnthropicResponse)
  }

  push(value: unknown): void {
    const event = value as StreamEvent
    if (event.type === "message_start") {
      this.#message = event.message
      for (const [index, block] of (event.message.content ?? []).entries()) this.#blocks.set(index, { ...block })
    } else if (event.type === "content_block_start") this.#blocks.set(event.index, { ...event.content_block })
    else if (event.type === "content_block_delta") this.#extend(event.index, event.delta ?? {})
    else if (event.type === "content_block_stop") this.#close(event)
    else if (event.type === "message_stop") this.complete = true
    else if (event.type === "message_delta" && this.#message) {
      // The counts are cumulative, so they replace the earlier ones.
      const usage = { ...this.#message.usage, ...given(event.usage) }
      this.#message = {
        ...this.#message,
        ...given({ ...event.delta, context_management: event.context_management }),
        usage,
      }
    }
  }

  #extend(index: number, { type, ...delta }: Fields): void {
    const block = this.#blocks.get(index)
    if (!block) return
    if (type === "text_delta") block.text = `${block.text ?? ""}${delta.text}`
    else if (type === "thinking_delta") block.thinking = `${block.thinking ?? ""}${delta.thinking}`
    else if (type === "citations_delta") this.#cite(block, delta.citation)
    else if (type === "input_json_delta")
      this.#inputs.set(index, `${this.#inputs.get(index) ?? ""}${delta.partial_json}`)
    else if (type === "signature_delta" || type === "compaction_delta") Object.assign(block, delta)
  }

  /** The list that a block starts with belongs to its event, so it is copied, but only once. */
  #cite(block: Fields, citation: unknown): void {
    const citations = this.#citations.get(block) ?? [...((block.citations as unknown[]) ?? [])]
    this.#citations.set(block, citations)
    citations.push(citation)
    block.citations = citations
  }

  #close({ index, incomplete }: StreamEvent): void {
    const block = this.#blocks.get(index)
    const input = this.#inputs.get(index)
    if (incomplete) this.#blocks.delete(index)
    else if (block && input) {
      try {
        block.input = JSON.parse(input)
      } catch {
        // `max_tokens` can cut an input short. The block keeps the empty one that it began with.
      }
    }
  }
}
