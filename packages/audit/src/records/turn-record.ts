import type { Reset, SectionState } from "./sent-request.ts"

/** One or more calls to `session.resolve`. No usage is known for these, only what the sections held. */
export interface TurnRecord {
  readonly format: 1
  readonly kind: "turn"
  readonly session: readonly string[]
  readonly time: number
  /** How many turns this stands for. All but the first changed nothing. */
  readonly turns: number
  /**
   * When true, `sections` lists every section that had text, so one that is absent has gone.
   * Otherwise it lists only those that may have changed, with an empty digest for one that had no text.
   */
  readonly full: boolean
  readonly sections: readonly SectionState[]
  readonly reset?: Reset | undefined
  /**
   * In a store only: further turns that listed the same sections, which would cost too much as a record each. For each
   * come the milliseconds since `time`, and then a digest for every section.
   */
  readonly later?: ReadonlyArray<number | string> | undefined
}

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
