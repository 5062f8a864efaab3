import { digest } from "@warmline/layout"
import type { Entry, Memo } from "@warmline/store"
import { detach } from "@warmline/store"
import { none } from "../none.ts"
import type { Gathered } from "./outcomes.ts"
import { carryVolatileFor, type Plan } from "./plan.ts"
import type { TurnRequest } from "./planner.ts"

const maxTurnSnapshots = 8
const maxResetKinds = 4_000
const noResets = Object.freeze({})

/** What a session that is no fork has as its `forkRootKey`. Providers get it as a key to route its requests by. */
export function forkRootKeyOf(registry: string, session: string): string {
  return digest(`${registry}\n${session}`)
}

export function emptyMemo(epoch: string, forkRootKey: string): Memo {
  return { epoch, forkRootKey, resetCount: 0, resets: noResets, entries: none }
}

export type ResetKind = "clear" | "compact" | `event:${string}` | `section:${string}`

export function afterReset(memo: Memo, kind: ResetKind): Memo {
  const resetCount = memo.resetCount + 1
  if (kind === "clear" || kind === "compact") {
    const reset = { event: kind, count: (memo.reset?.count ?? 0) + 1 } as const
    const clears = kind === "clear" ? (memo.clears ?? 0) + 1 : memo.clears
    return { ...memo, resetCount, resets: { all: resetCount }, reset, clears, turnSnapshots: undefined }
  }
  // Past the limit, one reset of everything stands in for them all. That can only cause more computing.
  const crowded = Object.keys(memo.resets).length >= maxResetKinds
  return { ...memo, resetCount, resets: crowded ? { all: resetCount } : { ...memo.resets, [detach(kind)]: resetCount } }
}

export interface Update {
  readonly memo: Memo
  /** Losing this write to another turn does no harm. */
  readonly optional: boolean
}

/**
 * What a turn has to write. A volatile value is stored only where it is read again: for a turn id, for `onError`, or
 * for the ledger, where a worker that cannot compute it would otherwise tell the model that it has gone.
 */
export function afterTurn(
  plan: Plan,
  { met, lastGood }: Gathered,
  { session, turnId, withLedger }: TurnRequest,
  registry: string,
): Update | undefined {
  const takesSnapshot = turnId !== undefined && plan.canVaryInTurn
  const hasSnapshot = plan.memo?.turnSnapshots?.some(({ id }) => id === turnId)
  const toStore: Entry[] = []
  let required = plan.dropsEntries || (takesSnapshot && (met.length > 0 || !hasSnapshot))
  let changed = false
  for (const { need, entry } of met) {
    const { section, previous, why } = need
    if (entry.section.reason === undefined) required = true
    else if (why !== "volatile") changed = true
    else if (previous)
      changed ||= previous.digest !== entry.digest || Math.abs(entry.at - previous.at) > carryVolatileFor / 2
    else if (withLedger || takesSnapshot || section.onError === "keep") changed = true
    else continue
    toStore.push(entry.section.reason && entry.text ? { ...entry, text: detach(entry.text) } : entry)
  }
  if (!required && !changed) return undefined

  const memo = plan.memo ?? emptyMemo("", forkRootKeyOf(registry, session.key))
  const { epoch } = plan.invalidations
  const sameEpoch = memo.epoch === epoch
  let turnSnapshots = sameEpoch ? memo.turnSnapshots : undefined
  if (takesSnapshot) {
    const entries = [...plan.kept, ...toStore].filter(({ section }) => section.reason ?? section.maxAge)
    const others = (turnSnapshots ?? none).filter(({ id }) => id !== turnId)
    turnSnapshots = [{ id: detach(turnId), entries }, ...others].slice(0, maxTurnSnapshots)
  }
  // A last good value must stay out of date. Its old epoch no longer shows that, so a count below zero does.
  const outOfDate = sameEpoch ? lastGood : lastGood.map((entry) => ({ ...entry, resetCount: -1 }))
  return { memo: { ...memo, epoch, entries: plan.kept.concat(toStore, outOfDate), turnSnapshots }, optional: !required }
}
