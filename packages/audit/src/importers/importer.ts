import type { Fields } from "@warmline/request"
import type { AuditRecord, CallRecord } from "../records/record.ts"

/** Where an entry stands in the logs. */
export type Source = NonNullable<CallRecord["source"]>

/** One log format. A log is a series of entries, each a JSON object. */
export interface Importer {
  /** The format's name, as reports show it. */
  readonly name: string
  /** Whether an entry could be of no other format. */
  recognises(entry: Fields): boolean
  /** Makes the reader of one audit, when its first entry turns up. It may load what only this format needs. */
  createReader(sink: RecordSink): EntryReader | Promise<EntryReader>
}

export interface EntryReader {
  /** Whether an entry that no importer recognises belongs to this format, in a file that is known to have it. */
  accepts?(entry: Fields): boolean
  /** Throws for an entry that cannot be read. The message is shown, so it must not quote the entry. */
  read(entry: Fields, source: Source): void
  /** Hands over what was held back, and forgets what concerns one file. */
  endFile?(): void
}

/** Takes what a reader finds. */
export interface RecordSink {
  /** For a log that may be out of order. Records are sorted by time before they are judged. */
  add(record: AuditRecord): void
  /** For a log in which each call follows its predecessor. A call whose id has been seen before counts only once. */
  addInOrder(record: CallRecord): void
  /** Counts a call that has no usage, as a failed one has not. */
  withoutUsage(): void
  /** Reports a flaw in the current entry that did not stop it from being read. */
  warn(message: string): void
}
