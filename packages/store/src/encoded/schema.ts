import {
  BaselineItemSchema,
  CheckpointItemSchema,
  NoteSchema,
  ReplyItemSchema,
  SentBlockSchema,
  ToldValueSchema,
  ToolListItemSchema,
  ValueSchema,
} from "@warmline/ledger"
import * as Schema from "effect/Schema"
import { omit, renameKeys } from "effect/Struct"
import { EntrySchema, MemoSchema, SharedEntrySchema } from "../stored.ts"

// How the stored form of each thing differs from its form in memory. These schemas are used as guards, not as decoders,
// so that a field which this release does not know passes through unchanged.

/** The fields that are stored under another name. */
export const entryKeys = {
  toStored: { inputsDigest: "key", resetCount: "tick" },
  fromStored: { key: "inputsDigest", tick: "resetCount" },
} as const
export const memoKeys = {
  toStored: { forkRootKey: "family", resetCount: "tick", turnSnapshots: "turns" },
  fromStored: { family: "forkRootKey", tick: "resetCount", turns: "turnSnapshots" },
} as const

/** A value's text is there only where it is not kept apart under its digest. */
const text = Schema.optional(ValueSchema.fields.text)

const StoredValue = Schema.Struct({ ...ValueSchema.fields, text })
export type StoredValue = typeof StoredValue.Type

const StoredEntry = Schema.Struct({ ...renameKeys(EntrySchema.fields, entryKeys.toStored), text })
export type StoredEntry = typeof StoredEntry.Type

const entries = Schema.Array(StoredEntry)
const StoredMemo = Schema.Struct({
  ...renameKeys(omit(MemoSchema.fields, ["turnSnapshots"]), omit(memoKeys.toStored, ["turnSnapshots"])),
  /** Absent from format 1. */
  format: Schema.optional(Schema.Finite),
  entries,
  turns: Schema.optional(Schema.Array(Schema.Struct({ id: Schema.String, entries }))),
})
export type StoredMemo = typeof StoredMemo.Type

const StoredToldValue = Schema.Struct({
  ...ToldValueSchema.fields,
  text,
  /** Where its text starts and ends in the block or the note that was sent. */
  place: Schema.optional(Schema.Tuple([Schema.Finite, Schema.Finite])),
})
export type StoredToldValue = typeof StoredToldValue.Type

const values = Schema.Array(StoredToldValue)
const StoredNote = Schema.Struct({ ...NoteSchema.fields, values })
export type StoredNote = typeof StoredNote.Type

const notes = Schema.optional(Schema.Array(StoredNote))
const StoredBlock = Schema.Struct({ ...SentBlockSchema.fields, text: Schema.optional(Schema.String) })

/** `blocks`, `tagSuffix` and `conversation` are absent from format 1. */
const StoredItem = Schema.Union([
  Schema.Struct({
    ...BaselineItemSchema.fields,
    values,
    blocks: Schema.optional(Schema.Array(StoredBlock)),
    tagSuffix: Schema.optional(Schema.String),
  }),
  Schema.Struct({
    ...CheckpointItemSchema.fields,
    conversation: Schema.optional(Schema.String),
    notes,
    passing: notes,
  }),
  ReplyItemSchema,
  ToolListItemSchema,
])
export type StoredItem = typeof StoredItem.Type

export const isMemo = Schema.is(StoredMemo)
export const isShared = Schema.is(Schema.Struct({ ...SharedEntrySchema.fields, entry: StoredEntry }))
export const isItem = Schema.is(StoredItem)

/** Every entry of a stored memo, those of its turn snapshots included. */
export function storedEntriesOf({ entries, turns = [] }: StoredMemo): readonly StoredEntry[] {
  return entries.concat(turns.flatMap((turn) => turn.entries))
}
