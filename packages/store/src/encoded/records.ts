import type { AuditRecord } from "@warmline/audit"
import { AuditRecordSchema } from "@warmline/audit"
import * as Schema from "effect/Schema"
import { newerFormat } from "./backend.ts"
import { longestPlain, pack, unpack } from "./codec.ts"

/** Audit records have a format of their own, which log files share. */
const recordFormat = 1

const isVersioned = Schema.is(Schema.Struct({ format: Schema.Finite }))
const isRecord = Schema.is(AuditRecordSchema)

export function packRecord(record: AuditRecord): string {
  return pack(record, record.kind === "turn" ? longestPlain.digests : longestPlain.usual)
}

/** A damaged record cannot be recomputed, and must not make the rest unreadable, so it is skipped with a warning. */
export function readRecords(rows: readonly string[]): AuditRecord[] {
  const records: AuditRecord[] = []
  for (const row of rows) {
    const record = unpack(row, isVersioned)
    if (record && record.format > recordFormat) throw newerFormat("An audit record", record.format, recordFormat)
    if (isRecord(record)) records.push(record)
  }
  if (records.length < rows.length) {
    const message = `warmline left ${rows.length - records.length} unreadable stored record(s) out of the audit.`
    process.emitWarning(message, { code: "WARMLINE_CORRUPT_RECORD" })
  }
  return records
}
