import { tiers } from "@warmline/layout"
import * as Schema from "effect/Schema"
import { CacheStateSchema, SectionPaceSchema, TrimStateSchema } from "./planner-state.ts"
import { rewriteCauses } from "./rewrite-cause.ts"
import { ValueSchema } from "./values.ts"

// The items of a ledger. They are plain JSON, are never modified once made, and must stay readable by later releases.

/** A value that the model was told. */
export const ToldValueSchema = Schema.Struct({
  ...ValueSchema.fields,
  /** The digest of the `uses` values that it was computed for. Format 1 did not keep it. */
  inputs: Schema.optional(Schema.String),
  /** In a note: why it was computed, and the length of its wording. */
  why: Schema.optional(Schema.String),
  chars: Schema.optional(Schema.Finite),
  /** It was told as an edit, the nth since the section's text was last told whole. */
  edits: Schema.optional(Schema.Finite),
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
export type BaselineItem = typeof BaselineItemSchema.Type & {
  /**
   * The store has lost a shared text of it. Such a block is empty here and such a value is null, though both keep their
   * digests. It is never sent or stored in this form.
   */
  readonly isIncomplete?: true
}

const StoredToolSchema = Schema.Struct({
  name: Schema.String,
  digest: Schema.String,
  /** Its definition as it was sent, without a marker. */
  json: Schema.String,
  /** No change in the history can name it. */
  isFixed: Schema.optional(Schema.Literal(true)),
})
export type StoredTool = typeof StoredToolSchema.Type

/** The tools that a conversation began with, on a route that takes changes to them. Any worker can send them again. */
export const ToolListItemSchema = Schema.Struct({
  type: Schema.Literal("tools"),
  id: Schema.String,
  digest: Schema.String,
  /** See `ToolChangeRules`. */
  spelling: Schema.String,
  betas: Schema.Array(Schema.String),
  tools: Schema.Array(StoredToolSchema),
})
export type ToolListItem = typeof ToolListItemSchema.Type

const StoredToolChangeSchema = Schema.Struct({
  /** The digest of the app's list that it was made for. */
  leadsTo: Schema.String,
  define: Schema.Array(StoredToolSchema),
  restore: Schema.Array(Schema.String),
  remove: Schema.Array(Schema.String),
})
export type StoredToolChange = typeof StoredToolChangeSchema.Type

/** Text that warmline added to a history. */
export const NoteSchema = Schema.Struct({
  /** It follows this many messages, counted from the last compaction block. */
  at: Schema.Finite,
  role: Schema.Literals(["system", "user"]),
  text: Schema.String,
  values: Schema.Array(ToldValueSchema),
  /** It is a change of tools, and has no values. */
  tools: Schema.optional(StoredToolChangeSchema),
  /** The number of the request that first held it. */
  number: Schema.optional(Schema.Finite),
  /** The cache entry that ends before it, which a request without it could read: its messages, and when it expires. */
  entry: Schema.optional(Schema.Struct({ length: Schema.Finite, expires: Schema.Finite })),
})
export type Note = typeof NoteSchema.Type

/** What one request told the model, as a step from the checkpoint that it continued. */
export const CheckpointItemSchema = Schema.Struct({
  type: Schema.Literal("checkpoint"),
  id: Schema.String,
  /** The same for checkpoints that follow from each other on one baseline. A full ledger keeps or drops them together. */
  conversation: Schema.String,
  /** The digest of the history that was sent. */
  history: Schema.String,
  /** Short digests of that history up to each message that was new, by which an edited history finds this checkpoint. */
  trail: Schema.optional(Schema.String),
  /** The digest that its last message would have as a history of its own. Kept where thinking is bound. */
  lastMessage: Schema.optional(Schema.String),
  baseline: Schema.String,
  /** The id of the `ToolListItem` that it sent, if the route takes changes. */
  tools: Schema.optional(Schema.String),
  /** The checkpoint whose notes come before these. */
  parent: Schema.optional(Schema.String),
  /** How many of the notes that the parent added are among those. Default: all. */
  parentNotes: Schema.optional(Schema.Finite),
  notes: Schema.optional(Schema.Array(NoteSchema)),
  /** The notes that came after the last marker, and that the next request need not hold. */
  passing: Schema.optional(Schema.Array(NoteSchema)),
  /** Digests of what a reply's thinking is bound to besides the history: the system and tools, and the notes. */
  frame: Schema.String,
  noted: Schema.String,
  /** Thinking was left out before this message, counted like `Note.at`. */
  thinkingFrom: Schema.optional(Schema.Finite),
  /** The newest thinking was left out too, from this message on. The one before it had the last that was sent. */
  thinkingTo: Schema.optional(Schema.Finite),
  /** Before this message, note tags in users' text were escaped, as format 1 did. Counted like `Note.at`. */
  escapedBefore: Schema.optional(Schema.Finite),
  /** How often the session had been cleared. */
  clears: Schema.optional(Schema.Finite),
  /** The conversation was refused once, and has the plainest form from then on. */
  isPlain: Schema.optional(Schema.Literal(true)),
  /** It stands for an earlier request, whose messages a compaction has moved. */
  isMoved: Schema.optional(Schema.Literal(true)),
  /** Why the request dropped earlier text, and the sections that forced it. */
  cause: Schema.optional(Schema.Literals(rewriteCauses)),
  rewritten: Schema.optional(Schema.Array(Schema.String)),
  /** By section name, for those that have changed lately. */
  paces: Schema.optional(Schema.Record(Schema.String, SectionPaceSchema)),
  trim: Schema.optional(TrimStateSchema),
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
  /** The provider's count of the request, where `trim` needs it. */
  inputTokens: Schema.optional(Schema.Finite),
  /** The call was never settled. This is the reply that a later request had in its place. */
  presumed: Schema.optional(Schema.Literal(true)),
})
export type ReplyItem = typeof ReplyItemSchema.Type

/** One fact in a session's ledger. Items with equal ids are interchangeable, so a repeat is harmless. */
export type LogItem = BaselineItem | ToolListItem | CheckpointItem | ReplyItem
