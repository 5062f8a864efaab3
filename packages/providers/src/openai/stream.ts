import type { StreamReader } from "@warmline/request"
import type { OpenAIResponse } from "./response.ts"
import type { OpenAIItem } from "./shape.ts"

interface ToolCall {
  id?: string | undefined
  type: "function"
  function: { name: string; arguments: string }
}

interface Delta {
  readonly content?: string | null
  readonly refusal?: string | null
  readonly tool_calls?: ReadonlyArray<{ index: number; id?: string; function?: Partial<ToolCall["function"]> }> | null
}

interface StreamEvent extends Pick<OpenAIResponse, "id" | "model" | "usage"> {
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
  #chat: { content: string | null; refusal: string | null } | undefined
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

  #chunk({ id, model, usage, choices = [] }: StreamEvent): void {
    this.#reply = { ...this.#reply, ...(id && { id }), ...(model && { model }), ...(usage && { usage }) }
    this.#chat ??= { content: null, refusal: null }
    const { delta, finish_reason } = choices.find(({ index }) => !index) ?? {}
    if (finish_reason) this.#ended = true
    if (delta?.content) this.#chat.content = (this.#chat.content ?? "") + delta.content
    if (delta?.refusal) this.#chat.refusal = (this.#chat.refusal ?? "") + delta.refusal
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
