import type { ComputeError, StoreError } from "@warmline/errors"
import type { Entry } from "@warmline/store"
import type { Need } from "./plan.ts"
import type { Obtained } from "./shared-values.ts"

/** What came of a plan's needs. */
export interface Gathered {
  /** The needs that got a value. */
  readonly met: Array<{ readonly need: Need; readonly entry: Entry }>
  /** The last good values of the sections that failed. They stay in the memo. */
  readonly lastGood: Entry[]
  /** The values to serve: the new ones, and the last good ones of sections with `onError: "keep"`. */
  readonly served: Entry[]
  readonly errors: Array<ComputeError | StoreError>
}

/** A section's `onError` covers a throw and a time-out. A result that is no text is a bug, and always fails the turn. */
export function canGoOnWithout({ section, previous }: Need, { reason }: ComputeError): boolean {
  if (reason !== "threw" && reason !== "timeout") return false
  return section.onError === "omit" || (section.onError === "keep" && previous !== undefined)
}

/** `outcomes` has an item for each need, in the same order. */
export function sortOutcomes(
  needs: readonly Need[],
  outcomes: ReadonlyArray<Obtained | ComputeError>,
  isStoreDown: boolean,
): Gathered {
  const gathered: Gathered = { met: [], lastGood: [], served: [], errors: [] }
  for (const [index, outcome] of outcomes.entries()) {
    const need = needs[index] as Need
    if ("entry" in outcome) {
      gathered.met.push({ need, entry: outcome.entry })
      gathered.served.push(outcome.entry)
      if (outcome.storeError) gathered.errors.push(outcome.storeError)
      continue
    }
    gathered.errors.push(outcome)
    const { previous, section } = need
    // Without the store, this worker cannot know that the session was not erased.
    if (!previous || (isStoreDown && previous.section.tier === "session")) continue
    gathered.lastGood.push(previous)
    if (section.onError === "keep") gathered.served.push(previous)
  }
  return gathered
}
