import { hash } from "node:crypto"
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import {
  adviceSaving,
  adviceSubject,
  type BreakRow,
  breakLists,
  count,
  coverage,
  hitRate,
  missingPrices,
  nothingFound,
  percent,
  pricedUsd,
  type Report,
  remarks,
  type ShownReport,
  tablesOf,
  wasteKinds,
} from "@warmline/audit"
import type { OutputKind } from "../output-file.ts"
import { pageScript } from "./page-script.js"
import { pageStyle } from "./page-style.ts"
import { breaksHtml, escaped, tableHtml } from "./page-tables.ts"
import type { BreakMark, ChartData, Timeline } from "./page-timeline.ts"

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

function paragraphs(sentences: readonly string[]): string {
  return sentences.map((sentence) => `<p>${escaped(sentence)}</p>`).join("\n")
}

function headlineHtml(report: Report): string {
  const { calls, usage, priced } = report
  if (calls === 0) return paragraphs([nothingFound(report)])
  const known = { calls, unpricedCalls: priced.unpricedCalls }
  const cards = [
    ["Bill", pricedUsd(priced.costUsd, known), `${count(calls)} calls`],
    [
      "Waste",
      pricedUsd(priced.wasteUsd, known),
      `${percent(priced.wasteUsd, priced.costUsd)} of the bill, in ${wasteKinds(report)}`,
    ],
    ["Read from cache", hitRate(report), `${count(usage.read)} tokens`],
    ["Tokens written", count(usage.written), `${count(usage.uncached)} uncached, ${count(usage.output)} output`],
  ]
  return `<dl>${cards.map(([name, value, note]) => `<div><dt>${name}</dt><dd><strong>${value}</strong>${note}</dd></div>`).join("")}</dl>`
}

function adviceHtml({ advice }: Report): string {
  const items = advice.map(
    (row) =>
      `<li><b>${adviceSaving(row)}</b> <span class="quiet">${escaped(adviceSubject(row))}</span><p>${escaped(row.fix)}</p>`,
  )
  return items.length > 0
    ? `<h2>What to do, by what it would have saved</h2><ol id="advice">${items.join("\n")}</ol>`
    : ""
}

const chartHtml = `<h2>Input tokens per call</h2>
<div class="bar"><label>Conversation <select id="conversation"></select></label>
<div><button data-key="p">Previous break</button> <button data-key="n">Next break</button> <button data-key="+">Zoom in</button> <button data-key="-">Zoom out</button> <button data-key="0">Show all</button></div></div>
<ul class="legend"><li class="read">read<li class="lost">lost in a break<li class="written">written<li class="uncached">uncached<li class="break">break<li class="expected">compaction or clear</ul>
<div id="chart" tabindex="0" role="application" aria-label="Input tokens per call" aria-describedby="keys"></div>
<p id="pointed" class="quiet"></p>
<p id="readout" aria-live="polite"></p>
<p id="keys" class="quiet">Click a bar, or use the arrow keys, Home and End, to pick a call. N and P go from break to break. +, - and 0 zoom, as does dragging. <span id="grain"></span></p>`

function markOf(call: number, rows: readonly BreakRow[]): BreakMark {
  const breaks = rows.map(({ happened, lostTokens, cost }) => `${happened}. ${lostTokens} tokens lost, ${cost}.`)
  const compared = rows[0]?.comparedWith ? `, compared with ${rows[0].comparedWith}` : ""
  return {
    call,
    expected: rows.every(({ found }) => found.expected),
    lostTokens: rows.reduce((sum, { found }) => sum + (found.lostTokens ?? 0), 0),
    text: `${breaks.join(" ")} At ${rows[0]?.call}${compared}.`,
  }
}

/** The conversation that wasted most comes first. */
function chartData(report: Report, timeline: Timeline, breaks: readonly BreakRow[]): ChartData {
  const worst = report.conversations.toSorted((a, b) => b.wasteUsd - a.wasteUsd || b.breaks - a.breaks)
  const names = new Set([...worst.map(({ name }) => name), ...timeline.conversations.keys()])
  const conversations = [...names].flatMap((name) => {
    const columns = timeline.conversations.get(name)
    return columns ? [{ name, ...columns }] : []
  })
  const byCall = Map.groupBy(breaks, ({ found }) => found.call)
  return { conversations, models: timeline.models, marks: Array.from(byCall, ([call, rows]) => markOf(call, rows)) }
}

function library(file: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), "utf8")
}

/** One page that needs nothing else. Its policy lets no other script run and nothing be fetched. */
export function reportPage(report: ShownReport, timeline: Timeline): string {
  const lists = breakLists(report).map(({ title, rows, length }) => ({ title, rows: rows(length) }))
  const data = chartData(
    report,
    timeline,
    lists.flatMap(({ rows }) => rows),
  )
  const script = `${library("uPlot.iife.min.js")}\n;${pageScript()}`.replaceAll("\r", "")
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", script, "base64")}'">
<title>Prompt cache audit</title><style>${library("uPlot.min.css")}${pageStyle}</style></head>
<body><main><h1>Prompt cache audit</h1>
<p class="quiet">${escaped(coverage(report).join(" "))}</p>
${headlineHtml(report)}
${paragraphs(missingPrices(report))}
${adviceHtml(report)}
${data.conversations.length > 0 ? chartHtml : ""}
${lists.map(({ title, rows }) => breaksHtml(title, rows)).join("\n")}
${tablesOf(report).map(tableHtml).join("\n")}
${paragraphs(remarks(report))}
</main><script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script><script>${script}</script></body></html>
`
}
