import type { Value } from "@warmline/ledger"
import { textWeight } from "@warmline/ledger"
import { entriesOf, type Memo, type SharedEntry } from "./stored.ts"

// Upper estimates of the heap that stored things take, for the bounds on caches. Tests compare them with the real heap.

/** Copies a string that is about to be kept. A slice of a longer string would keep all of that alive, uncounted. */
export function detach(text: string): string {
  return JSON.parse(JSON.stringify(text))
}

export function sharedWeight({ entry }: SharedEntry, key: string): number {
  return 700 + textWeight(key) + textWeight(entry.text)
}

/** The weight of a memo apart from its values. */
export function memoOverhead(memo: Memo | undefined): number {
  if (!memo) return 0
  const names = [...Object.keys(memo.resets), ...(memo.turnSnapshots ?? []).map(({ id }) => id)]
  return names.reduce((sum, name) => sum + 150 + textWeight(name), 400)
}

export function memoValues(memo: Memo | undefined): readonly Value[] {
  return memo ? entriesOf(memo) : []
}
