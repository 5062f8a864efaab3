import type { ComputeError, StoreError } from "@warmline/errors"
import type { Layer, Source, Tier } from "@warmline/layout"

export interface ResolvedSection {
  readonly name: string
  readonly text: string
  readonly tier: Tier
  readonly layer: Layer
  readonly order: number
  readonly source: Source | undefined
  /** A digest of the text. */
  readonly fingerprint: string
}

/** The current values of a session's sections. */
export interface Resolved {
  /** The sections of the system prompt that have text, in layout order. */
  readonly sections: readonly ResolvedSection[]
  /** The same for those with `placement: "user"`. */
  readonly userSections: readonly ResolvedSection[]
  /** The store was unusable, or a section fell back on its `onError`. `errors` says which. */
  readonly degraded: boolean
  readonly errors: ReadonlyArray<ComputeError | StoreError>
}
