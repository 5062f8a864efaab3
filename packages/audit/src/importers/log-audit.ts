import { type Fields, isFields } from "@warmline/request"
import { inTimeOrder } from "../analysis/audit-records.ts"
import { type AuditOptions, Auditor, type Verdict } from "../analysis/auditor.ts"
import type { Report } from "../analysis/findings.ts"
import type { AuditRecord } from "../records/record.ts"
import { isRecordLine, isRequestLine } from "./fields.ts"
import type { RequestLogReader } from "./request-log.ts"
import { forEachLine, maxLineLength } from "./text-lines.ts"
import { TranscriptReader } from "./transcript.ts"

export const acceptedLogs =
  "Accepted are UTF-8 files with one JSON object a line: warmline's audit records, Claude Code transcripts, " +
  "and request logs of { request, response, time?, conversation? } for Anthropic or OpenAI."

export interface Problem {
  readonly file: string
  readonly line: number
  readonly message: string
}

export interface LogAuditOptions extends AuditOptions {
  /** Keeps the sessions whose id starts with these parts. */
  readonly prefix?: readonly string[] | undefined
  readonly onProblem?: ((problem: Problem) => void) | undefined
  readonly onCall?: ((record: AuditRecord, verdict: Verdict) => void) | undefined
}

type Warn = (line: number, message: string) => void

interface Decoders {
  readonly requests: RequestLogReader
  readonly record: (value: unknown) => AuditRecord
}

/** These need Effect's Schema, which takes longer to load than most transcripts take to audit. */
async function loadDecoders(): Promise<Decoders> {
  const [log, schema] = await Promise.all([import("./request-log.ts"), import("../records/record-schema.ts")])
  return { requests: new log.RequestLogReader(), record: schema.decodeAuditRecord }
}

/** How many records are held back, so that those of several workers can be put in order. */
const reorderWindow = 20_000
/** A file in which this many lines make no sense before one does is of another kind. */
const patience = 200

/** Audits logs of any accepted kind, in memory that does not grow with their size, apart from ids and findings. */
export class LogAudit {
  readonly #options: LogAuditOptions
  readonly #auditor: Auditor
  #decoders: Decoders | undefined
  readonly #transcripts: TranscriptReader
  #waiting: AuditRecord[] = []
  /** How many records have been read, before any filter. */
  records = 0
  /** How many logged calls had no usage, as failed ones do not. */
  withoutUsage = 0

  constructor(options: LogAuditOptions = {}) {
    this.#options = options
    this.#auditor = new Auditor(options)
    this.#transcripts = new TranscriptReader({
      call: (record) => this.#wanted(record) && this.#audit(record),
      repeat: (record, moreOutput) => this.#inPrefix(record) && this.#auditor.repeat(record, moreOutput),
    })
  }

  /** Reads one log. Gives false, and reports no lines, if it is of another kind. */
  async read(file: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
    let recognised = false
    const early: Problem[] = []
    const warn: Warn = (line, message) => {
      if (recognised) this.#options.onProblem?.({ file, line, message })
      else early.push({ file, line, message })
    }
    const onLine = (text: string | null, line: number): boolean | Promise<boolean> => {
      const known = this.#line(text, file, line, warn)
      if (known === "needs-decoders") {
        return loadDecoders().then((decoders) => {
          this.#decoders = decoders
          return onLine(text, line)
        })
      }
      if (known && !recognised) for (const problem of early) this.#options.onProblem?.(problem)
      recognised ||= known
      return recognised || early.length < patience
    }
    await forEachLine(chunks, onLine)
    this.#transcripts.endFile()
    return recognised || early.length === 0
  }

  add(record: AuditRecord): void {
    if (this.#wanted(record) && this.#waiting.push(record) >= reorderWindow) this.#release(reorderWindow / 2)
  }

  report(): Report {
    this.#release(0)
    return this.#auditor.report()
  }

  /** Gives whether the line is of a known kind, be it readable or not. */
  #line(text: string | null, file: string, line: number, warn: Warn): boolean | "needs-decoders" {
    let known = false
    try {
      if (text === null) throw new Error(`the line is longer than ${maxLineLength / 1024 / 1024} MB`)
      const entry: unknown = JSON.parse(text)
      if (!isFields(entry)) throw new Error("not a JSON object")
      if (isRequestLine(entry) || isRecordLine(entry)) {
        if (!this.#decoders) return "needs-decoders"
        known = true
        this.#decode(this.#decoders, entry, file, line, warn)
      } else if (this.#transcripts.accepts(entry)) {
        known = true
        this.#transcripts.read(entry, file, line)
      } else throw new Error("not an audit record, a logged request or a line of a transcript")
    } catch (error) {
      warn(line, `skipped: ${reasonOf(error)}`)
    }
    return known
  }

  #decode(decoders: Decoders, entry: Fields, file: string, line: number, warn: Warn): void {
    const record = isRequestLine(entry)
      ? decoders.requests.read(entry, (message) => warn(line, message))
      : decoders.record(entry)
    if (!record) this.withoutUsage++
    else this.add(record.kind === "call" ? { ...record, source: { file, line } } : record)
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
    const verdict = this.#auditor.add(record)
    if (verdict) this.#options.onCall?.(record, verdict)
  }
}

/** The parser's own message quotes the line, which may be prompt text. */
function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return "broken or cut-off JSON"
  if (error instanceof TypeError) return "a field has a type that the provider does not use"
  return (error as Error).message.replace(/\s+/g, " ").slice(0, 200)
}
