import type { BaselineItem, CheckpointItem, Entry, Memo, ReplyItem, Value } from "@warmline/core/stored"
import { layers, sources, tiers } from "@warmline/layout/part"
import * as Schema from "effect/Schema"

// These are guards, not decoders, so that a field which this release does not know passes through unchanged.

/** A value as stored. Its text is there only where it is not kept apart under its digest. */
export type Stored<V extends Value> = Omit<V, "text"> & { readonly text?: string | null | undefined }

export interface StoredMemo extends Omit<Memo, "entries" | "turns"> {
  readonly entries: ReadonlyArray<Stored<Entry>>
  readonly turns?: ReadonlyArray<{ readonly id: string; readonly entries: ReadonlyArray<Stored<Entry>> }> | undefined
}

export interface StoredShared {
  readonly epoch: string
  readonly entry: Stored<Entry>
}

export type StoredItem =
  (Omit<BaselineItem, "values"> & { readonly values: ReadonlyArray<Stored<Value>> }) | CheckpointItem | ReplyItem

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

const note = Struct({
  at: number,
  role: Literals(["system", "user"]),
  text,
  values: list(Struct({ ...value.fields, text: Schema.NullOr(text) })),
})

const ttl = Literals(["5m", "1h"])

const item = Schema.Union([
  Struct({ type: Literal("baseline"), id: text, values: list(value) }),
  Struct({
    type: Literal("checkpoint"),
    id: text,
    history: text,
    baseline: text,
    parent: optional(text),
    notes: optional(list(note)),
    frame: text,
    noted: text,
    thinkingFrom: optional(number),
    cache: Struct({
      at: number,
      model: text,
      prefix: text,
      ttl,
      spell: optional(Struct({ since: number, kind: text })),
      shared: optional(list(ttl)),
    }),
  }),
  Struct({ type: Literal("reply"), id: text, checkpoint: text, reply: text, compaction: optional(text) }),
])

export type Guard<T> = (input: unknown) => input is T

// The annotations make the compiler check each schema against the type that the engine relies on.
export const isMemo: Guard<StoredMemo> = Schema.is(memo)
export const isShared: Guard<StoredShared> = Schema.is(Struct({ epoch: text, entry }))
export const isItem: Guard<StoredItem> = Schema.is(item)
