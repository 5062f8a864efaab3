import { ValueSchema } from "@warmline/ledger"
import * as Schema from "effect/Schema"

// Everything here is plain JSON, is never modified once made, and must stay readable by later releases.

/** A memoized value of one section. */
export const EntrySchema = Schema.Struct({
  ...ValueSchema.fields,
  /** A digest of the `uses` values that it was computed from, or empty if there are none. */
  inputsDigest: Schema.String,
  /** When it was computed, on the registry's clock. */
  at: Schema.Finite,
  /** The same moment on the store's clock, if it has one. */
  storeAt: Schema.optional(Schema.Finite),
  /** Why it was computed, as `session.inspect` shows it. */
  why: Schema.String,
  /** The number of the latest reset that had reached the section when its compute began. A later one retires it. */
  resetCount: Schema.Finite,
  /** The `seq` of the registry's invalidations when its compute began. A later invalidation retires it. */
  seq: Schema.Finite,
})
export type Entry = typeof EntrySchema.Type

/** A session's memoized values, and the resets that they are checked against. */
export const MemoSchema = Schema.Struct({
  /** The invalidations' `epoch` that the entries' `seq` belongs to. */
  epoch: Schema.String,
  /** A digest of the id of the session that this one was forked from, however indirectly, or else of its own. */
  forkRootKey: Schema.String,
  /** How many resets the session has had, of all kinds. */
  resetCount: Schema.Finite,
  /** The number of the latest reset of each kind: `all`, `event:<name>` or `section:<name>`. */
  resets: Schema.Record(Schema.String, Schema.Finite),
  /** The latest clear or compact, and how many of them there have been. The audit explains cache breaks with it. */
  reset: Schema.optional(Schema.Struct({ event: Schema.Literals(["clear", "compact"]), count: Schema.Finite })),
  /** Counts the calls of `clear()`, and not those of `compact()`. */
  clears: Schema.optional(Schema.Finite),
  /** A fork has claimed this id, and has not finished its copy. */
  forking: Schema.optional(Schema.Literal(true)),
  /** By section name, the inputs of the values in a ledger from format 1, which did not keep them. */
  format1Inputs: Schema.optional(Schema.Record(Schema.String, Schema.String)),
  entries: Schema.Array(EntrySchema),
  /** For the latest few turn ids, the entries that would otherwise change within the turn. */
  turnSnapshots: Schema.optional(
    Schema.Array(Schema.Struct({ id: Schema.String, entries: Schema.Array(EntrySchema) })),
  ),
})
export type Memo = typeof MemoSchema.Type

/** Every entry of a memo, those of its turn snapshots included. */
export function entriesOf({ entries, turnSnapshots }: Memo): readonly Entry[] {
  return turnSnapshots ? entries.concat(turnSnapshots.flatMap((turn) => turn.entries)) : entries
}

/** A value that new sessions may adopt, and the invalidations' `epoch` that its `seq` belongs to. */
export const SharedEntrySchema = Schema.Struct({ epoch: Schema.String, entry: EntrySchema })
export type SharedEntry = typeof SharedEntrySchema.Type
