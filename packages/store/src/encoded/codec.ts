import { crc32, deflateRawSync, inflateRawSync } from "node:zlib"
import { digest } from "@warmline/layout"
import type { Declared, Value } from "@warmline/ledger"
import { LRUCache } from "lru-cache"
import type { Entry, Memo } from "../stored.ts"
import { format } from "./backend.ts"
import { migrateMemo } from "./format-1.ts"
import type { Guard, Stored, StoredMemo } from "./schema.ts"

const longestPlain = 1024
const quickly = { level: 1, memLevel: 5, chunkSize: 2048 }
const bounded = { maxOutputLength: 256 * 2 ** 20 }

function checksum(body: string): string {
  return crc32(body).toString(16).padStart(8, "0")
}

/**
 * A checksum and then JSON, deflated and in base64 once it is long: a memo repeats itself enough to shrink to a
 * quarter. Without the checksum, damage that left valid JSON would rename or misplace a section unnoticed.
 */
export function pack(value: object): string {
  const json = JSON.stringify(value)
  const body = json.length <= longestPlain ? json : deflateRawSync(json, quickly).toString("base64")
  return checksum(body) + body
}

/** The packed value, or undefined if it is damaged or has another shape. */
export function unpack<T>(packed: string, guard: Guard<T>): T | undefined {
  const body = packed.slice(8)
  if (!packed.startsWith(checksum(body))) return undefined
  try {
    const json = body.startsWith("{") ? body : inflateRawSync(Buffer.from(body, "base64"), bounded).toString()
    const value: unknown = JSON.parse(json)
    return guard(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function isPrivate(value: Stored<Value>): boolean {
  return value.section.tier === "session"
}

/** Whether the value has a text that is stored once for all sessions. */
export function hasSharedText(value: Stored<Value>): boolean {
  return value.digest !== "" && !isPrivate(value)
}

export function withoutText<V extends Value>({ text: _, ...rest }: V): Stored<V> {
  return rest
}

export function packMemo(memo: Memo): string {
  const turns = memo.turns?.map((turn) => ({ ...turn, entries: turn.entries.map(withoutText) }))
  return pack({ ...memo, format, entries: memo.entries.map(withoutText), turns } satisfies StoredMemo)
}

/** Finds the text of a stored value. */
export type TextOf = (value: Stored<Value>) => string | undefined

/** Puts texts back into stored values. Equal declarations and shared entries come out as one object. */
export class Restorer {
  readonly #sections = new LRUCache<string, Declared>({ maxSize: 2 ** 21, sizeCalculation: (_, key) => key.length })
  readonly #entries = new LRUCache<string, Entry>({
    max: 4096,
    maxSize: 2 ** 24,
    sizeCalculation: (entry, key) => key.length + (entry.text?.length ?? 0),
  })

  /** Undefined if the text is missing or does not match its digest. */
  value<V extends Value>(stored: Stored<V>, textOf: TextOf): V | undefined {
    const inline = stored.text && digest(stored.text) === stored.digest ? stored.text : undefined
    const text = stored.digest === "" ? null : (inline ?? textOf(stored))
    if (text === undefined) return undefined
    return { ...stored, section: intern(this.#sections, stored.section, () => stored.section), text } as V
  }

  entry(stored: Stored<Entry>, textOf: TextOf): Entry | undefined {
    // An entry with a tick was computed by one session after a reset, so no other has its equal.
    if (isPrivate(stored) || stored.tick !== 0) return this.value<Entry>(stored, textOf)
    return intern(this.#entries, stored, () => this.value<Entry>(stored, textOf))
  }

  /** An entry whose text is gone is left out, so that it is computed again. */
  memo(stored: StoredMemo, textOf: TextOf): Memo {
    const restore = (entries: ReadonlyArray<Stored<Entry>>): Entry[] =>
      entries.flatMap((entry) => this.entry(entry, textOf) ?? [])
    const { turns, format, ...rest } = stored
    const restored = { ...rest, entries: restore(stored.entries) }
    const memo = format === undefined ? migrateMemo(restored) : restored
    return turns ? { ...memo, turns: turns.map((turn) => ({ ...turn, entries: restore(turn.entries) })) } : memo
  }
}

function intern<T extends object, Made extends T | undefined>(
  cache: LRUCache<string, T>,
  stored: object,
  make: () => Made,
): T | Made {
  const key = JSON.stringify(stored)
  const found = cache.get(key)
  if (found) return found
  const made = make()
  if (made) cache.set(key, made)
  return made
}
