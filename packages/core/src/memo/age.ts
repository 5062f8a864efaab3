import type { Entry } from "@warmline/store"

/** Clocks that are this close agree. */
export const clockTolerance = 1_000

/** One moment on the registry's clock, and on the store's if it has one. */
export interface Clocks {
  readonly now: number
  readonly storeNow: number | undefined
}

/**
 * When, on the registry's clock, an entry reaches the age `limit`. An entry from the future was stamped by another
 * clock, or by this one before it stepped back, and may be of any age.
 */
export function agesAt({ at, storeAt }: Entry, limit: number, { now, storeNow }: Clocks): number {
  if (limit === Infinity) return Infinity
  if (at > now + clockTolerance) return -Infinity
  const byStore =
    storeAt === undefined || storeNow === undefined ? Infinity : now - (storeNow - storeAt) + clockTolerance
  return Math.min(at, byStore) + limit
}
