import type { Model, Ttl } from "@warmline/models"
import type { MessageFormat } from "./message-format.ts"

/** Whose cache a request goes to, as audit records store it. */
export type ProviderName = "anthropic" | "openai" | "bedrock" | "gemini" | "other"

/** A block of a system prompt. */
export interface SystemText {
  readonly text: string
  /** Set if it carries a marker. */
  readonly ttl?: Ttl | undefined
}

/** Where a request's earlier messages are, if it does not carry them. */
export interface ServerHistory {
  /** The id of the response that it follows, or "" for the latest of its conversation. */
  readonly follows: string
  /** The server's id for the conversation, if it has one. */
  readonly conversation?: string | undefined
}

/** What the route to a model lets warmline do about markers. */
export interface MarkerRules {
  /** How many markers the request may carry in all. With 0, warmline adds none. */
  readonly slots: number
  /** How many positions back a marker finds an earlier entry, itself included. Default: Anthropic's. */
  readonly reach?: number | undefined
  /** The provider marks the end of the history by itself, for this long. That takes one of the slots. */
  readonly automatic?: Ttl | undefined
  /** Set where markers have no choice of lifetime: how long entries live, in milliseconds. */
  readonly lifetime?: number | undefined
}

/** A request in the one form that the ledger, the audit and `diff` read, whatever its wire format. */
export interface ParsedRequest<Message = unknown, Tool = unknown> extends MarkerRules {
  readonly format: MessageFormat<Message, Tool>
  readonly provider: ProviderName
  readonly model: string
  /** The tools in the cached prefix. */
  readonly tools: readonly Tool[]
  /** The tools that the model sees only once it has searched for them. */
  readonly deferredTools: readonly Tool[]
  readonly system: readonly SystemText[]
  readonly messages: readonly Message[]
  /** How many messages at the start of the wire's list were read as `system`. */
  readonly offset?: number | undefined
  /** The parameters that can invalidate the cache, by their wire names. */
  readonly settings: Readonly<Record<string, unknown>>
  /** What this route to the model does not accept, whatever the model table says. */
  readonly accepts?: Partial<Model> | undefined
  /** Set where thinking is refused if certain models wrote it. It takes such a model's id. */
  readonly refusesThinkingOf?: ((model: string) => boolean) | undefined
  /** `closed`: nothing may follow the last message. `repeat`: the body must equal an earlier one. */
  readonly mode?: "closed" | "repeat" | undefined
  /** Nothing is cached without a marker. By default the provider's `CacheRules` say. */
  readonly markersOnly?: boolean | undefined
  /** The lifetime that the request itself asks for, in milliseconds, where that is not done with markers. */
  readonly statedLifetime?: number | undefined
  /** It only writes the cache, and asks for no output. */
  readonly isPrewarm?: boolean | undefined
  readonly serverHistory?: ServerHistory | undefined
  /** Why warmline can read this request but cannot serve it, with the way out. */
  readonly unservable?: string | undefined
}

/** The request to send, for a provider to write in its wire format. */
export interface PlannedRequest<Message, Tool> {
  readonly tools: readonly Tool[]
  readonly deferredTools: readonly Tool[]
  /** Set if the model may call only these of the tools that are declared. */
  readonly allowedTools?: readonly Tool[] | undefined
  /** The betas to add to the app's. */
  readonly betas?: readonly string[] | undefined
  /** The app's own blocks, then warmline's, each with the marker it is to carry. */
  readonly system: readonly SystemText[]
  readonly messages: readonly Message[]
  /** The lifetime that the automatic marker must have. */
  readonly automatic: Ttl | undefined
  /** Keys for a provider that routes by one. The session's is the same for its forks. */
  readonly cacheKeys: { readonly session: string; readonly registry: string }
}

/** A marker in a request as it was sent. */
export interface Marker {
  readonly area: "tools" | "system" | "messages"
  /** The tool, the system block, or the last of the app's messages that the marker covers. */
  readonly index: number
  /** How many lookback positions the request has up to here on the wire, notes included. */
  readonly position: number
  readonly ttl: Ttl
}
