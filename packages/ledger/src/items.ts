import { tiers } from "@warmline/layout"
import * as Schema from "effect/Schema"
import { ValueSchema } from "./values.ts"

// The items of a ledger. They are plain JSON, are never modified once made, and must stay readable by later releases.

/** A value that the model was told. */
export const ToldValueSchema = Schema.Struct({
  ...ValueSchema.fields,
  /** The digest of the `uses` values that it was computed for. Format 1 did not keep it. */
  inputs: Schema.optional(Schema.String),
})
export type ToldValue = typeof ToldValueSchema.Type

/** One block of a system prompt, as it was sent. Unless its tier is `"session"`, it is stored once by its digest. */
export const SentBlockSchema = Schema.Struct({
  tier: Schema.Literals(tiers),
  text: Schema.String,
  digest: Schema.String,
})
export type SentBlock = typeof SentBlockSchema.Type

/** A conversation's system prompt, and the values that it was laid out from. */
export const BaselineItemSchema = Schema.Struct({
  type: Schema.Literal("baseline"),
  id: Schema.String,
  blocks: Schema.Array(SentBlockSchema),
  values: Schema.Array(ToldValueSchema),
  /** What follows `system-update` and `context-update` in the tags of its notes. */
  tagSuffix: Schema.String,
})
export type BaselineItem = typeof BaselineItemSchema.Type

/** Text that warmline added to a history. */
export const NoteSchema = Schema.Struct({
  /** It follows this many messages, counted from the last compaction block. */
  at: Schema.Finite,
  role: Schema.Literals(["system", "user"]),
  text: Schema.String,
  values: Schema.Array(ToldValueSchema),
})
export type Note = typeof NoteSchema.Type

const TtlSchema = Schema.Literals(["5m", "1h"])

/** What a request left in the provider's cache, for planning the next one's markers. */
export const CacheStateSchema = Schema.Struct({
  at: Schema.Finite,
  model: Schema.String,
  /** The `DigestedItem.prefix` of its last message. */
  prefix: Schema.String,
  ttl: TtlSchema,
  /** The conversation's active period. It has not paused since it was last written whole: when that was, and of what kind it then was. */
  spell: Schema.optional(Schema.Struct({ since: Schema.Finite, kind: Schema.String })),
  /** The lifetimes asked for the global and the group block. */
  shared: Schema.optional(Schema.Array(TtlSchema)),
})
export type CacheState = typeof CacheStateSchema.Type

/** What one request told the model, as a step from the checkpoint that it continued. */
export const CheckpointItemSchema = Schema.Struct({
  type: Schema.Literal("checkpoint"),
  id: Schema.String,
  /** The same for checkpoints that follow from each other on one baseline. A full ledger keeps or drops them together. */
  conversation: Schema.String,
  /** The digest of the history that was sent. */
  history: Schema.String,
  /** The digest that its last message would have as a history of its own. Kept where thinking is bound. */
  lastMessage: Schema.optional(Schema.String),
  baseline: Schema.String,
  /** The checkpoint whose notes come before these. */
  parent: Schema.optional(Schema.String),
  notes: Schema.optional(Schema.Array(NoteSchema)),
  /** Digests of what a reply's thinking is bound to besides the history: the system and tools, and the notes. */
  frame: Schema.String,
  noted: Schema.String,
  /** Thinking was left out before this message, counted like `Note.at`. */
  thinkingFrom: Schema.optional(Schema.Finite),
  /** Before this message, note tags in users' text were escaped, as format 1 did. Counted like `Note.at`. */
  escapedBefore: Schema.optional(Schema.Finite),
  /** How often the session had been cleared. */
  clears: Schema.optional(Schema.Finite),
  cache: CacheStateSchema,
})
export type CheckpointItem = typeof CheckpointItemSchema.Type

/** The reply that a checkpoint's request got. */
export const ReplyItemSchema = Schema.Struct({
  type: Schema.Literal("reply"),
  id: Schema.String,
  checkpoint: Schema.String,
  reply: Schema.String,
  /** The digest of the reply's compaction block. */
  compaction: Schema.optional(Schema.String),
  /** The call was never settled. This is the reply that a later request had in its place. */
  presumed: Schema.optional(Schema.Literal(true)),
})
export type ReplyItem = typeof ReplyItemSchema.Type

/** One fact in a session's ledger. Items with equal ids are interchangeable, so a repeat is harmless. */
export type LogItem = BaselineItem | CheckpointItem | ReplyItem
