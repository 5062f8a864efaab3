import type { Exchange } from "./exchange.ts"
import { chain, keyOf } from "./measure.ts"
import { refuse } from "./refusal.ts"
import type { ContentBlock, WireMessage } from "./types.ts"

const roleKeys: Readonly<Record<string, number>> = { user: 1, assistant: 2, system: 3 }

/** Tells apart equal blocks that stand in different kinds of message. */
export function roleKey(message: WireMessage): number {
  const key = roleKeys[message.role] ?? refuse(`messages: unknown role ${message.role}`)
  const { clear_at: clearAt, output_config: config } = message
  return config || (clearAt && clearAt !== "never") ? keyOf([key, clearAt, config]) : key
}

export function isThinking(block: ContentBlock): boolean {
  return block.type === "thinking" || block.type === "redacted_thinking"
}

export function isCompaction(block: ContentBlock): boolean {
  return block.type === "compaction" && typeof block.content === "string"
}

/** Whether thinking was signed by a simulated Claude model, for any conversation. */
export function isSignedByClaude(block: ContentBlock): boolean {
  return String(block.signature ?? block.data).startsWith("sim.")
}

/** The message and block of the last compaction, before which the model sees no message. */
export function startOf(messages: readonly WireMessage[]): readonly [number, number] {
  for (let at = messages.length - 1; at >= 0; at--) {
    const { content } = messages[at] as WireMessage
    if (typeof content === "string") continue
    const index = content?.findLastIndex(isCompaction) ?? -1
    if (index < 0) continue
    if (content?.[index]?.signature && at + index > 0) refuse(`messages.${at}: a signed compaction block must be first`)
    return [at, index]
  }
  return [0, 0]
}

/**
 * Follows a conversation as thinking signatures see it. A signature holds its own id, the id of the thinking block
 * before it, and a key of everything else before it, so the simulator stores nothing to check one.
 */
export class Binding {
  readonly #exchange: Exchange
  /** `system` and `tools`. */
  readonly #head: number
  #history = 0
  #lastThinking = ""

  constructor(head: number, exchange: Exchange) {
    this.#head = head
    this.#exchange = exchange
  }

  /** Takes in a block that is not thinking. */
  pass(block: ContentBlock, role: number, loose: number): void {
    if (!isCompaction(block)) {
      this.#history = chain(this.#history, loose + role)
      return
    }
    this.#lastThinking = ""
    // A summary made on demand stands for the messages that it replaced, so thinking in later turns stays valid.
    const [, , history, summary] = String(block.signature).split(".")
    this.#history = Number(summary) === keyOf(block.content) ? Number(history) : keyOf(block.content)
  }

  #seal(block: ContentBlock): number {
    return chain(chain(this.#head, this.#history), keyOf(block.thinking ?? ""))
  }

  /** Takes in a thinking block, and says whether it was made for this prefix. */
  accepts(block: ContentBlock): boolean {
    const [, id = "", before, seal] = String(block.signature ?? block.data).split(".")
    // The first block that is sent may have lost those before it. Any other must keep its neighbour.
    if (Number(seal) !== this.#seal(block) || (this.#lastThinking !== "" && before !== this.#lastThinking)) return false
    this.#lastThinking = id
    return true
  }

  /** Continues the conversation with a reply, signing its thinking. */
  sign(content: readonly ContentBlock[]): ContentBlock[] {
    return content.map((block, at) => {
      if (!isThinking(block)) {
        this.pass(block, roleKey({ role: "assistant" }), this.#exchange.measure(block).loose)
        return block
      }
      const id = `${this.#exchange.id}_${at}`
      const signer = this.#exchange.model.checksSignatures ? "sim" : this.#exchange.model.family
      const signature = `${signer}.${id}.${this.#lastThinking}.${this.#seal(block)}`
      this.#lastThinking = id
      return block.type === "thinking" ? { thinking: "", ...block, signature } : { ...block, data: signature }
    })
  }

  signSummary(block: ContentBlock): ContentBlock {
    return { ...block, signature: `sim.${this.#exchange.id}.${this.#history}.${keyOf(block.content)}` }
  }
}
