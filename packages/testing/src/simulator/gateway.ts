import type { Usage } from "@warmline/models"
import { LRUCache } from "lru-cache"
import { messagesEndpoint } from "./anthropic.ts"
import { remembered } from "./anthropic-memory.ts"
import { type Exchange, noUsage } from "./exchange.ts"
import { upstreamRequest } from "./gateway-request.ts"
import { chain, keyOf } from "./measure.ts"
import { refuse } from "./refusal.ts"
import type { ContentBlock, Json, SimulatedMessage, SimulatorOptions, WireMessage, WireRequest } from "./types.ts"

const stickyMillis = 10 * 60_000
const longestSessionId = 256

/** A reply in Anthropic's shape, and its bill. */
export interface Generated {
  readonly reply: readonly ContentBlock[]
  readonly usage: Required<Usage>
}

/** Serves models that cache only at markers over OpenAI's APIs, as OpenRouter and LiteLLM do. */
export class Gateway {
  readonly kind: NonNullable<SimulatorOptions["gateway"]>
  readonly #upstreams: number
  readonly #messages = messagesEndpoint(true)
  readonly #sticky = new LRUCache<number, { readonly upstream: number; readonly used: number }>({ max: remembered })
  #next = 0

  constructor({ gateway = "openrouter", upstreams = 1 }: SimulatorOptions) {
    if (!Number.isInteger(upstreams) || upstreams < 1)
      throw new RangeError("`upstreams` must be a whole number from 1.")
    this.kind = gateway
    this.#upstreams = upstreams
  }

  /** Claude always goes through. Qwen does once a part has a marker, and otherwise caches implicitly. */
  serves(request: WireRequest, { model }: Exchange): boolean {
    if (model.family !== "qwen") return model.family === "claude"
    const marked = ({ content }: WireMessage): boolean =>
      Array.isArray(content) && content.some((part) => part.cache_control)
    return request.messages?.some(marked) ?? false
  }

  generate(request: WireRequest, turns: readonly WireMessage[], exchange: Exchange): Generated {
    const session = request.session_id ?? exchange.sessionHeader
    if (String(session).length > longestSessionId) refuse(`session_id: at most ${longestSessionId} characters`)
    const qwen = exchange.model.family === "qwen"
    const sent = upstreamRequest(qwen ? { ...request, cache_control: undefined } : request, turns)
    this.#messages.checkShape(sent)

    const opening = [sent.system?.[0], ...(sent.messages?.[0]?.content ?? [])] as Array<Json | undefined>
    const key = keyOf(session ?? request.prompt_cache_key ?? opening.map((at) => at && exchange.measure(at).exact))
    const held = this.#sticky.get(key)
    const stuck = held && exchange.time - held.used < stickyMillis
    const upstream = stuck ? held.upstream : this.#next++ % this.#upstreams

    let usage = noUsage
    const { content } = this.#messages.answer(sent, {
      ...exchange,
      platform: "gateway",
      find: (prefix) => exchange.find(chain(prefix, upstream)),
      write: (prefix, lifetime) => exchange.write(chain(prefix, upstream), qwen ? 5 * 60_000 : lifetime),
      reply: (_, state) => exchange.reply(request, state),
      offer: () => {},
      bill(pass) {
        usage = qwen ? { ...pass, writtenLong: 0 } : pass
        exchange.bill(usage)
      },
    }) as SimulatedMessage
    if (stuck || session || usage.read > 0) this.#sticky.set(key, { upstream, used: exchange.time })
    return { reply: content, usage }
  }

  /** The fields that the gateway adds to OpenAI's `usage`. */
  usageFields({ written, read }: Usage, exchange: Exchange): Json {
    if (this.kind === "litellm") return { cache_creation_input_tokens: written, cache_read_input_tokens: read }
    return { cost: exchange.cost() ?? undefined }
  }

  /** The fields of a Chat message that carry signed thinking, for the app to send back. */
  thinkingFields(reply: readonly ContentBlock[]): Json {
    const blocks = reply.filter(({ type }) => type === "thinking")
    const text = blocks.map(({ thinking }) => thinking).join("")
    if (blocks.length === 0) return {}
    if (this.kind === "litellm") return { reasoning_content: text, thinking_blocks: blocks }
    const detail = { type: "reasoning.text", format: "anthropic-claude-v1" }
    const details = blocks.map(({ thinking, signature }, index) => ({ ...detail, index, text: thinking, signature }))
    return { reasoning: text, reasoning_details: details }
  }
}
