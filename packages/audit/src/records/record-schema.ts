import { rewriteCauses } from "@warmline/ledger"
// Format 1 of the audit's records. Stores and files hold these bytes: a field may be added as optional, and none renamed.
import * as Schema from "effect/Schema"

const { String: Text, Finite, Boolean: Flag, Array: List, Struct, Literal, Literals, optional, optionalKey } = Schema
const Count = Finite.check(Schema.isBetween({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER }))
const Present = optional(Literal(true))

export const Section = Struct({
  name: Text,
  /** A digest of its text. */
  digest: Text,
  /** Its `cacheBreak` reason. */
  reason: optional(Text),
})

export const Reset = Struct({ event: Literals(["clear", "compact"]), count: Count })

const Usage = Struct({
  uncached: Count,
  written: Count,
  read: Count,
  output: Count,
  writtenLong: optionalKey(Count),
})

const Billing = Struct({
  passes: optional(List(Usage)),
  tier: optional(Text),
  regional: Present,
  webSearches: optional(Count),
  statedUsd: optional(Count),
})

const perMillionTokens = { input: Count, output: Count }

/** The fields mean what they do in `Model`. */
const GivenRates = Struct({
  price: optionalKey(
    Schema.NullOr(Struct({ ...perMillionTokens, long: optionalKey(Struct({ ...perMillionTokens, above: Count })) })),
  ),
  read: optionalKey(Count),
  write: optionalKey(Count),
  writeLong: optionalKey(Count),
})

/** The lines of a text, in groups of `span`. Each group is four characters: three of hash and one of size. */
export const LineHashes = Struct({ span: Count, hashes: Text })

const part = {
  hash: Text,
  chars: Count,
  /** Its fuzzy hashes, which tell a slight difference from a real one. */
  likeness: optional(Text),
}

export const Tool = Struct({
  ...part,
  name: Text,
  /** A hash of the order of its keys, which `hash` ignores. */
  order: Text,
})

/** A system block. It has `sections` if warmline laid it out, and `lines` if it is the app's own. */
export const Block = Struct({ ...part, sections: optional(List(Section)), lines: optional(LineHashes) })

export const Message = Struct({
  index: Count,
  /** A digest of the history up to here, and after a dot one of its key order and thinking. */
  prefix: Text,
  role: Literals(["user", "assistant", "system", "tool-definition"]),
  /** The size of the history up to here. */
  chars: Count,
  /** A hash of this message alone, by which it is known at another place. */
  own: optional(Text),
  likeness: part.likeness,
  thinking: Present,
  compaction: Present,
  /** Its content was a string and not a list of blocks. */
  string: Present,
})

const Marker = Struct({
  area: Literals(["tools", "system", "messages"]),
  index: Finite,
  position: Finite,
  ttl: Literals(["5m", "1h"]),
})

export const Request = Struct({
  tools: List(Tool),
  system: List(Block),
  /** The last message that an earlier record listed. */
  after: optional(Message),
  /** The messages that follow it. A long run is listed by its two ends. */
  messages: List(Message),
  /** How many messages of the whole history had a string as their content. */
  strings: Count,
  /** A hash for each setting that was given. */
  settings: Schema.Record(Text, Text),
  markers: List(Marker),
  markersOnly: Flag,
  offset: optional(Count),
  lifetime: optional(Count),
})

/** The fields mean what they do in `Delivery`. */
const StoredDelivery = Struct({
  /** Only what differs from the system blocks, with an empty digest for a section that has gone. */
  current: List(Section),
  notes: List(Struct({ section: Text, chars: Count, as: optional(Literals(["whole", "diff", "passing"])) })),
  rewritten: List(Text),
  rewriteCause: optional(Literals(rewriteCauses)),
  deadChars: optional(Count),
  continued: Flag,
  thinkingFrom: Finite,
})

/** The fields mean what they do in `Outcome`. */
const outcome = {
  id: optional(Text),
  answered: optional(Finite),
  usage: Usage,
  extra: optional(List(Struct({ ...Usage.fields, model: optional(Text) }))),
  billing: optional(Billing),
  blind: Present,
  retention: optional(Count),
  diagnosis: optional(Text),
  server: optional(Literals(["compaction", "context-edit", "tools"])),
}

export const Call = Struct({
  format: Literal(1),
  kind: Literal("call"),
  provider: Literals(["anthropic", "openai", "bedrock", "gemini", "other"]),
  model: Text,
  time: optional(Finite),
  session: optional(List(Text)),
  purpose: optional(Literals(["keep-alive", "pre-warm"])),
  /** The id of the response that this call follows, where the request does not show it. */
  continues: optional(Text),
  /** Absent where a log holds only usage. */
  request: optional(Request),
  delivery: optional(StoredDelivery),
  reset: optional(Reset),
  /**
   * What a log without requests shows to have happened since the call before: the thinking level changed, or the user
   * typed a message after the model had thought, which makes many models drop that thinking.
   */
  hint: optional(Literals(["thinking-level", "thinking-dropped"])),
  /** The prices that the app had given for the call's models, by model id. */
  prices: optional(Schema.Record(Text, GivenRates)),
  /** The log line that it was read from. `item` counts from 1 where a line or a document holds many entries. */
  source: optional(Struct({ file: Text, line: Count, item: optional(Count) })),
  ...outcome,
})

export const Turn = Struct({
  format: Literal(1),
  kind: Literal("turn"),
  session: List(Text),
  time: Finite,
  /** How many turns this stands for. All but the first changed nothing. */
  turns: Count,
  /**
   * When true, `sections` lists every section that had text, so one that is absent has gone.
   * Otherwise it lists only those that may have changed, with an empty digest for one that had no text.
   */
  full: Flag,
  sections: List(Section),
  reset: optional(Reset),
  /**
   * In a store only: further turns that listed the same sections, which would cost too much as a record each. For each
   * come the milliseconds since `time`, and then a digest for every section.
   */
  later: optional(List(Schema.Union([Finite, Text]))),
})

export const AuditRecordSchema = Schema.Union([Turn, Call])

const decode = Schema.decodeUnknownSync(AuditRecordSchema)

/** Checks a parsed record, and throws an error that says what is wrong with it. */
export function decodeAuditRecord(value: unknown): typeof AuditRecordSchema.Type {
  const format = (value as { format?: unknown } | null | undefined)?.format
  if (typeof format === "number" && format > 1) {
    throw new Error(`This audit record has format ${format}, and this version reads format 1. Upgrade warmline.`)
  }
  return decode(value)
}
