import type { ComputeError, StoreError } from "@warmline/errors"
import type { BilledCall, PriceList, Ttl, Usage } from "@warmline/models"

/** What warmline did to a request. The lists hold section names. */
export interface Handling {
  /** Changes that this request is the first to tell, in a note. */
  readonly notes: readonly string[]
  /** Changes that wait for the next request, since this one had no place for a note. */
  readonly deferred: readonly string[]
  /** Changes that rewrote the system prompt. */
  readonly rewritten: readonly string[]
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
  const { usage, notes, deferred, rewritten, omitted, degraded } = receipt
  const lists = Object.entries({ notes, deferred, rewritten, omitted: omitted?.sections })
  return [
    `in=${usage.uncached} cache_read=${usage.read} cache_create=${usage.written} out=${usage.output}`,
    ...lists.flatMap(([label, names]) => (names?.length ? [`${label}=${names.join(",")}`] : [])),
    ...(omitted?.thinking ? [`thinking_omitted=${omitted.thinking}`] : []),
    ...(degraded ? ["degraded"] : []),
  ].join(" ")
}
