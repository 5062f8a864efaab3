import { inTimeOrder } from "../analysis/audit-records.ts"
import { type AuditOptions, Auditor, type Verdict } from "../analysis/auditor.ts"
import type { Report } from "../analysis/findings.ts"
import type { AuditRecord, CallRecord } from "../records/record.ts"
import { type Exchange, ExchangeReader } from "./exchange.ts"
import { IdCounts } from "./id-counts.ts"
import type { Source } from "./importer.ts"
import type { Chunks } from "./json-values.ts"
import { LogReader, type Problem, type Reading } from "./log-reader.ts"

/** A log that was read. */
export interface LogSource {
  readonly file: string
  /** The name of its format, such as "Claude Code". */
  readonly format: string
  /** Its calls before any filter, apart from those that an earlier log had too. */
  readonly calls: number
  readonly skippedLines: number
}

export interface LogAuditOptions extends AuditOptions {
  /** Keeps the sessions whose id starts with these parts. */
  readonly prefix?: readonly string[] | undefined
  readonly onProblem?: ((problem: Problem) => void) | undefined
  readonly onCall?: ((record: AuditRecord, verdict: Verdict) => void) | undefined
}

/** How many records are held back, so that those of several workers can be put in order. */
const reorderWindow = 20_000

/** Audits logs of any accepted kind, in memory that does not grow with their size, apart from ids and findings. */
export class LogAudit {
  readonly #options: LogAuditOptions
  readonly #auditor: Auditor
  readonly #reader: LogReader
  readonly #exchanges = new ExchangeReader()
  /** The output tokens counted so far, by the key of the call. */
  readonly #counted = new IdCounts()
  readonly #sources: LogSource[] = []
  #waiting: AuditRecord[] = []
  /** How many calls the current log has had. */
  #calls = 0
  /** How many records have been read, before any filter. */
  records = 0
  /** How many logged calls had no usage, as failed ones do not. */
  withoutUsage = 0
  /** The first thing wrong with the latest file, if that was no log. */
  rejection: Problem | undefined

  constructor(options: LogAuditOptions = {}) {
    this.#options = options
    this.#auditor = new Auditor(options)
    this.#reader = new LogReader(
      {
        add: (record, key) => this.#addLogged(record, key),
        addInOrder: (record, key) => this.#addInOrder(record, key),
        addExchange: (exchange, source) => this.#addExchange(exchange, source),
      },
      (problem) => options.onProblem?.(problem),
    )
  }

  /** The logs that have been read, in that order. */
  get sources(): readonly LogSource[] {
    return this.#sources
  }

  /** Reads one log. Gives false, and reports no lines, if it is of another kind. Throws `LogTooLargeError`. */
  read(file: string, chunks: Chunks): Promise<boolean> {
    return this.#readLog(file, () => this.#reader.readText(file, chunks))
  }

  /** The same for entries that are not a text. Each is a function that parses it, so that one may fail alone. */
  readEntries(file: string, entries: Iterable<() => unknown>): Promise<boolean> {
    return this.#readLog(file, () => this.#reader.readEntries(file, entries))
  }

  add(record: AuditRecord): void {
    if (this.#wanted(record) && this.#waiting.push(record) >= reorderWindow) this.#release(reorderWindow / 2)
  }

  /** The auditor, once it has been given every record that was held back. */
  flush(): Auditor {
    this.#release(0)
    return this.#auditor
  }

  report(): Report {
    return this.flush().report(this.#sources)
  }

  async #readLog(file: string, read: () => Promise<Reading>): Promise<boolean> {
    this.#calls = 0
    const { format, skippedLines, rejection } = await read()
    this.rejection = rejection
    if (format !== undefined) this.#sources.push({ file, format, calls: this.#calls, skippedLines })
    return rejection === undefined
  }

  #addLogged(record: AuditRecord, key?: string): void {
    if (key !== undefined && this.#counted.raise(key, 0) !== undefined) return
    this.#calls += record.kind === "turn" ? record.turns : 1
    this.add(record)
  }

  #addExchange(exchange: Exchange, source: Source): void {
    const record = this.#exchanges.read(exchange, (message) => this.#options.onProblem?.({ ...source, message }))
    if (record) this.#addLogged({ ...record, source })
    else this.withoutUsage++
  }

  #addInOrder(record: CallRecord, key: string | undefined): void {
    const { usage } = record
    const counted = key === undefined ? undefined : this.#counted.raise(key, usage.output)
    if (counted === undefined) {
      this.#calls++
      if (this.#wanted(record)) this.#audit(record)
    } else if (this.#inPrefix(record)) {
      // Only the output grows from one mention of a call to the next.
      this.#auditor.repeat(record, Math.max(0, usage.output - counted))
    }
  }

  #inPrefix({ session }: AuditRecord): boolean {
    return this.#options.prefix?.every((part, index) => session?.[index] === part) ?? true
  }

  #wanted(record: AuditRecord): boolean {
    this.records++
    return this.#inPrefix(record)
  }

  #release(keep: number): void {
    const ordered = inTimeOrder(this.#waiting)
    this.#waiting = ordered.splice(ordered.length - keep)
    for (const record of ordered) this.#audit(record)
  }

  #audit(record: AuditRecord): void {
    this.#auditor.add(record)
  }
}
