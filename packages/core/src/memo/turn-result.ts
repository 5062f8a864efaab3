import type { ComputeError, StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import type { Entry, Memo } from "@warmline/store"
import type * as Effect from "effect/Effect"
import { summaryOf } from "../session/inspect.ts"
import type { CachedSession } from "../session/session-cache.ts"
import type { Gathered } from "./outcomes.ts"
import type { Plan } from "./plan.ts"
import type { PlannedTurn } from "./planner.ts"

/** A session's current values: those that `plan` kept from the memo, and `added`. */
export interface Turn {
  readonly plan: Plan
  readonly added: readonly Entry[]
  /** What the turn went on without. */
  readonly errors: ReadonlyArray<ComputeError | StoreError>
  readonly now: number
  /** Undefined if the session was deleted during the turn, or the store is down and this worker never saw it. */
  readonly cached: CachedSession | undefined
  readonly memo: Memo | undefined
  /** This turn changed the memo. */
  readonly wrote: boolean
  /** Set if the latest draft was for these values. Its items are `unsaved` if the store failed. */
  readonly draft?: "saved" | "unsaved"
}

/**
 * Gives the log items of the call that a turn would lead to, so that they can be stored in the same round trip as its
 * memo. The turn may yet come out otherwise, so a draft must leave no trace. It may decline, by giving undefined.
 * `isGuess` says that the store has not been read yet.
 */
export type Draft = (turn: Turn, isGuess: boolean) => Effect.Effect<readonly LogItem[] | undefined>

export function turnOf({ read, plan, now }: PlannedTurn, added: Turn["added"], errors: Turn["errors"]): Turn {
  return { plan, added, errors, now, cached: read.cached, memo: plan.memo, wrote: false }
}

export function rememberVolatile(cached: CachedSession, { met }: Gathered): void {
  for (const { entry } of met) {
    if (entry.section.reason === undefined) continue
    cached.volatileValues ??= new Map()
    cached.volatileValues.set(entry.section.name, summaryOf(entry))
  }
}
