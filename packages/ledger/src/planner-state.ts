import * as Schema from "effect/Schema"

// What a checkpoint keeps for planning the next request. None of it decides what the model may be told.

const Count = Schema.optional(Schema.Finite)
const TtlSchema = Schema.Literals(["5m", "1h"])

/** How a section has been changing in a conversation. */
export const SectionPaceSchema = Schema.Struct({
  /** A count of its changes, in which older ones weigh less. */
  changes: Schema.Finite,
  /** The number of the request that had the latest. */
  changedAt: Schema.Finite,
  /** Its old values must go, so each one that is cached costs a rewrite. */
  mustGo: Schema.optional(Schema.Literal(true)),
  /** The number of the request in which one last had to, and for how many requests before that none had. */
  wentAt: Count,
  stayedFor: Count,
  /** Since which request it has been in passing notes, and how many characters those have cost. */
  passingSince: Count,
  paid: Count,
})
export type SectionPace = typeof SectionPaceSchema.Type

/** Where a request left the one before it: at the `count`th last message of this kind. */
const PartingSchema = Schema.Struct({
  kind: Schema.Literals(["question", "result", "any"]),
  count: Schema.Finite,
  /** The share of recent requests that parted from the one before. Each counts twice as much as its predecessor. */
  rate: Schema.Finite,
})
export type Parting = typeof PartingSchema.Type

/** What a request left in the provider's cache, for planning the next one's markers. */
export const CacheStateSchema = Schema.Struct({
  at: Schema.Finite,
  model: Schema.String,
  /** The `DigestedItem.prefix` of its last message. */
  prefix: Schema.String,
  /** The start of the digest of the tools that it listed. */
  tools: Schema.optional(Schema.String),
  ttl: TtlSchema,
  /** The lifetimes asked for the global and the group block. */
  shared: Schema.optional(Schema.Array(TtlSchema)),
  /** The kind of period that the conversation is in, for learning which periods end in a pause. */
  period: Schema.optional(Schema.String),
  /** The request's number in its conversation, counted from 0. */
  number: Count,
  /** Counts of messages, like `Note.at`: all that were sent; all but a prefill; of those, all that outlast the turn. */
  sentLength: Count,
  length: Count,
  stableLength: Count,
  /** How many it left in the cache. */
  cachedLength: Count,
  parting: Schema.optional(PartingSchema),
  /** It continued nothing: what kind of first request it was, and how many such the session has made in a row. */
  opening: Schema.optional(Schema.Struct({ kind: Schema.String, historyChars: Schema.Finite, inARow: Schema.Finite })),
})
export type CacheState = typeof CacheStateSchema.Type

/** Where the `trim` option cut a request. The indexes are those of the app's whole history. */
export const TrimStateSchema = Schema.Struct({
  /** The digest of that history up to the later of the two boundaries. */
  boundary: Schema.String,
  /** The length and the digest of all of it. */
  whole: Schema.optional(Schema.Struct({ length: Schema.Finite, digest: Schema.String })),
  /** The first message that was kept, and the first whose tool results were. */
  start: Schema.Finite,
  clearedBefore: Schema.Finite,
  /** This request moved one of them. */
  isMoved: Schema.optional(Schema.Literal(true)),
  /** What reading the results that could be cleared has cost so far, in characters at the full price. */
  paid: Schema.Finite,
  /** The size of this request, and the latest size for which the provider's count is known. */
  chars: Schema.Finite,
  counted: Schema.optional(Schema.Struct({ chars: Schema.Finite, tokens: Schema.Finite })),
})
export type TrimState = typeof TrimStateSchema.Type
