import type { ComputeError, StoreError } from "@warmline/errors"
import type { RewriteCause, ToolDelivery } from "@warmline/ledger"
import type { BilledCall, PriceList, Ttl, Usage } from "@warmline/models"

/** What warmline did to a request. The lists hold section names. */
export interface Handling {
  /** Changes that this request tells in a note of its own. */
  readonly notes: readonly string[]
  /** How each of those went: `whole` or as a `diff` in a note that is kept, or in a `passing` note. */
  readonly deliveries: ReadonlyArray<{ readonly section: string; readonly as: "whole" | "diff" | "passing" }>
  /**
   * How a change of tools went: `appended` to the history, `restricted` by `tool_choice`, or as a `new-list`, which
   * costs the cache.
   */
  readonly toolChange: ToolDelivery | undefined
  /** Changes that wait for the next request, since this one had no place for a note. */
  readonly deferred: readonly string[]
  /** The sections whose earlier text was taken out of the request. */
  readonly rewritten: readonly string[]
  /** Why warmline broke the cache, if it did. */
  readonly rewriteCause: RewriteCause | undefined
  /** The request had the plainest form, since the provider refused this conversation as warmline first made it. */
  readonly plain: boolean
  /** Sections that failed and were left out, and the number of messages sent without their thinking. */
  readonly omitted: { readonly sections: readonly string[]; readonly thinking: number }
  /** The lifetime asked for the history. */
  readonly ttl: Ttl
  /** The store was unusable, or a section fell back on its `onError`. `errors` says which. */
  readonly degraded: boolean
  readonly errors: ReadonlyArray<ComputeError | StoreError>
}

export interface Receipt extends Handling {
  readonly model: string
  /** What the server billed apart, such as a compaction or an advisor's answer, is included. */
  readonly usage: Usage
  /** Null if a model that had a part in the call has no known price. */
  readonly costUsd: number | null
}

export function billOf(prices: PriceList, call: BilledCall): Pick<Receipt, "usage" | "costUsd"> {
  const { usd, unpricedModels } = prices.costOf(call)
  const passes = [call.usage, ...(call.extra ?? [])]
  const total = (amount: (pass: Usage) => number | undefined): number =>
    passes.reduce((sum, pass) => sum + (amount(pass) ?? 0), 0)
  return {
    usage: {
      uncached: total((pass) => pass.uncached),
      written: total((pass) => pass.written),
      writtenLong: total((pass) => pass.writtenLong),
      read: total((pass) => pass.read),
      output: total((pass) => pass.output),
    },
    costUsd: unpricedModels.length > 0 ? null : usd,
  }
}

/** One line: `in=3 cache_read=1247 cache_create=0 out=42`, then whatever else is worth knowing. */
export function formatReceipt(receipt: Pick<Receipt, "usage"> & Partial<Handling>): string {
  const { usage, deliveries, deferred, rewritten, rewriteCause, omitted, degraded, plain } = receipt
  const notes = deliveries?.map(({ section, as }) => (as === "whole" ? section : `${section}(${as})`)) ?? receipt.notes
  const lists = Object.entries({ notes, deferred, rewritten, omitted: omitted?.sections })
  return [
    `in=${usage.uncached} cache_read=${usage.read} cache_create=${usage.written} out=${usage.output}`,
    ...lists.flatMap(([label, names]) => (names?.length ? [`${label}=${names.join(",")}`] : [])),
    ...(receipt.toolChange ? [`tools=${receipt.toolChange}`] : []),
    ...(rewriteCause ? [`cause=${rewriteCause}`] : []),
    ...(plain ? ["plain"] : []),
    ...(omitted?.thinking ? [`thinking_omitted=${omitted.thinking}`] : []),
    ...(degraded ? ["degraded"] : []),
  ].join(" ")
}
