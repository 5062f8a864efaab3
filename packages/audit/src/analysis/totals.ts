import type { Usage } from "@warmline/models"
import type { Report, Totals } from "./findings.ts"

/** What decides the rows that a call is counted in. */
export interface CallLabels {
  readonly conversation: string
  readonly time?: number | undefined
  readonly model: string
}

/** Waste that is known only once the whole log has been read. */
export interface LateWaste extends CallLabels {
  readonly costUsd: number | null
}

type Writable<Fields> = { -readonly [Key in keyof Fields]: Writable<Fields[Key]> }
type Row = Writable<Totals>

const dayMs = 86_400_000
/** The name of the row for calls with no time or no model. */
const unnamed = "unknown"
/** The name of the row that sums the conversations for which there was no room. No conversation can have it. */
const others = "(others)"
const mostConversations = 20_000

function emptyRow(name: string): Row {
  const usage = { uncached: 0, written: 0, read: 0, output: 0 }
  return { name, calls: 0, unpricedCalls: 0, usage, costUsd: 0, wasteUsd: 0, breaks: 0 }
}

function addUsage(sum: Row["usage"], usage: Totals["usage"]): void {
  sum.uncached += usage.uncached
  sum.written += usage.written
  sum.read += usage.read
  sum.output += usage.output
}

function addRow(sum: Row, row: Totals): Row {
  for (const field of ["calls", "unpricedCalls", "costUsd", "wasteUsd", "breaks"] as const) sum[field] += row[field]
  addUsage(sum.usage, row.usage)
  return sum
}

function dearestFirst(a: Totals, b: Totals): number {
  return b.costUsd - a.costUsd || b.calls - a.calls
}

function rowIn(rows: Map<string, Row>, name: string): Row {
  let row = rows.get(name)
  if (!row) {
    row = emptyRow(name)
    rows.set(name, row)
  }
  return row
}

function copyOf(rows: ReadonlyMap<string, Row>): Map<string, Row> {
  return new Map(Array.from(rows, ([name, row]) => [name, addRow(emptyRow(name), row)]))
}

/** Sums calls, tokens and known dollars: in all, and by conversation, day and model. */
export class RunningTotals {
  readonly #all = emptyRow("")
  readonly #conversations = new Map<string, Row>()
  readonly #days = new Map<string, Row>()
  readonly #models = new Map<string, Row>()
  /** Spelling a date is slow, and most calls are on the day of the call before. */
  #day = { number: Number.NaN, name: unnamed }
  #latest: { readonly labels: CallLabels; readonly rows: readonly Row[] } | undefined

  addCalls(labels: CallLabels, calls: number, isPriced: boolean): void {
    for (const row of this.#rows(labels)) {
      row.calls += calls
      if (!isPriced) row.unpricedCalls += calls
    }
  }

  addUsage(labels: CallLabels, usage: Usage, costUsd: number | null): void {
    for (const row of this.#rows(labels)) {
      addUsage(row.usage, usage)
      row.costUsd += costUsd ?? 0
    }
  }

  addWaste(labels: CallLabels, costUsd: number | null, breaks: number): void {
    for (const row of this.#rows(labels)) {
      row.wasteUsd += costUsd ?? 0
      row.breaks += breaks
    }
  }

  forgetRows(): void {
    for (const rows of [this.#conversations, this.#days, this.#models]) rows.clear()
    this.#latest = undefined
  }

  summarise(lateWaste: Iterable<LateWaste>): Pick<Report, "conversations" | "days" | "models"> & { all: Totals } {
    const all = addRow(emptyRow(""), this.#all)
    const [conversations, days, models] = [copyOf(this.#conversations), copyOf(this.#days), copyOf(this.#models)]
    for (const { conversation, time, model, costUsd } of lateWaste) {
      const own = conversations.get(conversation) ?? rowIn(conversations, others)
      for (const row of [all, own, rowIn(days, this.#dayOf(time)), rowIn(models, model || unnamed)])
        row.wasteUsd += costUsd ?? 0
    }
    return {
      all,
      conversations: [...conversations.values()].sort(dearestFirst),
      days: [...days.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
      models: [...models.values()].sort(dearestFirst),
    }
  }

  #rows(labels: CallLabels): readonly Row[] {
    if (this.#latest?.labels === labels) return this.#latest.rows
    if (this.#conversations.size >= mostConversations) this.#makeRoom()
    const rows = [
      this.#all,
      rowIn(this.#conversations, labels.conversation),
      rowIn(this.#days, this.#dayOf(labels.time)),
      rowIn(this.#models, labels.model || unnamed),
    ]
    this.#latest = { labels, rows }
    return rows
  }

  #dayOf(time: number | undefined): string {
    if (time === undefined) return unnamed
    const number = Math.floor(time / dayMs)
    if (number !== this.#day.number) this.#day = { number, name: new Date(time).toJSON()?.slice(0, 10) ?? unnamed }
    return this.#day.name
  }

  /** Sums the cheapest conversations into one row. The newer half is spared, as those may still be growing. */
  #makeRoom(): void {
    const sum = rowIn(this.#conversations, others)
    const older = [...this.#conversations.values()].slice(0, mostConversations / 2).filter((row) => row !== sum)
    for (const row of older.sort(dearestFirst).slice(mostConversations / 4)) {
      addRow(sum, row)
      this.#conversations.delete(row.name)
    }
  }
}
