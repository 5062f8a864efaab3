import type { RequestDifference } from "../analysis/compare-requests.ts"
import type { Report } from "../analysis/findings.ts"
import { slightDifferences } from "../analysis/wording.ts"
import { count, hitRate, percent, pricedUsd } from "./figures.ts"
import { adviceSaving, adviceSubject, coverage, missingPrices, nothingFound, remarks, wasteKinds } from "./sentences.ts"
import { type BreakList, type BreakRow, breakLists, type ShownReport, type Table, tablesOf } from "./tables.ts"
import { printable, table } from "./terminal.ts"

export function differenceText({ path, line, column, a, b, offset, only }: RequestDifference): string {
  const place = `${path}${line === undefined ? "" : `, line ${line}, column ${column}`}${only ? ` (${slightDifferences[only]})` : ""}`
  return [place, `- ${a ?? "(nothing)"}`, `+ ${b ?? "(nothing)"}`, `${" ".repeat(offset + 2)}^`].join("\n")
}

/** A title over at most `top` of `all` rows, and a line that says how many more there are. */
function listing(title: string, body: string, all: number, top: number): string {
  const more = all > top ? `\n... and ${count(all - top)} more. Raise --top, or read the report as data.` : ""
  return all > 0 ? `${title}\n${body}${more}` : ""
}

function oneLine(text: string): string {
  return text.replace(/[\n\t]/g, " ")
}

function tableText({ title, head, rows, figures, length }: Table, top: number): string {
  return listing(title, table([head, ...rows(top)], figures), length, top)
}

function breakText({ found, cost, lostTokens, happened, time, model, call, comparedWith }: BreakRow): string {
  const lines = [
    `${found.lostTokens === null ? "" : `${cost}, ${lostTokens} tokens lost: `}${happened} [${found.cause}]`,
    `  ${[time, model, `conversation ${found.conversation}`].filter(Boolean).join(", ")}`,
    `  at ${call}`,
    comparedWith && `  compared with ${comparedWith}`,
  ]
  const quote = found.difference ? `\n${differenceText(found.difference).replace(/^/gm, "  ")}` : ""
  return lines.filter(Boolean).map(oneLine).join("\n") + quote
}

function breaksText({ title, rows, length }: BreakList, top: number): string {
  return listing(title, rows(top).map(breakText).join("\n"), length, top)
}

function headline(report: Report): string[] {
  const { calls, usage, priced } = report
  if (calls === 0) return [nothingFound(report)]
  if (report.turns === calls) return [`${count(calls)} call(s), ${wasteKinds(report)}.`]
  const known = { calls, unpricedCalls: priced.unpricedCalls }
  return [
    `${count(calls)} call(s) cost ${pricedUsd(priced.costUsd, known)}. Waste: ${pricedUsd(priced.wasteUsd, known)} ` +
      `(${percent(priced.wasteUsd, priced.costUsd)}) in ${wasteKinds(report)}.`,
    `Tokens: ${count(usage.read)} read (${hitRate(report)} of input), ${count(usage.written)} written, ` +
      `${count(usage.uncached)} uncached, ${count(usage.output)} output.`,
  ]
}

/** The report for a terminal, with at most `top` rows in each table. */
export function formatReport(report: ShownReport, top = 20): string {
  const advice = report.advice
    .slice(0, top)
    .map((row) => `${adviceSaving(row)}. ${oneLine(adviceSubject(row))}\n  ${row.fix}`)
  const paragraphs = [
    [...headline(report), ...missingPrices(report), ...coverage(report)].join("\n"),
    listing("What to do, by what it would have saved", advice.join("\n"), report.advice.length, top),
    ...breakLists(report).map((list) => breaksText(list, top)),
    ...tablesOf(report).map((table) => tableText(table, top)),
    remarks(report).map(oneLine).join("\n"),
  ]
  return printable(paragraphs.filter(Boolean).join("\n\n"))
}
