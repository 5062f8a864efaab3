import { hash } from "node:crypto"
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import type { AuditRecord } from "@warmline/audit"
import {
  breakTable,
  byCause,
  count,
  differenceText,
  happened,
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
} from "@warmline/audit"
import type { OutputKind } from "../output-file.ts"
import { drawTimeline } from "./page-script.js"
import { pageStyle } from "./page-style.ts"

export const pageFile: OutputKind = {
  option: "--html",
  description: "a page that warmline audit wrote",
  extension: /\.html?$/i,
  recognises: (start) =>
    /^<!doctype html>\s*<html lang="en"><head>/.test(start) &&
    /script-src 'sha256-[\w+/=]{44}'">\s*<title>Prompt cache audit<\/title>/.test(start),
  wayOut:
    "--html takes the name of the page to write, so a pattern such as logs/*.jsonl right after it gives it your first " +
    "log. Name the page first: warmline audit --html report.html logs/*.jsonl",
}

/** The input tokens of each call that has usage, in columns. */
export class Timeline {
  readonly call: number[] = []
  readonly read: number[] = []
  readonly written: number[] = []
  readonly uncached: number[] = []

  add(record: AuditRecord, call: number): void {
    if (record.kind !== "call") return
    const passes = [record.usage, ...(record.extra ?? [])]
    this.call.push(call)
    for (const kind of ["read", "written", "uncached"] as const)
      this[kind].push(passes.reduce((sum, usage) => sum + usage[kind], 0))
  }
}

/** The chart reaches every break. A table stops here. */
const rowsShown = 200

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

/** `decorate` may replace the markup of a cell. */
function tableHtml(
  title: string,
  { head, rows, figures }: Table,
  decorate = (html: string, _row: number, _column: number) => html,
): string {
  if (rows.length === 0) return ""
  const align = (column: number): string => (figures.includes(column) ? ' class="figure"' : "")
  const heads = head.map((name, column) => `<th scope="col"${align(column)}>${escaped(name)}</th>`)
  const body = rows.map(
    (cells, row) =>
      `<tr>${cells.map((cell, column) => `<td${align(column)}>${decorate(escaped(cell), row, column)}</td>`).join("")}</tr>`,
  )
  return `<h2>${escaped(title)}</h2><div class="table" tabindex="0" role="region" aria-label="${escaped(title)}">
<table><thead><tr>${heads.join("")}</tr></thead><tbody>${body.join("\n")}</tbody></table></div>`
}

/** Draws a bar beside each cost, to the scale of the largest. */
function withBars(
  costs: ReadonlyArray<number | null>,
  at: number,
): (html: string, row: number, column: number) => string {
  const most = Math.max(...costs.map((cost) => cost ?? 0))
  return (html, row, column) =>
    column === at && most > 0
      ? `${html} <meter aria-hidden="true" max="${most}" value="${costs[row] ?? 0}"></meter>`
      : html
}

function breaksHtml(title: string, breaks: readonly ShownBreak[]): string {
  const shown = worstFirst(breaks).slice(0, rowsShown)
  const heading = breaks.length > shown.length ? `${title} (${rowsShown} of ${count(breaks.length)})` : title
  return tableHtml(heading, breakTable(shown), (html, row, column) => {
    const { call, difference, lostTokens } = shown[row] as ShownBreak
    if (column === 3 && lostTokens !== null) return `<button class="link" data-call="${call}">${html}</button>`
    return column === 4 && difference ? `${html}<pre>${escaped(differenceText(difference))}</pre>` : html
  })
}

function totalsHtml(report: ShownReport, breaks: number): string {
  const { usage, costUsd, wasteUsd } = report
  const cards = [
    ["Bill", usd(costUsd), `${count(report.calls)} calls`],
    ["Waste", usd(wasteUsd), `${percent(wasteUsd, costUsd)} of the bill, in ${count(breaks)} breaks`],
    ["Read from cache", hitRate(report), `${count(usage.read)} tokens`],
    ["Tokens written", count(usage.written), `${count(usage.uncached)} uncached, ${count(usage.output)} output`],
  ]
  return `<dl>${cards.map(([name, value, note]) => `<div><dt>${name}</dt><dd><strong>${value}</strong>${note}</dd></div>`).join("")}</dl>`
}

const timelineHtml = `<h2>Input tokens per call</h2>
<div class="bar"><ul class="legend"><li class="read">read<li class="written">written<li class="uncached">uncached<li class="break">break<li class="expected">compaction or clear</ul>
<div><button data-key="p">Previous break</button> <button data-key="n">Next break</button> <button data-key="+">Zoom in</button> <button data-key="-">Zoom out</button> <button data-key="0">Show all</button></div></div>
<div id="chart" tabindex="0" role="application" aria-label="Input tokens per call" aria-describedby="keys"></div>
<p id="readout" aria-live="polite"></p>
<p id="keys" class="quiet">Arrow keys, Home and End pick a call. N and P go from break to break. +, - and 0 zoom, as does dragging. <span id="grain"></span></p>`

function library(file: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), "utf8")
}

/** One page that needs nothing else. Its policy lets no other script run and nothing be fetched. */
export function reportPage(report: ShownReport, timeline: Timeline): string {
  const waste = report.breaks.filter(({ expected }) => !expected)
  const groups = byCause(waste).slice(0, rowsShown)
  const sections = report.sections.slice(0, rowsShown)
  const causes: Table = {
    head: ["cause", "breaks", "lost tokens", "cost", "what to do"],
    rows: groups.map(({ cause, breaks, lostTokens, costUsd, fix }) => [
      cause,
      count(breaks),
      count(lostTokens),
      usd(costUsd),
      fix,
    ]),
    figures: [1, 2, 3],
  }
  const marks = report.breaks.flatMap((found) =>
    found.lostTokens === null
      ? []
      : [
          [
            found.call,
            found.expected,
            `${happened(found)}. ${count(found.lostTokens)} tokens lost, ${usd(found.costUsd)}, at ${origin(found)}.`,
          ],
        ],
  )
  const data = JSON.stringify({ ...timeline, marks }).replaceAll("<", "\\u003c")
  const charted = timeline.call.length > 0
  const script = charted ? `${library("uPlot.iife.min.js")}\n;(${drawTimeline})()`.replaceAll("\r", "") : ""
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", script, "base64")}'">
<title>Prompt cache audit</title><style>${library("uPlot.min.css")}${pageStyle}</style></head>
<body><main><h1>Prompt cache audit</h1>
${totalsHtml(report, waste.length)}
${charted ? timelineHtml : ""}
${tableHtml(
  "The bill per section",
  sectionTable(sections),
  withBars(
    sections.map(({ costUsd }) => costUsd),
    3,
  ),
)}
${tableHtml(
  "Waste by cause",
  causes,
  withBars(
    groups.map(({ costUsd }) => costUsd),
    3,
  ),
)}
${remarks(report)
  .map((remark) => `<p>${escaped(remark)}</p>`)
  .join("\n")}
${breaksHtml("Breaks, worst first", waste)}
${breaksHtml(
  "Expected, and not counted as waste",
  report.breaks.filter(({ expected }) => expected),
)}
</main><script type="application/json" id="data">${data}</script><script>${script}</script></body></html>
`
}
