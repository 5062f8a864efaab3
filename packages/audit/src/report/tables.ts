// The tables that the terminal and the page both show.
import type { RequestDifference } from "../analysis/compare-requests.ts"
import type { Break, Report, Totals } from "../analysis/findings.ts"
import { count, hitRate, moment, pricedUsd, usd } from "./figures.ts"
import { shortFileNames } from "./file-names.ts"
import { happened } from "./sentences.ts"

/** A break, with the text that differed if that was asked for. */
export interface ShownBreak extends Break {
  readonly difference?: RequestDifference | undefined
}

export interface ShownReport extends Report {
  readonly breaks: readonly ShownBreak[]
}

export interface Table {
  readonly title: string
  readonly head: readonly string[]
  /** The columns that hold numbers. */
  readonly figures: readonly number[]
  readonly length: number
  /** Spells only the rows that are asked for. */
  rows(limit: number): string[][]
}

/** A break with each of its parts in words. A part that the log does not give is empty. */
export interface BreakRow {
  readonly found: ShownBreak
  readonly cost: string
  readonly lostTokens: string
  readonly happened: string
  readonly time: string
  readonly model: string
  /** Where to find the call: its line in a log, or else its number. */
  readonly call: string
  readonly comparedWith: string
}

export interface BreakList {
  readonly title: string
  readonly length: number
  rows(limit: number): BreakRow[]
}

export function worstFirst<Item extends Pick<Break, "costUsd" | "lostTokens">>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || (b.lostTokens ?? 0) - (a.lostTokens ?? 0))
}

/** The breaks that are waste, and then those that were expected. */
export function breakLists(report: ShownReport): [BreakList, BreakList] {
  const nameOf = shortFileNames(report)
  const place = (source: Break["source"], call: number | undefined): string => {
    if (source) return `${nameOf(source.file)}:${source.line}${source.item === undefined ? "" : `#${source.item}`}`
    return call === undefined ? "an earlier call" : `call ${call}`
  }
  const comparison = ({ comparedCall, comparedWith, conversation, model }: Break): string => {
    if (!comparedCall) return ""
    const time = comparedCall.time === undefined ? "" : ` at ${moment(comparedCall.time)}`
    const otherModel = comparedCall.model === model ? "" : ` on ${comparedCall.model}`
    const otherConversation = comparedCall.conversation === conversation ? "" : ` in ${comparedCall.conversation}`
    return place(comparedWith, comparedCall.call) + time + otherModel + otherConversation
  }
  const rowOf = (found: ShownBreak): BreakRow => ({
    found,
    cost: usd(found.costUsd),
    lostTokens: count(found.lostTokens),
    happened: happened(found),
    time: moment(found.time),
    model: found.model ?? "",
    call: place(found.source, found.call),
    comparedWith: comparison(found),
  })
  const list = (title: string, isExpected: boolean): BreakList => {
    const breaks = worstFirst(report.breaks.filter(({ expected }) => expected === isExpected))
    return { title, length: breaks.length, rows: (limit) => breaks.slice(0, limit).map(rowOf) }
  }
  const expectedUsd = report.expectedUsd ?? (report.priced.expectedUsd || null)
  return [list("Breaks, worst first", false), list(`Expected, and not counted as waste: ${usd(expectedUsd)}`, true)]
}

function tableOf<Item>(
  layout: Pick<Table, "title" | "head" | "figures">,
  items: readonly Item[],
  cellsOf: (item: Item) => string[],
): Table {
  return { ...layout, length: items.length, rows: (limit) => items.slice(0, limit).map(cellsOf) }
}

function totalsTable(name: string, rows: readonly Totals[], title = `By ${name}`): Table {
  const head = [name, "calls", "cost", "waste", "breaks", "read from cache"]
  return tableOf({ title, head, figures: [1, 2, 3, 4, 5] }, rows, (row) => [
    row.name,
    count(row.calls),
    pricedUsd(row.costUsd, row),
    pricedUsd(row.wasteUsd, row),
    count(row.breaks),
    hitRate(row),
  ])
}

/** Every table that has a row, in the order in which they are shown. */
export function tablesOf(report: Report): Table[] {
  const sectionHead = ["section", "changes", "breaks", "cost", "note tokens", "notes saved", "reason"]
  const sourceHead = ["source", "format", "calls", "skipped lines"]
  return [
    tableOf({ title: "Sections", head: sectionHead, figures: [1, 2, 3, 4, 5] }, report.sections, (row) => [
      row.name,
      count(row.changes),
      count(row.breaks),
      usd(row.costUsd),
      count(row.noteTokens),
      usd(row.savedUsd),
      row.reason ?? "",
    ]),
    totalsTable("conversation", report.conversations),
    totalsTable("day", report.days.toReversed(), "By day (UTC), latest first"),
    totalsTable("model", report.models),
    tableOf({ title: "Sources", head: sourceHead, figures: [2, 3] }, report.sources, (source) => [
      source.file,
      source.format,
      source.calls === undefined ? "" : count(source.calls),
      count(source.skippedLines),
    ]),
  ].filter(({ length }) => length > 0)
}
