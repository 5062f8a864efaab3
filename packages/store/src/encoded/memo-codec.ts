import { isObject } from "effect/Predicate"
import { renameKeys } from "effect/Struct"
import type { Entry, Memo } from "../stored.ts"
import { format } from "./backend.ts"
import { longestPlain, pack, unpack } from "./codec.ts"
import { entryKeys, isMemo, memoKeys, type StoredMemo } from "./schema.ts"

// A memo's entries are mostly alike, since they were computed in one turn for sections with much the same settings.
// So each is stored as its difference from the one before. That is smaller than deflating them, and far quicker.

type Fields = Readonly<Record<string, unknown>>

/** A section's name and its text's digest, then the fields of the entry and of its settings that have changed. */
type Row = readonly [name: string, digest: string, entry?: Fields, settings?: Fields]

/** The fields of `next` that `before` does not have, with null for those that are gone. Undefined if there are none. */
function difference(before: Fields, next: Fields): Fields | undefined {
  let changes: Record<string, unknown> | undefined
  for (const field in next) {
    if (field === "name" || field === "digest" || field === "text" || field === "section") continue
    if (next[field] === before[field]) continue
    changes ??= {}
    changes[field] = next[field] ?? null
  }
  for (const field in before) {
    if (field in next) continue
    changes ??= {}
    changes[field] = null
  }
  return changes
}

function withChanges(before: Fields, changes: Fields | undefined): Fields {
  if (!changes) return before
  return Object.fromEntries(Object.entries({ ...before, ...changes }).filter(([, value]) => value !== null))
}

function toRows(entries: readonly Entry[]): Row[] {
  return entries.map((entry, at): Row => {
    const before = entries[at - 1]
    const changes = difference(before ?? {}, entry)
    const settings = difference(before?.section ?? {}, entry.section)
    if (!changes && !settings) return [entry.section.name, entry.digest]
    return [entry.section.name, entry.digest, changes ? renameKeys(changes, entryKeys.toStored) : {}, settings ?? {}]
  })
}

/** Anything but a row is left as it is: format 1 stored whole entries, and damage is for the guard to find. */
function fromRows(rows: unknown): unknown {
  if (!Array.isArray(rows)) return rows
  let [entry, settings]: [Fields, Fields] = [{}, {}]
  return rows.map((row: Row) => {
    if (!Array.isArray(row)) return row
    entry = withChanges(entry, row[2])
    settings = withChanges(settings, row[3])
    return { section: { name: row[0], ...settings }, digest: row[1], ...entry }
  })
}

export function packMemo(memo: Memo): string {
  const turnSnapshots = memo.turnSnapshots?.map((turn) => ({ ...turn, entries: toRows(turn.entries) }))
  const stored = { ...memo, format, entries: toRows(memo.entries), turnSnapshots }
  return pack(renameKeys(stored, memoKeys.toStored), longestPlain.digests)
}

/** The memo without its texts, or undefined if it is damaged. */
export function unpackMemo(packed: string): StoredMemo | undefined {
  const found = unpack(packed, isObject)
  if (!found) return undefined
  const expand = (holder: Fields | undefined): Fields => ({ ...holder, entries: fromRows(holder?.entries) })
  const memo = { ...expand(found), ...(Array.isArray(found.turns) && { turns: found.turns.map(expand) }) }
  return isMemo(memo) ? memo : undefined
}
