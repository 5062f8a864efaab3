import type { Ttl, Usage } from "@warmline/models/cost"
import type { Seen, Shape } from "./history.ts"

export type Provider = "anthropic" | "openai" | "bedrock" | "gemini" | "other"

/** A section as the audit knows it. */
export interface SectionState {
  readonly name: string
  /** A digest of its text. */
  readonly digest: string
  /** Its `cacheBreak` reason. */
  readonly reason?: string | undefined
}

/** A list as it was read, with the means to look at an item again. */
export interface Listed<Item = never> {
  readonly items: readonly Item[]
  readonly shape: Shape<Item>
  readonly seen: readonly Seen[]
}

export interface Marker {
  readonly area: "tools" | "system" | "messages"
  /** The tool, the system block, or the last of the app's messages that the marker covers. */
  readonly index: number
  /** How many lookback positions the request has up to here on the wire, notes included. */
  readonly position: number
  readonly ttl: Ttl
}

/** The latest clear or compact of a session, and how many there have been. */
export interface Reset {
  readonly event: "clear" | "compact"
  readonly count: number
}

/**
 * Why a request dropped text that the conversation had been sent, by a new baseline or by cutting earlier notes.
 *
 * - `inputs`: the values of the section's `uses` changed.
 * - `removed`: the section was withdrawn or removed, or became null.
 * - `clear`: superseded text was dropped after `clear()`.
 * - `on-change`: the section says `onChange: "rewrite"`.
 * - `placement`: the section moved between the system prompt and user text.
 * - `outage`: the store was down, so text that might have been erased was dropped.
 * - `forged-tag`: the app's text held the conversation's note tag, so a new one was chosen. No section is named.
 */
export type RewriteCause = "inputs" | "removed" | "clear" | "on-change" | "placement" | "outage" | "forged-tag"

/** What the ledger did to a request. */
export interface Delivery {
  /** Every section's current value, wherever the model was told it. */
  readonly current: readonly SectionState[]
  /** The changes that this request is the first to append. */
  readonly notes: ReadonlyArray<{ readonly section: string; readonly chars: number }>
  /** The sections that forced a new baseline, or the cutting of earlier notes. */
  readonly rewritten: readonly string[]
  /** Why text had to go. Where it is absent, `rewritten` stands for `onChange: "rewrite"` or a new placement. */
  readonly rewriteCause?: RewriteCause | undefined
  /** Whether the request continued a checkpoint. If not, any earlier notes are gone. */
  readonly continued: boolean
  /** Thinking was left out of the messages before this index. */
  readonly thinkingFrom: number
  readonly reset?: Reset | undefined
}

/** A request in a form that no longer depends on its provider. It holds text; the record made from it does not. */
export interface Outline<Message = never, Tool = never> {
  readonly provider: Provider
  readonly model: string
  /** When the request left, in epoch milliseconds. */
  readonly time?: number | undefined
  /** The session or conversation id, where there is one. */
  readonly session?: readonly string[] | undefined
  /** A call that warmline made by itself, only to write or renew the cache. */
  readonly purpose?: "keep-alive" | "pre-warm" | undefined
  /** The tools in the cached prefix, in the order sent. */
  readonly tools: Listed<Tool>
  /** `sections` lists what warmline laid out in the block. A block without it is the app's own. */
  readonly system: ReadonlyArray<{
    readonly text: string
    readonly sections?: readonly SectionState[] | undefined
    /** An object that stays the same while the text does, if neither the block nor `sections` is one. */
    readonly identity?: object | undefined
  }>
  /** The app's messages, without warmline's notes. */
  readonly messages: Listed<Message>
  /** A `Seen.prefix` at which an earlier record of this session ended: only what follows needs listing again. */
  readonly recorded?: string | undefined
  /** The parameters that can invalidate the cache, by their wire names. */
  readonly settings: Readonly<Record<string, unknown>>
  /** Every marker that was sent, in order. */
  readonly markers: readonly Marker[]
  readonly delivery?: Delivery | undefined
  /**
   * The server holds the history, and `messages` has only what is new. This is the id of the response that it
   * follows, or "" for the latest of the session.
   */
  readonly continues?: string | undefined
  /** How many messages at the start of the wire's list were read as `system`. */
  readonly offset?: number | undefined
  /** Whether nothing is cached without a marker. By default that holds for Anthropic and Bedrock. */
  readonly markersOnly?: boolean | undefined
  /** How long entries live, in milliseconds, where the markers do not say. */
  readonly lifetime?: number | undefined
}

/** What a response says about the cache. */
export interface Outcome {
  readonly id?: string | undefined
  /** When the response began, in epoch milliseconds. It tells a parallel start from a repeat. */
  readonly answered?: number | undefined
  readonly usage: Usage
  /** The usage of further passes that the provider billed apart, such as a compaction. */
  readonly extra?: readonly Usage[] | undefined
  /** The server did not say how much it read from its cache, so no miss can be told. */
  readonly blind?: true | undefined
  /** How long the response says that its entries live, in milliseconds. */
  readonly retention?: number | undefined
  /** The provider's own reason for a miss. */
  readonly diagnosis?: string | undefined
  /** What the server did to the request that the request itself does not show. */
  readonly server?: "compaction" | "context-edit" | "tools" | undefined
}
