import { layers, placements, sources, tiers } from "@warmline/layout"
import * as Schema from "effect/Schema"

// These are stored. They are plain JSON, are never modified once made, and must stay readable by later releases.

/**
 * A section's settings, which each stored value records. During a deploy, a worker with older code reads them to see
 * that the value came from newer code, and leaves it alone.
 */
export const DeclaredSchema = Schema.Struct({
  name: Schema.String,
  tier: Schema.Literals(tiers),
  layer: Schema.Literals(layers),
  order: Schema.Finite,
  version: Schema.Finite,
  /** When the worker registered or withdrew it, in epoch milliseconds. */
  revision: Schema.optional(Schema.Finite),
  /** The worker had withdrawn this name while it ran. This is the highest `version` that it withdrew. */
  replaces: Schema.optional(Schema.Finite),
  /** It stands for a withdrawal, and its text is null. */
  withdrawn: Schema.optional(Schema.Literal(true)),
  /** The digest of a section's `text`. Undefined for one with `compute`. */
  textDigest: Schema.optional(Schema.String),
  uses: Schema.optional(Schema.Array(Schema.String)),
  refreshOn: Schema.optional(Schema.Array(Schema.String)),
  maxAge: Schema.optional(Schema.Finite),
  /** The `cacheBreak` reason. */
  reason: Schema.optional(Schema.String),
  source: Schema.optional(Schema.Literals(sources)),
  placement: Schema.optional(Schema.Literals(placements)),
  /** As the section gave it: an explicit `"append"` is not the same as none. */
  onChange: Schema.optional(Schema.Literals(["append", "rewrite"])),
})
export type Declared = typeof DeclaredSchema.Type

/** A section's text. Unless `section.tier` is `"session"` it is shared text, to be stored once by its digest. */
export const ValueSchema = Schema.Struct({
  section: DeclaredSchema,
  text: Schema.NullOr(Schema.String),
  /** The digest of `text`, or empty for null. */
  digest: Schema.String,
})
export type Value = typeof ValueSchema.Type
