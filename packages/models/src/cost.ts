import type { Model } from "./table.ts"

export type Ttl = "5m" | "1h"

export const ttlMillis: Readonly<Record<Ttl, number>> = { "5m": 300_000, "1h": 3_600_000 }

/** How many positions an Anthropic marker searches for an earlier entry, itself included. */
export const lookback = 20

/** Token counts of one call. `uncached`, `written`, `read` and `output` are disjoint. */
export interface Usage {
  readonly uncached: number
  readonly written: number
  readonly read: number
  readonly output: number
  /** The part of `written` that was billed at the long lifetime's price. */
  readonly writtenLong?: number
}

/** A pass that the provider billed apart from the call's usage, such as a compaction or an advisor's answer. */
export interface ExtraPass extends Usage {
  /** Set if another model made it. */
  readonly model?: string | undefined
}

/** What a response says about its price besides its tokens. */
export interface Billing {
  /** The passes that the call's usage adds up, if there were several. A long context raises the price pass by pass. */
  readonly passes?: readonly Usage[] | undefined
  /** The service tier or speed, such as `fast`, `flex` or `batch`, unless it was the standard one. */
  readonly tier?: string | undefined
  /** It was kept within one region, at a premium. */
  readonly regional?: true | undefined
  readonly webSearches?: number | undefined
  /** What the gateway charged for the whole call, or what the agent that logged it worked out. */
  readonly statedUsd?: number | undefined
}

/** The part of a model that says what it costs. */
export type Rates = Pick<Model, "price" | "read" | "write" | "writeLong">

/** The price of one call in dollars, or null if the model has no known price. */
export function costUsd(model: Model, usage: Usage): number | null {
  if (model.price === null) return null
  const { long } = model.price
  const price = long && usage.uncached + usage.written + usage.read > long.above ? long : model.price
  const writtenLong = usage.writtenLong ?? 0
  const input =
    usage.uncached +
    usage.read * model.read +
    (usage.written - writtenLong) * model.write +
    writtenLong * model.writeLong
  return (input * price.input + usage.output * price.output) / 1e6
}

/** What writing a token to the cache for this long costs, as a multiple of the input price. */
export function writePrice(
  { write, writeLong }: { readonly write: number; readonly writeLong: number },
  ttl: Ttl,
): number {
  return ttl === "1h" ? writeLong : write
}
