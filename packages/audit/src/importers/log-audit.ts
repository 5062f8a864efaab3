import { type Fields, isFields } from "@warmline/request"
import { inTimeOrder } from "../analysis/audit-records.ts"
import { type AuditOptions, Auditor, type Verdict } from "../analysis/auditor.ts"
import type { Report } from "../analysis/findings.ts"
import type { AuditRecord, CallRecord } from "../records/record.ts"
import { IdCounts } from "./id-counts.ts"
import type { EntryReader, Importer, RecordSink } from "./importer.ts"
import { importers } from "./importers.ts"
import { forEachLine, maxLineLength } from "./text-lines.ts"

export const acceptedLogs =
  "Accepted are UTF-8 files with one JSON object a line: warmline's audit records, Claude Code transcripts, " +
  "and request logs of { request, response, time?, conversation? } for Anthropic or OpenAI."

export interface Problem {
  readonly file: string
  readonly line: number
  readonly message: string
}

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
/** A file in which this many lines make no sense before one does is of another kind. */
const patience = 200

/** Audits logs of any accepted kind, in memory that does not grow with their size, apart from ids and findings. */
export class LogAudit {
  readonly #options: LogAuditOptions
  readonly #auditor: Auditor
  readonly #readers = new Map<Importer, EntryReader>()
  /** The output tokens counted so far, by the id of the call. */
  readonly #counted = new IdCounts()
  readonly #sources: LogSource[] = []
  #waiting: AuditRecord[] = []
  /** The log that is being read. */
  #log = { file: "", format: "", calls: 0, skippedLines: 0 }
  #line = 0
  /** How many records have been read, before any filter. */
  records = 0
  /** How many logged calls had no usage, as failed ones do not. */
  withoutUsage = 0

  readonly #sink: RecordSink = {
    add: (record) => {
      this.#log.calls += record.kind === "turn" ? record.turns : 1
      this.add(record)
    },
    addInOrder: (record) => this.#addInOrder(record),
    withoutUsage: () => this.withoutUsage++,
    warn: (message) => this.#options.onProblem?.({ file: this.#log.file, line: this.#line, message }),
  }

  constructor(options: LogAuditOptions = {}) {
    this.#options = options
    this.#auditor = new Auditor(options)
  }

  /** The logs that have been read, in that order. */
  get sources(): readonly LogSource[] {
    return this.#sources
  }

  /** Reads one log. Gives false, and reports no lines, if it is of another kind. */
  async read(file: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
    const log = { file, format: "", calls: 0, skippedLines: 0 }
    this.#log = log
    let reader: EntryReader | undefined
    /** These are reported only once the file has turned out to be a log. */
    const early: Problem[] = []
    const onLine = (text: string | null, line: number): boolean | Promise<boolean> => {
      this.#line = line
      try {
        const entry = parseEntry(text)
        const importer = importers.find((importer) => importer.recognises(entry))
        if (importer) {
          if (!this.#readers.has(importer)) return this.#createReader(importer).then(() => onLine(text, line))
          reader = this.#readers.get(importer)
          log.format ||= importer.name
          for (const problem of early.splice(0)) this.#options.onProblem?.(problem)
        } else if (!reader?.accepts?.(entry)) {
          throw new Error("not an audit record, a logged request or a line of a transcript")
        }
        reader?.read(entry, { file, line })
      } catch (error) {
        log.skippedLines++
        const message = `skipped: ${reasonOf(error)}`
        if (reader) this.#sink.warn(message)
        else early.push({ file, line, message })
      }
      return early.length < patience
    }
    await forEachLine(chunks, onLine)
    for (const reader of this.#readers.values()) reader.endFile?.()
    if (reader) this.#sources.push(log)
    return early.length === 0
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

  async #createReader(importer: Importer): Promise<void> {
    this.#readers.set(importer, await importer.createReader(this.#sink))
  }

  #addInOrder(record: CallRecord): void {
    const { id, usage } = record
    const counted = id === undefined ? undefined : this.#counted.raise(id, usage.output)
    if (counted === undefined) {
      this.#log.calls++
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

function parseEntry(text: string | null): Fields {
  if (text === null) throw new Error(`the line is longer than ${maxLineLength / 1024 / 1024} MB`)
  const entry: unknown = JSON.parse(text)
  if (!isFields(entry)) throw new Error("not a JSON object")
  return entry
}

/** The parser's own message quotes the line, which may be prompt text. */
function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return "broken or cut-off JSON"
  if (error instanceof TypeError) return "a field has a type that the provider does not use"
  return (error as Error).message.replace(/\s+/g, " ").slice(0, 200)
}
