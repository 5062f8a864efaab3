import { digest } from "@warmline/layout"
import type { Entry, Memo } from "@warmline/store"
import { detach } from "@warmline/store"
import { none } from "../session/resolved.ts"
import type { Gathered } from "./gather.ts"
import { carryVolatileFor, type Need, type Plan } from "./plan.ts"

const pinnedTurns = 8
const maxResetKinds = 4_000
const noResets = Object.freeze({})

export function familyOf(registry: string, session: string): string {
  return digest(`${registry}\n${session}`)
}

export function emptyMemo(epoch: string, family: string): Memo {
  return { epoch, family, tick: 0, resets: noResets, entries: none }
}

/** The memo after a reset: a clear, a compact, `event:<name>` or `section:<name>`. */
export function afterReset(memo: Memo, kind: string): Memo {
  const tick = memo.tick + 1
  if (kind === "clear" || kind === "compact") {
    const reset = { event: kind, count: (memo.reset?.count ?? 0) + 1 } as const
    const clears = kind === "clear" ? (memo.clears ?? 0) + 1 : memo.clears
    return { ...memo, tick, resets: { all: tick }, reset, clears, turns: undefined }
  }
  const crowded = Object.keys(memo.resets).length >= maxResetKinds
  return { ...memo, tick, resets: crowded ? { all: tick } : { ...memo.resets, [detach(kind)]: tick } }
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
  { fresh, met, lastGood }: Gathered,
  { turn, ledger }: { readonly turn: string | undefined; readonly ledger: boolean },
  base: () => Memo,
): Update | undefined {
  const pins = turn !== undefined && plan.varies
  const stored: Entry[] = []
  let required = plan.dropped || (pins && (fresh.length > 0 || !plan.memo?.turns?.some(({ id }) => id === turn)))
  let changed = false
  for (let index = 0; index < fresh.length; index++) {
    const entry = fresh[index] as Entry
    const { section, previous, why } = met[index] as Need
    if (entry.section.reason === undefined) required = true
    else if (why !== "volatile") changed = true
    else if (previous)
      changed ||= previous.digest !== entry.digest || Math.abs(entry.at - previous.at) > carryVolatileFor / 2
    else if (ledger || pins || section.onError === "keep") changed = true
    else continue
    stored.push(entry)
  }
  if (!required && !changed) return undefined

  const memo = plan.memo ?? base()
  const { epoch } = plan.index
  const sameEpoch = memo.epoch === epoch
  let turns = sameEpoch ? memo.turns : undefined
  if (pins) {
    const entries = [...plan.kept, ...stored].filter(({ section }) => section.reason ?? section.maxAge)
    turns = [{ id: detach(turn), entries }, ...(turns ?? none).filter(({ id }) => id !== turn)].slice(0, pinnedTurns)
  }
  // A last good value must stay out of date, which its old epoch no longer shows.
  const retired = sameEpoch ? lastGood : lastGood.map((entry) => ({ ...entry, tick: -1 }))
  return { memo: { ...memo, epoch, entries: plan.kept.concat(stored, retired), turns }, optional: !required }
}
