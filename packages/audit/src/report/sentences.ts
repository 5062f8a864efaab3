// What the terminal and the page both say in words.
import type { Advice, Break, Report } from "../analysis/findings.ts"
import { describePlace } from "../analysis/wording.ts"
import { count, moment, usd } from "./figures.ts"

function present(sentences: readonly unknown[]): string[] {
  return sentences.filter((sentence) => typeof sentence === "string")
}

function filtersOf({ filters: { since, prefix } }: Report): string {
  return present([
    since !== undefined && `since ${moment(since)} UTC`,
    prefix && `in sessions whose id starts with ${prefix.map((part) => JSON.stringify(part)).join(" ")}`,
  ]).join(", ")
}

/** Stands in place of the figures when there is no call to report on. */
export function nothingFound(report: Report): string {
  const filters = filtersOf(report)
  return filters ? `No call matches the filter: ${filters}. Widen it or leave it out.` : "No call has been recorded."
}

/** What was read, for which period, and what was left out. */
export function coverage(report: Report): string[] {
  const { sources, period } = report
  const formats = [...new Set(sources.map(({ format }) => format))].join(", ")
  const skipped = sources.reduce((sum, { skippedLines }) => sum + skippedLines, 0)
  const filters = filtersOf(report)
  return present([
    sources.length > 0 && `Read ${count(sources.length)} source(s): ${formats}. Skipped ${count(skipped)} line(s).`,
    report.calls > 0 &&
      (period ? `Period: ${moment(period.from)} to ${moment(period.to)} UTC.` : "The calls have no times."),
    report.calls > 0 && filters !== "" && `Only calls ${filters}.`,
  ])
}

/** What the dollars leave out. */
export function missingPrices({ priced, turns, unpricedModels }: Report): string[] {
  const models = unpricedModels.slice(0, 10).map((model) => JSON.stringify(model))
  return present([
    models.length > 0 &&
      `The dollars leave out ${count(priced.unpricedCalls - turns)} call(s). No price is known for ${models.join(", ")}. ` +
        "Give prices with --models, or in the registry's `models`.",
    turns > 0 && `${count(turns)} of the calls are turns of session.resolve, for which no usage is known.`,
  ])
}

/** What the waste consists of, as in "3 break(s) and dead text". */
export function wasteKinds({ breaks, deadText, unreadWrites }: Report): string {
  const unexpected = breaks.filter(({ expected }) => !expected).length
  const others = present([deadText.length > 0 && "dead text", unreadWrites.calls > 0 && "unread writes"])
  const kinds = unexpected > 0 || others.length === 0 ? [`${count(unexpected)} break(s)`, ...others] : others
  return new Intl.ListFormat("en-GB").format(kinds)
}

export function happened({ summary, reason }: Break): string {
  return reason === undefined ? summary : `${summary}: "${reason}"`
}

export function adviceSaving({ savedUsd }: Advice): string {
  return savedUsd === null ? "Saving unknown" : `Saves ${usd(savedUsd)}`
}

/** What a piece of advice answers, as in "section: git (2 break(s), $0.31 wasted)". */
export function adviceSubject({ cause, where, breaks, wasteUsd }: Advice): string {
  const figures = present([breaks > 0 && `${count(breaks)} break(s)`, !!wasteUsd && `${usd(wasteUsd)} wasted`])
  return (
    cause + (where.length > 0 ? `: ${where.join(", ")}` : "") + (figures.length > 0 ? ` (${figures.join(", ")})` : "")
  )
}

/** The sentences that follow the tables. */
export function remarks({ deadText, unreadWrites, stranded, keepAlive, preWarm, costByTtl }: Report): string[] {
  return present([
    ...deadText
      .slice(0, 5)
      .map(
        ({ section, calls, tokens, costUsd }) =>
          `Dead text: ${count(calls)} call(s) read about ${count(tokens)} tokens (${usd(costUsd)}) of ` +
          `${section === undefined ? "text" : `section "${section}"`} that a later note had replaced.`,
      ),
    unreadWrites.calls > 0 &&
      `Unread writes: ${count(unreadWrites.calls)} call(s) paid ${usd(unreadWrites.premiumUsd)} extra to cache ` +
        `${count(unreadWrites.tokens)} tokens that were never read. ${usd(unreadWrites.costUsd)} of that is not part of a break.`,
    ...stranded
      .slice(0, 5)
      .map(
        ({ at, section, conversations, tokens, costUsd }) =>
          `${section === undefined ? describePlace(at) : `Section "${section}"`} differs between conversations, so ` +
          `${count(conversations)} of them wrote about ${count(tokens)} tokens (${usd(costUsd)}) of the common text behind it.`,
      ),
    keepAlive.calls > 0 && `Keep-alive: ${count(keepAlive.calls)} call(s), ${usd(keepAlive.costUsd)}.`,
    preWarm.calls > 0 && `Pre-warm: ${count(preWarm.calls)} call(s), ${usd(preWarm.costUsd)}.`,
    costByTtl &&
      `Estimated bill with 5-minute entries throughout: ${usd(costByTtl["5m"])}. With 1-hour entries: ${usd(costByTtl["1h"])}.`,
  ])
}
