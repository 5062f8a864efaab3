import type { Receipt } from "warmline/anthropic"
import type { ContentBlock, SimulatedCall, WireMessage } from "warmline/testing"
import type { Ask } from "./chat.ts"

/** One request: what the app asked, what the provider got, and what warmline said of it. */
export interface Exchanged extends Ask {
  readonly call: Pick<SimulatedCall, "request" | "offeredTools" | "usage" | "time">
  readonly receipt: Pick<Receipt, "rewriteCause" | "deliveries" | "ttl">
}

/** The same, with what the checks look up in it. */
export interface Exchange extends Exchanged {
  /** The `identity` of each block that was sent. */
  readonly sent: ReadonlySet<string>
  /** All the text that warmline added, in order. */
  readonly told: string
  /** The tag that its system prompt names for notes. */
  readonly noteTag: string | undefined
}

/** Equal for blocks that are the same apart from a marker. Strings are taken as they are, which is quicker than JSON. */
export function identity({ type, text, thinking, signature, id, name, tool_use_id, content }: ContentBlock): string {
  if (type === "text") return text as string
  return `${type} ${id ?? tool_use_id ?? signature} ${name ?? content ?? thinking}`
}

function blocksOf(content: WireMessage["content"] | undefined): readonly ContentBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])
}

export function systemTexts({ call }: Exchanged): string[] {
  return blocksOf(call.request.system).map(identity)
}

export function study(exchanged: Exchanged): Exchange {
  const blocks = (exchanged.call.request.messages ?? []).flatMap(({ content }) => blocksOf(content))
  const own = new Set(exchanged.params.messages.flatMap(({ content }) => content.map(({ text }) => text)))
  const system = systemTexts(exchanged)
  const notes = blocks.flatMap(({ text }) => (text === undefined || own.has(text) ? [] : text))
  return {
    ...exchanged,
    sent: new Set(blocks.map(identity)),
    told: [...system, ...notes].join("\n"),
    noteTag: system
      .at(-1)
      ?.match(/<system-update[\w-]*>/g)
      ?.at(-1),
  }
}

export function inputTokens({ call: { usage } }: Exchanged): number {
  return usage.uncached + usage.written + usage.read
}
