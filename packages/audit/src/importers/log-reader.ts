import { type Fields, isFields } from "@warmline/request"
import type { EntryReader, Importer, RecordSink, Source } from "./importer.ts"
import { importers } from "./importers.ts"
import { type Chunks, forEachValue, maxEntryLength } from "./json-values.ts"

export interface Problem extends Source {
  readonly message: string
}

/** How the reading of one log went. */
export interface Reading {
  /** The name of its format. Absent for an empty file, and for one that is no log. */
  readonly format: string | undefined
  readonly skippedLines: number
  /** The first thing wrong with a file that is no log. */
  readonly rejection: Problem | undefined
}

/** A file begins with a document that is over the limit. */
export class LogTooLargeError extends Error {}

const limitText = `${maxEntryLength / 1024 / 1024} MB`
/** A file in which this many lines make no sense before one does is of another kind. */
const patience = 200

/** CloudWatch's exports put a time before each line. */
function parse(text: string): unknown {
  return JSON.parse(text[0] === "{" ? text : text.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z\s/, ""))
}

/** The entries in a list, in a page of an API's results, or in an event of CloudWatch Logs. */
function entriesInside(value: unknown): readonly unknown[] | undefined {
  if (!isFields(value)) return Array.isArray(value) && isFields(value[0]) ? value : undefined
  const list = value.data ?? value.events ?? value.logEvents ?? value.interactions
  if (Array.isArray(list)) return isFields(list[0]) ? list : undefined
  const message = value.message ?? value["@message"]
  if (isFields(value["@message"])) return [message]
  return typeof message === "string" && message.startsWith("{") ? [JSON.parse(message)] : undefined
}

/** The parser's own message quotes the line, which may be prompt text. */
function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return "broken or cut-off JSON"
  if (error instanceof TypeError) return "a field has a type that the provider does not use"
  return (error as Error).message.replace(/\s+/g, " ").slice(0, 200)
}

/** Tells each entry's format from its content, and gives it to that format's reader. It reads one log at a time. */
export class LogReader {
  readonly #sink: RecordSink
  readonly #onProblem: (problem: Problem) => void
  readonly #readers = new Map<Importer, EntryReader>()
  /** The format of the latest entry of the current log. */
  #current: { readonly importer: Importer; readonly reader: EntryReader } | undefined
  #format: string | undefined
  #skippedLines = 0
  /** These are reported only once the file has turned out to be a log. */
  #earlyProblems: Problem[] = []

  constructor(sink: Omit<RecordSink, "eachItem">, onProblem: (problem: Problem) => void) {
    this.#sink = { ...sink, eachItem: (items, source, read) => this.#eachItem(items, source, read) }
    this.#onProblem = onProblem
  }

  /** Reads the text of a file. Throws `LogTooLargeError`. */
  readText(file: string, chunks: Chunks): Promise<Reading> {
    return this.#readLog(() =>
      forEachValue(chunks, (text, line, item) => {
        if (text === null && !this.#current) {
          const fix = "Split it, or write it as a list or with one entry a line, which may be of any size."
          throw new LogTooLargeError(`${file} holds a document of more than ${limitText}. ${fix}`)
        }
        const source = item === undefined ? { file, line } : { file, line, item }
        try {
          if (text === null) throw new Error(`it is longer than ${limitText}`)
          return this.#read(parse(text), source)
        } catch (error) {
          return this.#skip(error, source)
        }
      }),
    )
  }

  /** Reads entries that come from elsewhere than a text, such as the rows of a database. Each counts as a line. */
  readEntries(file: string, entries: Iterable<() => unknown>): Promise<Reading> {
    return this.#readLog(async () => {
      let line = 0
      for (const entry of entries) if (!(await this.#tryRead(entry, { file, line: ++line }))) return
    })
  }

  async #readLog(readAll: () => Promise<void>): Promise<Reading> {
    this.#current = undefined
    this.#format = undefined
    this.#skippedLines = 0
    this.#earlyProblems = []
    try {
      await readAll()
    } finally {
      for (const reader of this.#readers.values()) reader.endFile?.()
    }
    return { format: this.#format, skippedLines: this.#skippedLines, rejection: this.#earlyProblems[0] }
  }

  /** Gives whether to go on with the log. Nearly every entry is read without waiting. */
  #read(value: unknown, source: Source): boolean | Promise<boolean> {
    const current = this.#current
    if (isFields(value)) {
      const importer = current?.importer.recognises(value)
        ? current.importer
        : importers.find((importer) => importer.recognises(value))
      if (importer && importer !== current?.importer) return this.#switchTo(importer, value, source)
      if (importer || current?.reader.accepts?.(value)) {
        current?.reader.read(value, source)
        return true
      }
    }
    const inner = entriesInside(value)
    if (inner) return this.#readInner(inner, source)
    throw new Error(isFields(value) ? "not an entry of a log that warmline reads" : "not a JSON object")
  }

  async #tryRead(entry: () => unknown, source: Source): Promise<boolean> {
    try {
      return await this.#read(entry(), source)
    } catch (error) {
      return this.#skip(error, source)
    }
  }

  async #switchTo(importer: Importer, entry: Fields, source: Source): Promise<boolean> {
    const reader = this.#readers.get(importer) ?? (await importer.createReader(this.#sink))
    this.#readers.set(importer, reader)
    this.#current = { importer, reader }
    this.#format ??= importer.name
    for (const problem of this.#earlyProblems.splice(0)) this.#onProblem(problem)
    return this.#tryRead(() => entry, source)
  }

  async #readInner(entries: readonly unknown[], outer: Source): Promise<boolean> {
    for (const [index, entry] of entries.entries()) {
      if (!(await this.#tryRead(() => entry, entries.length > 1 ? { ...outer, item: index + 1 } : outer))) return false
    }
    return true
  }

  #eachItem(items: unknown, { file, line }: Source, read: (item: Fields, source: Source) => void): void {
    if (!Array.isArray(items)) return
    for (const [index, item] of items.entries()) {
      const source = { file, line, item: index + 1 }
      try {
        if (isFields(item)) read(item, source)
      } catch (error) {
        this.#skip(error, source)
      }
    }
  }

  #skip(error: unknown, source: Source): boolean {
    this.#skippedLines++
    const problem = { ...source, message: `skipped: ${reasonOf(error)}` }
    if (this.#current) this.#onProblem(problem)
    else this.#earlyProblems.push(problem)
    return this.#earlyProblems.length < patience
  }
}
