import { layers, sources, tiers } from "@warmline/layout"
import type { BaselineItem, CheckpointItem, Note, ReplyItem, SentBlock, ToldValue, Value } from "@warmline/ledger"
import * as Schema from "effect/Schema"
import type { Entry, Memo } from "../stored.ts"

// These are guards, not decoders, so that a field which this release does not know passes through unchanged.

/** A value as stored. Its text is there only where it is not kept apart under its digest. */
export type Stored<V extends Value> = Omit<V, "text"> & { readonly text?: string | null | undefined }

export interface StoredMemo extends Omit<Memo, "entries" | "turns"> {
  /** Absent from format 1. */
  readonly format?: number | undefined
  readonly entries: ReadonlyArray<Stored<Entry>>
  readonly turns?: ReadonlyArray<{ readonly id: string; readonly entries: ReadonlyArray<Stored<Entry>> }> | undefined
}

export interface StoredShared {
  readonly epoch: string
  readonly entry: Stored<Entry>
}

/** `place` is where its text stands in the block or the note that was sent. */
export type StoredToldValue = Stored<ToldValue> & { readonly place?: readonly [start: number, end: number] | undefined }

/** What is optional here and not in a `LogItem` is absent from format 1. */
export type StoredItem =
  | (Pick<BaselineItem, "type" | "id"> & {
      readonly values: readonly StoredToldValue[]
      readonly blocks?: ReadonlyArray<Omit<SentBlock, "text"> & { readonly text?: string | undefined }> | undefined
      readonly tagSuffix?: string | undefined
    })
  | (Omit<CheckpointItem, "notes" | "conversation"> & {
      readonly notes?: ReadonlyArray<Omit<Note, "values"> & { readonly values: readonly StoredToldValue[] }> | undefined
      readonly conversation?: string | undefined
    })
  | ReplyItem

const { String: text, Finite: number, optional, Literal, Literals, Struct } = Schema
const list = Schema.Array

const section = Struct({
  name: text,
  tier: Literals(tiers),
  layer: Literals(layers),
  order: number,
  version: number,
  revision: optional(number),
  replaces: optional(number),
  withdrawn: optional(Literal(true)),
  textDigest: optional(text),
  uses: optional(list(text)),
  refreshOn: optional(list(text)),
  maxAge: optional(number),
  reason: optional(text),
  source: optional(Literals(sources)),
  placement: optional(Literals(["system", "user"])),
  onChange: optional(Literals(["append", "rewrite"])),
})
const value = Struct({ section, digest: text, text: optional(Schema.NullOr(text)) })
const entry = Struct({
  ...value.fields,
  key: text,
  at: number,
  storeAt: optional(number),
  why: text,
  tick: number,
  seq: number,
})

const memo = Struct({
  format: optional(number),
  format1Inputs: optional(Schema.Record(text, text)),
  epoch: text,
  family: text,
  tick: number,
  resets: Schema.Record(text, number),
  reset: optional(Struct({ event: Literals(["clear", "compact"]), count: number })),
  clears: optional(number),
  forking: optional(Literal(true)),
  entries: list(entry),
  turns: optional(list(Struct({ id: text, entries: list(entry) }))),
})

const told = Struct({ ...value.fields, inputs: optional(text), place: optional(Schema.Tuple([number, number])) })
const block = Struct({ tier: Literals(tiers), digest: text, text: optional(text) })
const note = Struct({ at: number, role: Literals(["system", "user"]), text, values: list(told) })

const ttl = Literals(["5m", "1h"])

const item = Schema.Union([
  Struct({
    type: Literal("baseline"),
    id: text,
    values: list(told),
    blocks: optional(list(block)),
    tagSuffix: optional(text),
  }),
  Struct({
    type: Literal("checkpoint"),
    id: text,
    conversation: optional(text),
    history: text,
    lastMessage: optional(text),
    baseline: text,
    parent: optional(text),
    notes: optional(list(note)),
    frame: text,
    noted: text,
    thinkingFrom: optional(number),
    escapedBefore: optional(number),
    clears: optional(number),
    cache: Struct({
      at: number,
      model: text,
      prefix: text,
      ttl,
      spell: optional(Struct({ since: number, kind: text })),
      shared: optional(list(ttl)),
    }),
  }),
  Struct({
    type: Literal("reply"),
    id: text,
    checkpoint: text,
    reply: text,
    compaction: optional(text),
    presumed: optional(Literal(true)),
  }),
])

export type Guard<T> = (input: unknown) => input is T

// The annotations make the compiler check each schema against the type that the engine relies on.
export const isMemo: Guard<StoredMemo> = Schema.is(memo)
export const isShared: Guard<StoredShared> = Schema.is(Struct({ epoch: text, entry }))
export const isItem: Guard<StoredItem> = Schema.is(item)
