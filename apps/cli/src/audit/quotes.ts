import { stat } from "node:fs/promises"
import {
  type Break,
  compareRequests,
  type Exchange,
  LogReader,
  parsedRequestOf,
  type Report,
  type ShownReport,
  worstFirst,
} from "@warmline/audit"
import { RequestDigester } from "@warmline/request"
import { textOfFile } from "./log-text.ts"

type Source = NonNullable<Break["source"]>

function keyOf({ file, line, item }: Source): string {
  return JSON.stringify([file, line, item])
}

/** Reads the given entries again. A pipe cannot be read twice, so its entries are left out. */
async function reread(sources: readonly Source[]): Promise<Map<string, Exchange>> {
  const wanted = new Set(sources.map(keyOf))
  const exchanges = new Map<string, Exchange>()
  const ignore = (): void => {}
  const addExchange = (exchange: Exchange, source: Source): void => {
    if (wanted.has(keyOf(source))) exchanges.set(keyOf(source), exchange)
  }
  const reader = new LogReader({ add: ignore, addInOrder: ignore, addExchange }, ignore)
  for (const file of new Set(sources.map(({ file }) => file))) {
    if ((await stat(file).catch(() => undefined))?.isFile()) await reader.readText(file, textOfFile(file, ignore))
  }
  return exchanges
}

/** Adds the text that differed to the `top` worst breaks that have a point of difference in a log of whole requests. */
export async function withQuotes(report: Report, top: number): Promise<ShownReport> {
  // Two requests are quoted where they first part, which is the place of a call's first break.
  const firsts = report.breaks.filter(({ call }, index) => call !== report.breaks[index - 1]?.call)
  const chosen = worstFirst(firsts.filter(({ at, source, comparedWith }) => at && source && comparedWith)).slice(0, top)
  const exchanges = await reread(chosen.flatMap(({ source, comparedWith }) => [source, comparedWith] as Source[]))
  const quoted = new Map<Break, Break>()
  for (const found of chosen) {
    const [a, b] = [found.comparedWith, found.source].map((source) => {
      const exchange = exchanges.get(keyOf(source as Source))
      const request = exchange && parsedRequestOf(exchange)
      return request && { request, digests: new RequestDigester(1).digest("", request) }
    })
    const difference = a && b && compareRequests(a, b).difference
    if (difference) quoted.set(found, Object.assign({ difference }, found))
  }
  return { ...report, breaks: report.breaks.map((found) => quoted.get(found) ?? found) }
}
