import type { AuditRecord } from "../records/record.ts"
import { type AuditOptions, Auditor } from "./auditor.ts"
import type { Report } from "./findings.ts"

export type { AuditOptions } from "./auditor.ts"
export type { Break, Cause, Place, Report, SectionReport, Stranded } from "./findings.ts"

/** Sorts by time. A record that has none stays behind the one that came before it. */
export function inTimeOrder<Item extends { readonly time?: number | undefined }>(records: Iterable<Item>): Item[] {
  let time = 0
  const timed = Array.from(records, (record) => {
    time = record.time ?? time
    return { record, time }
  })
  return timed.sort((a, b) => a.time - b.time).map(({ record }) => record)
}

/** Says what broke the cache in these records, why, and what it cost. They may come in any order if they have times. */
export function auditRecords(records: Iterable<AuditRecord>, options: AuditOptions = {}): Report {
  const auditor = new Auditor(options)
  for (const record of inTimeOrder(records)) auditor.add(record)
  return auditor.report()
}
