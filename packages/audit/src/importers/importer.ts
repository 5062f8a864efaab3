import type { Fields } from "@warmline/request"
import type { AuditRecord, CallRecord } from "../records/record.ts"
import type { Exchange } from "./exchange.ts"

/** Where an entry stands in the logs. */
export type Source = NonNullable<CallRecord["source"]>

/** One log format. A log is a series of entries, each a JSON object: a line, a document or an item of a list. */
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

/** Takes what a reader finds. Calls that are given the same `key` count once, whichever files they are in. */
export interface RecordSink {
  /** For a log that may be out of order. Records are sorted by time before they are judged. */
  add(record: AuditRecord, key?: string): void
  /** For a log in which each call follows its predecessor. */
  addInOrder(record: CallRecord, key: string | undefined): void
  /** For a log that holds what was sent and received. Throws for a request that cannot be read. */
  addExchange(exchange: Exchange, source: Source): void
  /** Reads one of the many calls in an entry. If `read` throws, that call alone is reported and skipped. */
  eachItem(items: unknown, source: Source, read: (item: Fields, source: Source) => void): void
}
