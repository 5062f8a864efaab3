import type { Reset } from "@warmline/audit"
import type { Value } from "@warmline/ledger"

// Everything here is plain JSON, is never modified once made, and must stay readable by later releases.

/** A memoized value. */
export interface Entry extends Value {
  /** A digest of the `uses` values it was computed from, or empty if there are none. */
  readonly key: string
  /** When it was computed, on the registry's clock, and why. */
  readonly at: number
  readonly why: string
  /** The same moment on the store's clock, if it has one. */
  readonly storeAt?: number | undefined
  /** The latest reset to reach it and the invalidations' `seq`, when the compute began. A later one retires it. */
  readonly tick: number
  readonly seq: number
}

/** What is true now in one session. */
export interface Memo {
  /** The invalidations' `epoch` that the entries' `seq` belongs to. */
  readonly epoch: string
  /** Shared by a session and its forks. */
  readonly family: string
  /** Counts the session's resets. */
  readonly tick: number
  /** The tick of the latest reset of each kind: `all`, `event:<name>` or `section:<name>`. */
  readonly resets: Readonly<Record<string, number>>
  readonly reset?: Reset | undefined
  /** Counts the calls of `clear()`, and not those of `compact()`. */
  readonly clears?: number | undefined
  /** A fork has claimed this id, and has not finished its copy. */
  readonly forking?: true | undefined
  /** By section name, the inputs of the values in a ledger from format 1, which did not keep them. */
  readonly format1Inputs?: Readonly<Record<string, string>> | undefined
  readonly entries: readonly Entry[]
  /** For the latest few turn ids, the entries that would otherwise change within the turn. */
  readonly turns?: ReadonlyArray<{ readonly id: string; readonly entries: readonly Entry[] }> | undefined
}

/** Every entry of a memo, those pinned for a turn id included. */
export function entriesOf<E>(memo: {
  readonly entries: readonly E[]
  readonly turns?: ReadonlyArray<{ readonly entries: readonly E[] }> | undefined
}): readonly E[] {
  return memo.turns ? [...memo.entries, ...memo.turns.flatMap((turn) => turn.entries)] : memo.entries
}

/** A value that new sessions may adopt. */
export interface SharedEntry {
  readonly epoch: string
  readonly entry: Entry
}
