import type { Layer, Placement, Source, Tier } from "@warmline/layout"

// These are stored. They are plain JSON, are never modified once made, and must stay readable by later releases.

/** How a section was declared by the worker that computed it. It lets a worker with other code carry the value. */
export interface Declared {
  readonly name: string
  readonly tier: Tier
  readonly layer: Layer
  readonly order: number
  readonly version: number
  /** When the worker registered or withdrew it, in epoch milliseconds. */
  readonly revision?: number | undefined
  /** The worker had withdrawn this name while it ran. This is the highest `version` that it withdrew. */
  readonly replaces?: number | undefined
  /** It stands for a withdrawal, and its text is null. */
  readonly withdrawn?: true | undefined
  /** The digest of a section's `text`. Undefined for one with `compute`. */
  readonly textDigest?: string | undefined
  readonly uses?: readonly string[] | undefined
  readonly refreshOn?: readonly string[] | undefined
  readonly maxAge?: number | undefined
  /** The `cacheBreak` reason. */
  readonly reason?: string | undefined
  readonly source?: Source | undefined
  readonly placement?: Placement | undefined
  /** As the section gave it: an explicit `"append"` is not the same as none. */
  readonly onChange?: "append" | "rewrite" | undefined
}

/** A section's text. Unless `section.tier` is `"session"` it is shared text, to be stored once by its digest. */
export interface Value {
  readonly section: Declared
  readonly text: string | null
  /** The digest of `text`, or empty for null. */
  readonly digest: string
}
