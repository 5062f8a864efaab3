import type { RequestDifference } from "../analysis/compare-requests.ts"
import { addUsd, type Break, type Report, type Stranded } from "../analysis/findings.ts"
import { describePlace } from "../analysis/wording.ts"

/** A break, with the text that differed if that was asked for. */
export interface ShownBreak extends Break {
  readonly difference?: RequestDifference | undefined
}

export interface ShownReport extends Report {
  readonly breaks: readonly ShownBreak[]
}

/** Breaks with one cause and one fix. */
export interface Group {
  readonly cause: string
  readonly fix: string
  readonly breaks: number
  readonly lostTokens: number | null
  readonly costUsd: number | null
}

/** Made on first use: it takes longer than importing the rest of warmline. */
let whole: Intl.NumberFormat | undefined

export function count(value: number | null): string {
  whole ??= new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 })
  return value === null ? "?" : whole.format(value)
}

export function usd(value: number | null): string {
  if (value === null) return "?"
  const size = Math.abs(value)
  const digits = size > 0 && size < 0.1 ? 4 : 2
  return `${value < 0 ? "-" : ""}$${size.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`
}

export function percent(part: number | null, total: number | null): string {
  return part === null || !total ? "?" : `${((100 * part) / total).toFixed(1)}%`
}

export function hitRate({ usage }: Report): string {
  return percent(usage.read, usage.read + usage.written + usage.uncached)
}

export function worstFirst<Item extends Pick<Break, "costUsd" | "lostTokens">>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || (b.lostTokens ?? 0) - (a.lostTokens ?? 0))
}

/** Where to find the call: its line in a log, or else its session. */
export function origin({ source, session, call }: Break): string {
  if (source) return `${source.file.replace(/^.*[\\/]/, "")}:${source.line}`
  return `call ${call}${session ? ` (${session.join("/")})` : ""}`
}

export function happened({ summary, reason }: Break): string {
  return reason === undefined ? summary : `${summary}: "${reason}"`
}

function detailOf({ cause, section, at, alsoChanged }: Break): string | undefined {
  // Where more changed than one tool, the first has no more to answer for than the rest.
  if (cause === "history" || cause === "baseline" || (cause === "tools" && alsoChanged)) return undefined
  return section ?? at?.name ?? (at && describePlace(at))
}

export function byCause(breaks: readonly Break[]): Group[] {
  const groups = new Map<string, Group>()
  for (const found of breaks) {
    const detail = detailOf(found)
    const cause = detail === undefined ? found.cause : `${found.cause}: ${detail}`
    const { fix } = found
    const sum = groups.get(cause + fix) ?? { cause, fix, breaks: 0, lostTokens: 0, costUsd: 0 }
    const figures = {
      lostTokens: addUsd(sum.lostTokens, found.lostTokens),
      costUsd: addUsd(sum.costUsd, found.costUsd),
    }
    groups.set(cause + fix, { ...sum, ...figures, breaks: sum.breaks + 1 })
  }
  return worstFirst([...groups.values()].sort((a, b) => b.breaks - a.breaks))
}

function strandedNote({ at, section, conversations, tokens, costUsd }: Stranded): string {
  const what = section === undefined ? describePlace(at) : `Section "${section}"`
  return (
    `${what} differs between conversations, so ${count(conversations)} of them wrote about ${count(tokens)} tokens ` +
    `(${usd(costUsd)}) of the common text behind it. Put that text first, in a block with its own marker.`
  )
}

/** The sentences that follow the tables. */
export function remarks(report: Report): string[] {
  const { costByTtl, keepAlive, preWarm, unpricedModels, turns } = report
  return [
    ...report.stranded.slice(0, 5).map(strandedNote),
    keepAlive.calls > 0 && `Keep-alive: ${count(keepAlive.calls)} call(s), ${usd(keepAlive.costUsd)}.`,
    preWarm.calls > 0 && `Pre-warm: ${count(preWarm.calls)} call(s), ${usd(preWarm.costUsd)}.`,
    costByTtl &&
      `Estimated bill with 5-minute entries throughout: ${usd(costByTtl["5m"])}. With 1-hour entries: ${usd(costByTtl["1h"])}.`,
    turns > 0 && `${count(turns)} of the calls are turns of session.resolve, for which no usage is known.`,
    unpricedModels.length > 0 &&
      `No price is known for ${unpricedModels
        .slice(0, 10)
        .map((model) => JSON.stringify(model))
        .join(", ")}. Give prices with --models, or in the registry's \`models\`.`,
  ].filter((remark) => typeof remark === "string")
}

/** A table, for the terminal and the page alike. */
export interface Table {
  readonly head: readonly string[]
  readonly rows: ReadonlyArray<readonly string[]>
  /** The columns that hold numbers. */
  readonly figures: readonly number[]
}

export function breakTable(breaks: readonly Break[]): Table {
  const rows = breaks.map((found) => [
    usd(found.costUsd),
    count(found.lostTokens),
    found.cause,
    origin(found),
    happened(found),
  ])
  return { head: ["cost", "lost tokens", "cause", "call", "what happened"], rows, figures: [0, 1] }
}

export function sectionTable(sections: Report["sections"]): Table {
  const rows = sections.map((row) => [
    row.name,
    count(row.changes),
    count(row.breaks),
    usd(row.costUsd),
    count(row.noteTokens),
    usd(row.savedUsd),
    row.reason ?? "",
  ])
  return {
    head: ["section", "changes", "breaks", "cost", "note tokens", "notes saved", "reason"],
    rows,
    figures: [1, 2, 3, 4, 5],
  }
}
