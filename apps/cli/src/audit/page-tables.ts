import { type BreakRow, count, differenceText, type Table } from "@warmline/audit"
import { chunksOf } from "effect/Array"

/** How many rows a table shows at first, and how many each press of its button adds. */
const rowsShown = { first: 20, more: 500 }

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

/** Every row is in the page. Those past the first few wait in templates, which cost the browser no layout. */
function markup(
  { title, head, figures }: Pick<Table, "title" | "head" | "figures">,
  cells: readonly string[][],
): string {
  if (cells.length === 0) return ""
  const align = (column: number): string => (figures.includes(column) ? ' class="figure"' : "")
  const heads = head.map((name, column) => `<th scope="col"${align(column)}>${escaped(name)}`)
  const rows = cells.map((row) => `<tr>${row.map((cell, column) => `<td${align(column)}>${cell}</td>`).join("")}</tr>`)
  const later = chunksOf(rows.slice(rowsShown.first), rowsShown.more).map(
    (some) => `<template>${some.join("\n")}</template>`,
  )
  const more = `<p class="quiet">Showing <span class="shown">${rowsShown.first}</span> of ${count(rows.length)} rows. <button data-more>Show more</button></p>`
  // On a narrow screen each row is a card, whose cells take their labels from these.
  const labels = head.map((name, column) => `--label-${column + 1}: ${JSON.stringify(name)}`).join(";")
  return `<section aria-label="${escaped(title)}"><h2>${escaped(title)}</h2>
<table style="${escaped(labels)}"><thead><tr>${heads.join("")}</thead><tbody>${rows.slice(0, rowsShown.first).join("\n")}</tbody></table>
${later.join("")}${later.length > 0 ? more : ""}</section>`
}

export function tableHtml(table: Table): string {
  return markup(
    table,
    table.rows(table.length).map((row) => row.map(escaped)),
  )
}

function breakCells({ found, cost, lostTokens, happened, time, model, call, comparedWith }: BreakRow): string[] {
  const quote = found.difference ? `<pre>${escaped(differenceText(found.difference))}</pre>` : ""
  const link =
    found.lostTokens === null
      ? escaped(call)
      : `<button class="link" data-call="${found.call}">${escaped(call)}</button>`
  return [
    escaped(happened) + quote,
    found.cause,
    cost,
    lostTokens,
    time,
    escaped(model),
    escaped(found.conversation),
    link,
    escaped(comparedWith),
  ]
}

export function breaksHtml(title: string, rows: readonly BreakRow[]): string {
  const head = [
    "what happened",
    "cause",
    "cost",
    "lost tokens",
    "time (UTC)",
    "model",
    "conversation",
    "call",
    "compared with",
  ]
  return markup({ title, head, figures: [2, 3] }, rows.map(breakCells))
}
