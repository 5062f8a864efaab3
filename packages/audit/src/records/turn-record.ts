import type * as Stored from "./record-schema.ts"

/** One or more calls to `session.resolve`. No usage is known for these, only what the sections held. */
export type TurnRecord = typeof Stored.Turn.Type

/** A stored record as the records that it stands for. */
export function unfold<Other extends { readonly kind: "call" }>(record: TurnRecord | Other): Array<TurnRecord | Other> {
  if (record.kind !== "turn" || !record.later) return [record]
  const { later, ...first } = record
  const records: TurnRecord[] = [first]
  for (let at = 0; at < later.length; at += first.sections.length + 1) {
    const sections = first.sections.map((section, index) => ({ ...section, digest: String(later[at + 1 + index]) }))
    records.push({ ...first, time: first.time + Number(later[at]), sections })
  }
  return records
}
