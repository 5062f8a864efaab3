import type { PrepareOptions } from "warmline/anthropic"
import type { ContentBlock } from "warmline/testing"
import type { Tool } from "../apps/apps.ts"
import { lookalikes } from "./model.ts"

export interface Message {
  readonly role: "user" | "assistant"
  readonly content: readonly ContentBlock[]
}

/** What an app asks of warmline. A message that the app has not edited is the same object in the next one. */
export interface Ask {
  readonly params: {
    readonly model: string
    readonly messages: readonly Message[]
    readonly tools: readonly Tool[]
  }
  readonly trim: PrepareOptions["trim"]
}

// One binds thinking to everything before it and takes system messages. The other does neither.
export const thinkingModel = "claude-opus-5-6"
const models = [thinkingModel, "claude-sonnet-4-5"]
const trims = [undefined, undefined, { maxTokens: 6_000 }, { keepToolResults: 2 }]
const toolLists = [["read"], ["read", "edit"], ["read", "edit", "run"], ["read", "run"]].map((names) =>
  names.map((name) => ({ name, description: `It can ${name}.`, input_schema: { type: "object" } })),
)

export const isQuestion = ({ role, content }: Message): boolean => role === "user" && content[0]?.type === "text"

/** The app's side of one conversation: questions, tool loops, edits, and a tool list that changes between turns. */
export class Chat {
  readonly #pick: (below: number) => number
  readonly #model: string
  readonly #trim: Ask["trim"]
  /** It calls no tools and lasts longer, so that superseded text could come to outweigh its history. */
  readonly #isTalk: boolean
  #tools = toolLists[0] as Tool[]
  #messages: readonly Message[] = []

  constructor(pick: (below: number) => number, mayTrim = true) {
    this.#pick = pick
    this.#model = models[pick(models.length)] as string
    this.#trim = mayTrim ? trims[pick(trims.length)] : undefined
    this.#isTalk = pick(5) === 0
  }

  /** The tool call that waits for its result. */
  get openCall(): ContentBlock | undefined {
    return this.#messages.at(-1)?.content.find(({ type }) => type === "tool_use")
  }

  get isOver(): boolean {
    return this.#messages.length >= (this.#isTalk ? 80 : 40) && !this.openCall
  }

  /** Rewrites an earlier question, and either keeps what followed it or goes back to it. Says whether there was one. */
  edit(): boolean {
    const questions = this.#messages.flatMap((message, at) => (at > 0 && isQuestion(message) ? [at] : []))
    const at = questions[this.#pick(questions.length)]
    if (at === undefined || this.openCall) return false
    const rewritten = { role: "user", content: [{ type: "text", text: `Edited ${this.#pick(1e9)}.` }] } as const
    this.#messages = this.#pick(2) ? this.#messages.with(at, rewritten) : this.#messages.slice(0, at)
    return true
  }

  /** Now and then the new message holds tags like warmline's, or quotes `noteTag`, as a pasted request log would. */
  next(noteTag = ""): Ask {
    const { openCall } = this
    if (!openCall && this.#pick(6) === 0) this.#tools = toolLists[this.#pick(toolLists.length)] as Tool[]
    const roll = this.#pick(200)
    const text = `Text ${this.#pick(1e9)}. ${roll === 0 ? noteTag : roll <= 10 ? lookalikes : ""}`
    const block = openCall
      ? { type: "tool_result", tool_use_id: openCall.id, content: text.padEnd(2_000, "found ") }
      : { type: "text", text }
    const params = {
      model: this.#model,
      max_tokens: 100,
      betas: [],
      messages: [...this.#messages, { role: "user", content: [block] } as const],
      tools: this.#tools,
      ...(this.#model === thinkingModel && { thinking: { type: "adaptive" } }),
    }
    return { params, trim: this.#trim }
  }

  /** What the model is to answer. */
  reply(): ContentBlock[] {
    return [
      ...(this.#model === thinkingModel ? [{ type: "thinking", thinking: `Thought ${this.#pick(1e9)}.` }] : []),
      !this.#isTalk && this.#pick(2) === 0 ? { type: "tool_use", name: "read" } : { type: "text", text: "Done." },
    ]
  }

  answered({ params }: Ask, content: readonly ContentBlock[]): void {
    this.#messages = [...params.messages, { role: "assistant", content }]
  }
}
