import { createReadStream } from "node:fs"
import { stat } from "node:fs/promises"
import type { Break, Report } from "@warmline/audit"
import {
  compareRequests,
  digestBody,
  forEachLine,
  isRequestLine,
  requestOf,
  type ShownReport,
  worstFirst,
} from "@warmline/audit"
import type { Fields } from "@warmline/request"

type Source = NonNullable<Break["source"]>

/** Reads the given lines again. A pipe cannot be read twice, so its lines are left out. */
async function reread(sources: readonly Source[]): Promise<Map<Source, Fields>> {
  const entries = new Map<Source, Fields>()
  for (const [file, wanted] of Map.groupBy(sources, ({ file }) => file)) {
    if (!(await stat(file).catch(() => undefined))?.isFile()) continue
    const byLine = Map.groupBy(wanted, ({ line }) => line)
    await forEachLine(createReadStream(file, "utf8"), (text, line) => {
      for (const source of byLine.get(line) ?? []) entries.set(source, JSON.parse(text as string))
      byLine.delete(line)
      return byLine.size > 0
    })
  }
  return entries
}

/** Adds the text that differed to the `top` worst breaks that have a point of difference in a request log. */
export async function withQuotes(report: Report, top: number): Promise<ShownReport> {
  // Two requests are quoted where they first part, which is the place of a call's first break.
  const firsts = report.breaks.filter(({ call }, index) => call !== report.breaks[index - 1]?.call)
  const chosen = worstFirst(firsts.filter(({ at, source, comparedWith }) => at && source && comparedWith)).slice(0, top)
  const entries = await reread(chosen.flatMap(({ source, comparedWith }) => [source, comparedWith] as Source[]))
  const quoted = new Map<Break, Break>()
  for (const found of chosen) {
    const [a, b] = [found.comparedWith, found.source].map((source) => {
      const entry = entries.get(source as Source)
      const request = entry && isRequestLine(entry) ? requestOf(entry) : undefined
      return request?.input || request?.system || request?.model ? digestBody(request) : undefined
    })
    const difference = a && b && compareRequests(a, b).difference
    if (difference) quoted.set(found, Object.assign({ difference }, found))
  }
  return { ...report, breaks: report.breaks.map((found) => quoted.get(found) ?? found) }
}
