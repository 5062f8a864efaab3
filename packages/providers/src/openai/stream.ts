import type { StreamReader } from "@warmline/request"
import type { OpenAIResponse } from "./response.ts"
import type { OpenAIItem } from "./shape.ts"

interface ToolCall {
  id?: string | undefined
  type: "function"
  function: { name: string; arguments: string }
}

const textFields = ["content", "refusal", "reasoning_content", "reasoning"] as const
const blockFields = ["reasoning_details", "thinking_blocks"] as const

/** A piece of a gateway's block of reasoning. */
type Piece = Record<string, unknown>

/** A block's text comes in pieces, and its signature ends it. OpenRouter numbers its blocks, and LiteLLM does not. */
function addPiece(blocks: Piece[], piece: Piece): void {
  const last = blocks.at(-1)
  if (!last || last.type !== piece.type || last.index !== piece.index || last.signature || last.data) {
    blocks.push({ ...piece })
    return
  }
  for (const [key, value] of Object.entries(piece)) {
    const isText = key === "text" || key === "thinking" || key === "summary"
    last[key] = isText ? `${last[key] ?? ""}${value ?? ""}` : (value ?? last[key])
  }
}

type Texts = Partial<Record<(typeof textFields)[number], string | null>>
type Blocks = Partial<Record<(typeof blockFields)[number], Piece[] | null>>

interface Delta extends Texts, Blocks {
  readonly tool_calls?: ReadonlyArray<{ index: number; id?: string; function?: Partial<ToolCall["function"]> }> | null
}

interface StreamEvent extends Pick<OpenAIResponse, "id" | "model" | "usage" | "service_tier" | "timings"> {
  readonly type?: string
  readonly response?: OpenAIResponse
  readonly item?: OpenAIItem
  readonly choices?: ReadonlyArray<{
    readonly index?: number
    readonly delta?: Delta
    readonly finish_reason?: string | null
  }>
}

/**
 * Folds the events of a Responses stream, or the chunks of a Chat Completions one, into the final reply.
 * A chat stream has usage only if the request set `stream_options.include_usage`.
 */
export class OpenAIStream implements StreamReader<OpenAIResponse> {
  #reply: OpenAIResponse | undefined
  readonly #items: OpenAIItem[] = []
  #chat: (Texts & Blocks) | undefined
  readonly #calls = new Map<number, ToolCall>()
  #ended = false

  /** A chat stream's usage comes after the end of the reply. */
  get complete(): boolean {
    return this.#ended && Boolean(this.response?.usage)
  }

  /** The reply so far, or undefined before its first event. Of several choices it has the first. */
  get response(): OpenAIResponse | undefined {
    if (!this.#chat)
      return this.#reply && { ...this.#reply, output: this.#reply.output?.length ? this.#reply.output : this.#items }
    const message = {
      role: "assistant",
      ...this.#chat,
      ...(this.#calls.size > 0 && { tool_calls: [...this.#calls.values()] }),
    }
    return { ...this.#reply, choices: [{ message }] }
  }

  push(value: unknown): void {
    const event = value as StreamEvent
    if (event.response) {
      this.#reply = event.response
      this.#ended = event.type === "response.completed" || event.type === "response.incomplete"
    } else if (event.type === "response.output_item.done" && event.item) this.#items.push(event.item)
    else if (event.choices) this.#chunk(event)
  }

  #chunk({ id, model, usage, service_tier, timings, choices = [] }: StreamEvent): void {
    this.#reply = {
      ...this.#reply,
      ...(id && { id }),
      ...(model && { model }),
      ...(usage && { usage }),
      ...(service_tier && { service_tier }),
      ...(timings && { timings }),
    }
    this.#chat ??= { content: null, refusal: null }
    const { delta, finish_reason } = choices.find(({ index }) => !index) ?? {}
    if (finish_reason) this.#ended = true
    const chat = this.#chat
    for (const field of textFields) if (delta?.[field]) chat[field] = (chat[field] ?? "") + delta[field]
    for (const field of blockFields) {
      for (const piece of delta?.[field] ?? []) {
        chat[field] ??= []
        addPiece(chat[field], piece)
      }
    }
    for (const part of delta?.tool_calls ?? []) {
      const call = this.#calls.get(part.index) ?? {
        id: part.id,
        type: "function",
        function: { name: "", arguments: "" },
      }
      call.function.name += part.function?.name ?? ""
      call.function.arguments += part.function?.arguments ?? ""
      this.#calls.set(part.index, call)
    }
  }
}
