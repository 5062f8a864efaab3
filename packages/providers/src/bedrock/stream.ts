import type { Fields, StreamReader } from "@warmline/request"
import type { ConverseElement, ConverseMessage } from "./shape.ts"

interface Delta {
  readonly text?: string
  readonly toolUse?: { readonly input?: string }
  readonly reasoningContent?: {
    readonly text?: string
    readonly signature?: string
    readonly redactedContent?: Uint8Array
  }
}

interface StreamEvent {
  readonly contentBlockStart?: { readonly contentBlockIndex: number; readonly start?: ConverseElement }
  readonly contentBlockDelta?: { readonly contentBlockIndex: number; readonly delta?: Delta }
  readonly metadata?: { readonly usage?: Fields }
}

interface Block {
  readonly start?: ConverseElement | undefined
  readonly deltas: Delta[]
}

interface Folded {
  readonly output: { readonly message: ConverseMessage }
  readonly usage: Fields
}

function inputOf(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    // A tool without parameters gets no input, and the limit on output can cut one short.
    return {}
  }
}

function elementOf({ start, deltas }: Block): ConverseElement {
  const joined = (read: (delta: Delta) => string | undefined): string => deltas.map(read).join("")
  if (start?.toolUse) return { toolUse: { ...start.toolUse, input: inputOf(joined(({ toolUse }) => toolUse?.input)) } }
  const reasoning = deltas[0]?.reasoningContent
  if (!reasoning) return start ?? { text: joined(({ text }) => text) }
  if (reasoning.redactedContent) return { reasoningContent: reasoning }
  const text = joined(({ reasoningContent }) => reasoningContent?.text)
  const signature = joined(({ reasoningContent }) => reasoningContent?.signature)
  return { reasoningContent: { reasoningText: { text, signature } } }
}

/** Folds the events of `ConverseStream`, as the AWS SDK gives them, into a response. It changes no event. */
export class ConverseStream implements StreamReader<Folded> {
  readonly #blocks = new Map<number, Block>()
  #usage: Fields | undefined

  /** The usage comes in the last event. */
  get complete(): boolean {
    return this.#usage !== undefined
  }

  get response(): Folded | undefined {
    if (!this.#usage) return undefined
    const content = Array.from(this.#blocks.values(), elementOf)
    return { output: { message: { role: "assistant", content } }, usage: this.#usage }
  }

  push(event: unknown): void {
    const { contentBlockStart: started, contentBlockDelta: extended, metadata } = (event ?? {}) as StreamEvent
    if (started) this.#blocks.set(started.contentBlockIndex, { start: started.start, deltas: [] })
    if (extended?.delta) {
      const block = this.#blocks.get(extended.contentBlockIndex) ?? { deltas: [] }
      this.#blocks.set(extended.contentBlockIndex, block)
      block.deltas.push(extended.delta)
    }
    this.#usage = metadata?.usage ?? this.#usage
  }
}
