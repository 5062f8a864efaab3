import type { Tier } from "@warmline/layout"
import type { Ttl } from "@warmline/models"
import type { Value } from "./values.ts"

// The items of a ledger. They are plain JSON, are never modified once made, and must stay readable by later releases.

/** A value that the model was told. */
export interface ToldValue extends Value {
  /** The digest of the `uses` values that it was computed for. Format 1 did not keep it. */
  readonly inputs?: string | undefined
}

/** One block of a system prompt, as it was sent. Unless its tier is `"session"`, it is stored once by its digest. */
export interface SentBlock {
  readonly tier: Tier
  readonly text: string
  readonly digest: string
}

/** A conversation's system prompt, and the values that it was laid out from. */
export interface BaselineItem {
  readonly type: "baseline"
  readonly id: string
  readonly blocks: readonly SentBlock[]
  readonly values: readonly ToldValue[]
  /** What follows `system-update` and `context-update` in the tags of its notes. */
  readonly tagSuffix: string
}

/** Text that warmline added to a history. */
export interface Note {
  /** It follows this many messages, counted from the last compaction block. */
  readonly at: number
  readonly role: "system" | "user"
  readonly text: string
  readonly values: readonly ToldValue[]
}

/** What one request told the model, as a step from the checkpoint that it continued. */
export interface CheckpointItem {
  readonly type: "checkpoint"
  readonly id: string
  /** The same for checkpoints that follow from each other on one baseline. A full ledger keeps or drops them together. */
  readonly conversation: string
  /** The digest of the history that was sent. */
  readonly history: string
  /** The digest that its last message would have as a history of its own. Kept where thinking is bound. */
  readonly lastMessage?: string | undefined
  readonly baseline: string
  /** The checkpoint whose notes come before these. */
  readonly parent?: string | undefined
  readonly notes?: readonly Note[] | undefined
  /** Digests of what a reply's thinking is bound to besides the history: the system and tools, and the notes. */
  readonly frame: string
  readonly noted: string
  /** Thinking was left out before this message, counted like `Note.at`. */
  readonly thinkingFrom?: number | undefined
  /** Before this message, note tags in users' text were escaped, as format 1 did. Counted like `Note.at`. */
  readonly escapedBefore?: number | undefined
  /** How often the session had been cleared. */
  readonly clears?: number | undefined
  readonly cache: CacheState
}

/** What a request left in the provider's cache, for planning the next one's markers. */
export interface CacheState {
  readonly at: number
  readonly model: string
  /** The `DigestedItem.prefix` of its last message. */
  readonly prefix: string
  readonly ttl: Ttl
  /** The conversation's active period. It has not paused since it was last written whole: when that was, and of what kind it then was. */
  readonly spell?: { readonly since: number; readonly kind: string } | undefined
  /** The lifetimes asked for the global and the group block. */
  readonly shared?: readonly Ttl[] | undefined
}

/** The reply that a checkpoint's request got. */
export interface ReplyItem {
  readonly type: "reply"
  readonly id: string
  readonly checkpoint: string
  readonly reply: string
  /** The digest of the reply's compaction block. */
  readonly compaction?: string | undefined
  /** The call was never settled. This is the reply that a later request had in its place. */
  readonly presumed?: true | undefined
}

/** One fact in a session's ledger. Items with equal ids are interchangeable, so a repeat is harmless. */
export type LogItem = BaselineItem | CheckpointItem | ReplyItem
