import type { RequestDifference } from "../analysis/compare-requests.ts"
import { slightDifferences } from "../analysis/wording.ts"
import {
  breakTable,
  byCause,
  count,
  hitRate,
  origin,
  percent,
  remarks,
  type ShownBreak,
  type ShownReport,
  sectionTable,
  type Table,
  usd,
  worstFirst,
} from "./figures.ts"
import { printable, table } from "./terminal.ts"

export function differenceText({ path, line, column, a, b, offset, only }: RequestDifference): string {
  const place = `${path}${line === undefined ? "" : `, line ${line}, column ${column}`}${only ? ` (${slightDifferences[only]})` : ""}`
  return [place, `- ${a ?? "(nothing)"}`, `+ ${b ?? "(nothing)"}`, `${" ".repeat(offset + 2)}^`].join("\n")
}

function tableText({ head, rows, figures }: Table): string {
  return table([head, ...rows], figures)
}

function more(shown: number, all: number): string {
  return all > shown ? `\n... and ${count(all - shown)} more. Raise --top, or read the report as data.` : ""
}

function breaksText(title: string, breaks: readonly ShownBreak[], top: number): string[] {
  if (breaks.length === 0) return []
  const shown = worstFirst(breaks).slice(0, top)
  const quotes = shown.flatMap((found) =>
    found.difference ? `${origin(found)}: ${differenceText(found.difference)}` : [],
  )
  return [`${title}\n${tableText(breakTable(shown))}${more(shown.length, breaks.length)}`, ...quotes]
}

/** The report for a terminal, with at most `top` rows in each table. */
export function formatReport(report: ShownReport, top = 20): string {
  const { calls, usage, costUsd, wasteUsd, sections } = report
  const waste = report.breaks.filter(({ expected }) => !expected)
  const expected = report.breaks.filter(({ expected }) => expected)
  const totals = [
    `${count(calls)} call(s) cost ${usd(costUsd)}. Waste: ${usd(wasteUsd)} (${percent(wasteUsd, costUsd)}) in ${count(waste.length)} break(s).`,
    `Tokens: ${count(usage.read)} read (${hitRate(report)} of input), ${count(usage.written)} written, ` +
      `${count(usage.uncached)} uncached, ${count(usage.output)} output.`,
  ]
  const fixes = byCause(waste)
    .slice(0, top)
    .map(({ cause, breaks, costUsd, fix }) => `${cause} (${count(breaks)} break(s), ${usd(costUsd)})\n  ${fix}`)
  const paragraphs = [
    report.turns === calls ? `${count(calls)} call(s), ${count(waste.length)} break(s).` : totals.join("\n"),
    ...breaksText("Breaks, worst first", waste, top),
    fixes.length > 0 && `What to do\n${fixes.join("\n")}`,
    ...breaksText(`Expected, and not counted as waste: ${usd(report.expectedUsd)}`, expected, top),
    sections.length > 0 && `Sections\n${tableText(sectionTable(sections.slice(0, top)))}${more(top, sections.length)}`,
    remarks(report).join("\n"),
  ]
  return printable(paragraphs.filter(Boolean).join("\n\n"))
}
