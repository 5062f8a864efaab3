import type { Value } from "@warmline/ledger"
import { textWeight } from "@warmline/ledger"
import { entriesOf, type Memo, type SharedEntry } from "./stored.ts"

// Upper estimates of the heap that stored things take, for the bounds on caches. Tests compare them with the real heap.

/** The share of a bound that goes to a registry's copies of the values that new sessions adopt. */
export const sharedCacheShare = 1 / 16

/** A copy that holds only its own characters. V8 keeps the whole of a string alive for the sake of any slice of it. */
export function detach(text: string): string {
  const shortestSlice = 13
  return text.length < shortestSlice ? text : JSON.parse(JSON.stringify(text))
}

export function sharedWeight({ entry }: SharedEntry, key: string): number {
  return 700 + textWeight(key) + textWeight(entry.text)
}

/** The weight of a memo apart from its values. */
export function memoOverhead(memo: Memo | undefined): number {
  if (!memo) return 0
  const names = [...Object.keys(memo.resets), ...(memo.turns ?? []).map(({ id }) => id)]
  return names.reduce((sum, name) => sum + 150 + textWeight(name), 400)
}

export function memoValues(memo: Memo | undefined): readonly Value[] {
  return memo ? entriesOf(memo) : []
}
