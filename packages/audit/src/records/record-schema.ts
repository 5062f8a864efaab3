import * as Schema from "effect/Schema"
import type { AuditRecord } from "./record.ts"

const { String: Text, Finite, Boolean: Flag, Array: List, Struct, Literal, Literals, optional } = Schema
const Count = Finite.check(Schema.isBetween({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER }))
const Present = optional(Literal(true))

const Section = Struct({ name: Text, digest: Text, reason: optional(Text) })
const Reset = optional(Struct({ event: Literals(["clear", "compact"]), count: Count }))
const Usage = Struct({ uncached: Count, written: Count, read: Count, output: Count, writtenLong: optional(Count) })
const part = { hash: Text, chars: Count, likeness: optional(Text) }

const Message = Struct({
  index: Count,
  prefix: Text,
  role: Literals(["user", "assistant", "system", "tool-definition"]),
  chars: Count,
  own: optional(Text),
  likeness: optional(Text),
  thinking: Present,
  compaction: Present,
  string: Present,
})

const Request = Struct({
  tools: List(Struct({ ...part, name: Text, order: Text })),
  system: List(
    Struct({ ...part, sections: optional(List(Section)), lines: optional(Struct({ span: Count, hashes: Text })) }),
  ),
  after: optional(Message),
  messages: List(Message),
  strings: Count,
  settings: Schema.Record(Text, Text),
  markers: List(
    Struct({
      area: Literals(["tools", "system", "messages"]),
      index: Finite,
      position: Finite,
      ttl: Literals(["5m", "1h"]),
    }),
  ),
  markersOnly: Flag,
  offset: optional(Count),
  lifetime: optional(Count),
})

const Call = Struct({
  format: Literal(1),
  kind: Literal("call"),
  provider: Literals(["anthropic", "openai", "bedrock", "gemini", "other"]),
  model: Text,
  time: optional(Finite),
  session: optional(List(Text)),
  purpose: optional(Literals(["keep-alive", "pre-warm"])),
  continues: optional(Text),
  request: optional(Request),
  delivery: optional(
    Struct({
      current: List(Section),
      notes: List(Struct({ section: Text, chars: Count })),
      rewritten: List(Text),
      rewriteCause: optional(
        Literals(["inputs", "removed", "clear", "on-change", "placement", "outage", "forged-tag"]),
      ),
      continued: Flag,
      thinkingFrom: Finite,
    }),
  ),
  reset: Reset,
  source: optional(Struct({ file: Text, line: Count })),
  id: optional(Text),
  answered: optional(Finite),
  usage: Usage,
  extra: optional(List(Usage)),
  blind: Present,
  retention: optional(Count),
  diagnosis: optional(Text),
  server: optional(Literals(["compaction", "context-edit", "tools"])),
})

const Turn = Struct({
  format: Literal(1),
  kind: Literal("turn"),
  session: List(Text),
  time: Finite,
  turns: Count,
  full: Flag,
  sections: List(Section),
  reset: Reset,
  later: Schema.optional(List(Schema.Union([Finite, Text]))),
})

export const AuditRecordSchema = Schema.Union([Turn, Call])

const decode = Schema.decodeUnknownSync(AuditRecordSchema)

/** Checks a parsed record, and throws an error that says what is wrong with it. */
export function decodeAuditRecord(value: unknown): AuditRecord {
  const format = (value as { format?: unknown } | null | undefined)?.format
  if (typeof format === "number" && format > 1) {
    throw new Error(`This audit record has format ${format}, and this version reads format 1. Upgrade warmline.`)
  }
  return decode(value)
}
