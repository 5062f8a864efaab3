import type { AuditRecord } from "@warmline/audit/record"
import { none } from "./resolved.ts"
import { entriesOf, type LogItem, type Memo, type Value } from "./stored.ts"

// Estimates of the memory that stored things take, for the bounds on caches.

export const valueOverhead = 60

export function memoValues(memo: Memo | undefined): readonly Value[] {
  return memo ? entriesOf(memo) : none
}

export function itemValues(item: LogItem): readonly Value[] {
  if (item.type === "baseline") return item.values
  return item.type === "checkpoint" && item.notes ? item.notes.flatMap((note) => note.values) : none
}

/** The weight of a log item apart from its values. */
export function itemOverhead(item: LogItem): number {
  const notes = item.type === "checkpoint" ? item.notes : undefined
  return (notes ?? none).reduce((sum, note) => sum + note.text.length, 400)
}

/** Global text is left out, since there is one copy for all sessions. */
export function valuesWeight(values: readonly Value[]): number {
  let weight = 0
  for (const { section, text } of values)
    weight += valueOverhead + (section.tier === "global" ? 0 : (text?.length ?? 0))
  return weight
}

export function recordWeight(record: AuditRecord): number {
  return record.kind === "turn" ? 120 + (record.sections.length + (record.later?.length ?? 0)) * 40 : 2_000
}
