import type { ComputeError, StoreError } from "@warmline/errors"
import { compareFrames, type Frame, frameOf, type Layer, Part, type Source, type Tier } from "@warmline/layout"
import type { Declared, Value } from "@warmline/ledger"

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

export const none: readonly never[] = Object.freeze([])

/** For each declaration, its frame and, if it is shared, its latest part, which most sessions will have too. */
const layouts = new WeakMap<Declared, { readonly frame: Frame; part: Part | undefined }>()

function layoutOf(section: Declared): { readonly frame: Frame; part: Part | undefined } {
  let layout = layouts.get(section)
  if (!layout) {
    layout = { frame: frameOf(section), part: undefined }
    layouts.set(section, layout)
  }
  return layout
}

export function frameFor(section: Declared): Frame {
  return layoutOf(section).frame
}

function partFor({ section, digest }: Value, text: string): Part {
  const layout = layoutOf(section)
  if (layout.part?.fingerprint === digest) return layout.part
  const part = new Part(layout.frame, text, digest)
  if (section.tier !== "session") layout.part = part
  return part
}

/** Values mostly arrive in layout order, so this searches from the end. */
function insert(parts: Part[], part: Part): void {
  let index = parts.length
  for (; index > 0 && compareFrames((parts[index - 1] as Part).frame, part.frame) > 0; index--) {
    parts[index] = parts[index - 1] as Part
  }
  parts[index] = part
}

/** Adds values to the sections of `base`. */
export function resolvedFrom(values: readonly Value[], errors: Resolved["errors"] = none, base?: Resolved): Resolved {
  const system = base ? [...(base.sections as readonly Part[])] : []
  const user = base ? [...(base.userSections as readonly Part[])] : []
  for (const value of values) {
    if (value.text !== null) insert(value.section.placement === "user" ? user : system, partFor(value, value.text))
  }
  return { sections: system, userSections: user.length === 0 ? none : user, degraded: errors.length > 0, errors }
}

/** The same, safe to hand out more than once. */
export function lasting(values: readonly Value[]): Resolved {
  const { sections, userSections } = resolvedFrom(values)
  const copy = (parts: Resolved["sections"]) => (parts.length === 0 ? none : Object.freeze(parts.slice()))
  return Object.freeze({ sections: copy(sections), userSections: copy(userSections), degraded: false, errors: none })
}
