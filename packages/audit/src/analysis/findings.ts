import type { RewriteCause } from "@warmline/ledger"
import type { Ttl, Usage } from "@warmline/models"
import type { Slight } from "../records/fuzzy-hashes.ts"
import type { CallDraft } from "../records/record.ts"

export type Cause =
  | "section"
  | "baseline"
  | "system"
  | "tools"
  | "history"
  | "model"
  | "settings"
  | "expired"
  | "compaction"
  | "below-minimum"
  | "no-marker"
  | "lookback"
  | "parallel-start"
  | "unknown"

/** The first point at which a request differs from its predecessor. */
export interface Place {
  readonly area: "model" | "settings" | "tools" | "system" | "messages"
  /** The tool, system block or message, counted from 0. */
  readonly index?: number | undefined
  /** The difference is at `index` or before it: the records that would tell are missing. */
  readonly orEarlier?: true | undefined
  /** The tool, the setting or the new model. */
  readonly name?: string | undefined
  /** The line of the system block, counted from 1. In a long block it is somewhere from `line` to `lastLine`. */
  readonly line?: number | undefined
  readonly lastLine?: number | undefined
}

/** Why a call missed. */
export interface Reason {
  readonly cause: Cause
  readonly section?: string | undefined
  /** The section's `cacheBreak` reason. */
  readonly reason?: string | undefined
  /** Why the ledger dropped text, where the record says. `lost` also covers having no record of the conversation. */
  readonly rewriteCause?: RewriteCause | undefined
  /** Up to ten other sections, tools or places whose change in the same call would have broken the cache too. */
  readonly alsoChanged?: readonly string[] | undefined
  readonly at?: Place | undefined
  /** `dropped`: the oldest messages were cut off. `thinking`: thinking blocks were left out or put back. */
  readonly change?: "edited" | "added" | "removed" | "dropped" | "thinking" | undefined
  /** Set when this is all that differs at that point. */
  readonly only?: Slight | undefined
  /** What set off a compaction. */
  readonly event?: "clear" | "compact" | "context-edit" | "trim" | undefined
  /** How long the entry had gone unused when it expired. */
  readonly idleMs?: number | undefined
  /** A difference that should not matter, beside an unknown cause. */
  readonly suspect?: "string-or-block" | undefined
}

export interface ComparedCall {
  /** Its number in the report. Absent if a filter left it out. */
  readonly call?: number | undefined
  readonly id?: string | undefined
  readonly time?: number | undefined
  readonly model: string
  readonly conversation: string
}

export interface Break extends Reason {
  /** Which of the report's calls it was, counted from 1. */
  readonly call: number
  /** The id of the response. */
  readonly id?: string | undefined
  readonly time?: number | undefined
  readonly session?: readonly string[] | undefined
  /** The name of its row in the report's `conversations`. */
  readonly conversation: string
  readonly source?: CallDraft["source"]
  /** The call whose cache entry it should have read. */
  readonly comparedCall?: ComparedCall | undefined
  /** The log line of the call that it was compared with. */
  readonly comparedWith?: CallDraft["source"]
  readonly model?: string | undefined
  /** The provider's own reason for the miss. */
  readonly diagnosis?: string | undefined
  /** True for compaction, clear and dropping dead text, which are no waste. */
  readonly expected: boolean
  readonly lostTokens: number | null
  /** What the call cost above a hit. A call with several causes has a break for each, and they share the figures. */
  readonly costUsd: number | null
  /** What happened, in a few words. */
  readonly summary: string
  /** One sentence on what to do. */
  readonly fix: string
}

export interface SectionReport {
  readonly name: string
  readonly reason?: string | undefined
  readonly changes: number
  readonly breaks: number
  /** What its breaks cost. */
  readonly costUsd: number | null
  /** The changes that were appended as notes, and an estimate of their tokens. */
  readonly notes: number
  readonly noteTokens: number
  /** An estimate of what rewriting the system prompt would have cost, less the cost of the notes. */
  readonly savedUsd: number | null
}

/** Text that conversations have in common but cannot share, because something that differs comes before it. */
export interface Stranded {
  readonly at: Place
  readonly section?: string | undefined
  readonly conversations: number
  /** Estimates, summed over those conversations. */
  readonly tokens: number
  readonly costUsd: number | null
}

export interface Spending {
  readonly calls: number
  readonly costUsd: number | null
}

/** The calls of one conversation, day or model. The dollars are those of the calls that have a price. */
export interface Totals {
  readonly name: string
  readonly calls: number
  readonly unpricedCalls: number
  readonly usage: Omit<Usage, "writtenLong">
  readonly costUsd: number
  readonly wasteUsd: number
  /** The breaks that were not expected. */
  readonly breaks: number
}

/** A section's old text, which calls went on paying to read after a note had replaced it. The figures are estimates. */
export interface DeadText {
  /** Absent where the records do not tell. */
  readonly section?: string | undefined
  readonly calls: number
  /** Summed over those calls. */
  readonly tokens: number
  readonly costUsd: number | null
}

/** Cache writes that no later call read, where that happened again and again. */
export interface UnreadWrites {
  readonly calls: number
  readonly tokens: number
  /** What they cost above sending the same tokens uncached. */
  readonly premiumUsd: number | null
  /** The part of the premium that is not in the cost of a break already. */
  readonly costUsd: number | null
}

/** One thing to do. The dollars are those of the calls that have a price, and null if none has. */
export interface Advice {
  readonly cause: Cause | "dead-text" | "unread-write" | "stranded" | "lifetime"
  /** Up to ten sections, tools or places that it concerns. */
  readonly where: readonly string[]
  readonly fix: string
  readonly breaks: number
  /** The waste that it answers. */
  readonly wasteUsd: number | null
  /** How much lower this log's bill would have been with it alone. Never negative. Null if that cannot be told. */
  readonly savedUsd: number | null
}

/** A log or a store that was read. */
export interface ReportSource {
  readonly file: string
  readonly format: string
  /** Its calls before any filter. A store does not say. */
  readonly calls?: number | undefined
  readonly skippedLines: number
}

export interface Filters {
  readonly since?: number | undefined
  readonly prefix?: readonly string[] | undefined
}

/** Unless a field says otherwise, a sum of dollars is null if any part of it is unknown. */
export interface Report {
  /** Calls to a provider, and turns of `session.resolve`. */
  readonly calls: number
  /** How many of them were turns of `session.resolve`, for which no usage is known. */
  readonly turns: number
  readonly usage: Omit<Usage, "writtenLong">
  readonly costUsd: number | null
  /** The cost of the breaks that were not expected, of dead text and of unread writes. */
  readonly wasteUsd: number | null
  /** The cost of the expected breaks. */
  readonly expectedUsd: number | null
  /** The same three sums over the calls that have a price, and how many calls have none. Turns have none. */
  readonly priced: {
    readonly costUsd: number
    readonly wasteUsd: number
    readonly expectedUsd: number
    readonly unpricedCalls: number
  }
  /** The most saved first. */
  readonly advice: readonly Advice[]
  /** The dearest first. */
  readonly conversations: readonly Totals[]
  readonly models: readonly Totals[]
  /** Days in UTC, the earliest first. */
  readonly days: readonly Totals[]
  readonly deadText: readonly DeadText[]
  readonly unreadWrites: UnreadWrites
  /** Empty for records that a program passed in. */
  readonly sources: readonly ReportSource[]
  /** The times of the first and the last call. Null if no call has one. */
  readonly period: { readonly from: number; readonly to: number } | null
  readonly filters: Filters
  /** In the order of the calls. */
  readonly breaks: readonly Break[]
  /** Worst first. */
  readonly sections: readonly SectionReport[]
  readonly stranded: readonly Stranded[]
  /** The calls that only renewed or wrote the cache. They are part of the totals. */
  readonly keepAlive: Spending
  readonly preWarm: Spending
  /** An estimate of the whole bill had every marker used one lifetime. Null without times, prices or Claude calls. */
  readonly costByTtl: Readonly<Record<Ttl, number>> | null
  readonly unpricedModels: readonly string[]
}

export function addUsd(sum: number | null, amount: number | null): number | null {
  return sum === null || amount === null ? null : sum + amount
}
