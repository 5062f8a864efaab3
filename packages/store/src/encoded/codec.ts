import { crc32, deflateRawSync, inflateRawSync } from "node:zlib"
import { digest } from "@warmline/layout"
import { type Declared, textWeight, type Value } from "@warmline/ledger"
import { renameKeys } from "effect/Struct"
import { LRUCache } from "lru-cache"
import type { Entry, Memo } from "../stored.ts"
import { migrateMemo } from "./format-1.ts"
import { entryKeys, memoKeys, type StoredEntry, type StoredMemo, type StoredValue } from "./schema.ts"

/**
 * The longest JSON that is not deflated. Deflating takes about as long as all the rest of a turn, and gains little on a
 * short list of digests. So the limit is higher for those than for what a session gathers with every call.
 */
export const longestPlain = { usual: 1024, digests: 4096 }
const quickly = { level: 1, memLevel: 5, chunkSize: 2048 }
const bounded = { maxOutputLength: 256 * 2 ** 20 }

function checksum(body: string): string {
  return crc32(body).toString(16).padStart(8, "0")
}

/**
 * A checksum and then JSON, deflated and in base64 once it is long. Without the checksum, damage that left valid JSON
 * would rename or misplace a section unnoticed.
 */
export function pack(value: object, limit: number = longestPlain.usual): string {
  const json = JSON.stringify(value)
  const body = json.length <= limit ? json : deflateRawSync(json, quickly).toString("base64")
  return checksum(body) + body
}

/** The packed value, or undefined if it is damaged or has another shape. */
export function unpack<T>(packed: string, guard: (value: unknown) => value is T): T | undefined {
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

export function isPrivate(value: StoredValue): boolean {
  return value.section.tier === "session"
}

/** Whether the value has a text that is stored once for all sessions. */
export function hasSharedText(value: StoredValue): boolean {
  return value.digest !== "" && !isPrivate(value)
}

export function toStoredEntry({ text: _, ...entry }: Entry): StoredEntry {
  return renameKeys(entry, entryKeys.toStored)
}

/** Finds the text of a stored value. */
export type TextOf = (value: StoredValue) => string | undefined

/** Puts texts back into stored values. Equal declarations and shared entries come out as one object, to save heap. */
export class Restorer {
  /** By their JSON. */
  readonly #objects: LRUCache<string, Declared | Entry>

  constructor(maxBytes: number) {
    this.#objects = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: (object, json) => 300 + 2 * textWeight(json) + ("text" in object ? textWeight(object.text) : 0),
    })
  }

  /** Undefined if the text is missing or does not match its digest. */
  value<V extends StoredValue>(stored: V, textOf: TextOf): (V & Value) | undefined {
    const inline = stored.text && digest(stored.text) === stored.digest ? stored.text : undefined
    const text = stored.digest === "" ? null : (inline ?? textOf(stored))
    if (text === undefined) return undefined
    return { ...stored, section: this.#intern(stored.section, () => stored.section), text }
  }

  entry(stored: StoredEntry, textOf: TextOf): Entry | undefined {
    const restore = (): Entry | undefined => this.value(renameKeys(stored, entryKeys.fromStored), textOf)
    // What one session computed after a reset has no equal in any other.
    return isPrivate(stored) || stored.tick !== 0 ? restore() : this.#intern(stored, restore)
  }

  /** An entry whose text is gone is left out, so that it is computed again. */
  memo(stored: StoredMemo, textOf: TextOf): Memo {
    const restore = (entries: readonly StoredEntry[]): Entry[] =>
      entries.flatMap((entry) => this.entry(entry, textOf) ?? [])
    const { turnSnapshots, format, ...rest } = renameKeys(stored, memoKeys.fromStored)
    const restored = { ...rest, entries: restore(stored.entries) }
    const memo = format === undefined ? migrateMemo(restored) : restored
    if (!turnSnapshots) return memo
    return { ...memo, turnSnapshots: turnSnapshots.map((turn) => ({ ...turn, entries: restore(turn.entries) })) }
  }

  #intern<Made extends Declared | Entry | undefined>(stored: object, make: () => Made): Made {
    const json = JSON.stringify(stored)
    const made = (this.#objects.get(json) as Made) ?? make()
    if (made) this.#objects.set(json, made)
    return made
  }
}
