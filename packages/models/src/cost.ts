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
