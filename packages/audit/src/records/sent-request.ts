import type { RewriteCause } from "@warmline/ledger"
import type { Marker, ParsedRequest, RequestDigests } from "@warmline/request"
import type * as Stored from "./record-schema.ts"

/** A section as the audit knows it. */
export type SectionState = typeof Stored.Section.Type

/** The latest clear or compact of a session, and how many there have been. */
export type Reset = typeof Stored.Reset.Type

/** What the ledger did to a request. */
export interface Delivery {
  /** Every section's current value, wherever the model was told it. */
  readonly current: readonly SectionState[]
  /** The changes that this request is the first to append. */
  readonly notes: ReadonlyArray<{
    readonly section: string
    readonly chars: number
    readonly as?: "whole" | "diff" | "passing" | undefined
  }>
  /** The sections that forced a new baseline, or the cutting of earlier notes. */
  readonly rewritten: readonly string[]
  /** Why text had to go. Where it is absent, `rewritten` stands for `onChange: "rewrite"` or a new placement. */
  readonly rewriteCause?: RewriteCause | undefined
  /** How many characters of superseded text the request carried. */
  readonly deadChars?: number | undefined
  /** Whether the request continued a checkpoint. If not, any earlier notes are gone. */
  readonly continued: boolean
  /** Thinking was left out of the messages before this index. */
  readonly thinkingFrom: number
  readonly reset?: Reset | undefined
}

/** A request as it was sent. It holds text; the record made from it does not. */
export interface SentRequest<Message = unknown, Tool = unknown> {
  /** The app's own request, without warmline's blocks and notes. */
  readonly request: ParsedRequest<Message, Tool>
  readonly digests: RequestDigests
  /** When it left, in epoch milliseconds. */
  readonly time?: number | undefined
  /** The session or conversation id, where there is one. */
  readonly session?: readonly string[] | undefined
  /** It was made only to write or renew the cache. */
  readonly purpose?: "keep-alive" | "pre-warm" | undefined
  /** The blocks that warmline added to the system prompt, each with the sections laid out in it. */
  readonly blocks?: ReadonlyArray<{ readonly text: string; readonly sections: readonly SectionState[] }> | undefined
  /** A `DigestedItem.prefix` at which an earlier record of this session ended: only what follows needs listing again. */
  readonly recorded?: string | undefined
  /** Every marker that was sent, in order. */
  readonly markers: readonly Marker[]
  /** How long its entries live, in milliseconds, where the markers do not say. */
  readonly lifetime?: number | undefined
  readonly delivery?: Delivery | undefined
}
