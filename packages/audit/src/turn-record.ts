import type { Reset, SectionState } from "./outline.ts"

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
}
