import { crc32 } from "node:zlib"
import { digest, noteSuffixesIn } from "@warmline/layout"
import type { Ttl } from "@warmline/models"
import { LRUCache } from "lru-cache"
import { allText, canonical, keyOrder, snapshot, unchanged } from "./snapshot.ts"

/** Tool results count as `user`, and tool calls as `assistant`. */
export type Role = "user" | "assistant" | "system" | "tool-definition"

/** A marker that the app placed. */
export interface OwnMarker {
  readonly block: number
  /** How many of the item's positions end there. */
  readonly position: number
  readonly ttl: Ttl
  /** It is on a block that cannot carry one. */
  readonly refused?: boolean | undefined
}

/** A message or a tool definition, with its wire format's spelling taken away. */
export interface NeutralItem {
  readonly role: Role
  /** What it says, without markers or thinking, and with a string read as one text block. */
  readonly content: unknown
  /** The parts of `content` whose key order reaches the model, such as tool inputs. */
  readonly ordered?: unknown
  /** The signatures of its thinking blocks, each on a line. */
  readonly thinking?: string | undefined
  /** Unsigned reasoning, which a server may cache but which does not tell one reply from another. */
  readonly reasoning?: string | undefined
  /** The summary in its server-side compaction block. */
  readonly compaction?: string | undefined
  /** How many lookback positions it takes. */
  readonly positions: number
  readonly markers?: readonly OwnMarker[] | undefined
  readonly images?: boolean | undefined
  /** It answers a tool call, so it does not begin a new turn. */
  readonly isToolResult?: boolean | undefined
}

/** How one wire format spells an item. */
export type ToNeutral<Item> = (item: Item) => NeutralItem

/** An item in its place in a list. */
export interface DigestedItem {
  readonly role: Role
  /**
   * A digest of the list up to here that survives a database: it ignores key order, markers and thinking.
   * It starts afresh at a compaction block, since the provider does too.
   */
  readonly history: string
  /** The same as the provider's cache sees it, where key order and thinking count. */
  readonly prefix: string
  /** A digest of its first thinking signature, which tells one reply from another. */
  readonly thinking: string | undefined
  /** A digest of the compaction block, if there is one. */
  readonly compaction: string | undefined
  /** It holds a lone surrogate, which providers refuse. */
  readonly illFormed: boolean
  /** The suffixes of the note tags that it names, if any. A conversation's real notes must use another. */
  readonly noteSuffixes: readonly string[] | undefined
  /** Running totals, this item included. */
  readonly chars: number
  readonly positions: number
  readonly images: boolean
  readonly isToolResult: boolean
  readonly markers: NeutralItem["markers"]
}

/** Hashing many short items together takes a third of the time. Digests depend on this number. */
const runChars = 2048

/** Few of a long list's digests are ever asked for, so each is made on demand, from the last that ended a run. */
class CachedItem implements DigestedItem {
  readonly role: Role
  readonly thinking: string | undefined
  readonly compaction: string | undefined
  readonly illFormed: boolean
  readonly noteSuffixes: readonly string[] | undefined
  readonly chars: number
  readonly positions: number
  readonly images: boolean
  readonly isToolResult: boolean
  readonly markers: NeutralItem["markers"]
  readonly copy: unknown
  /** A checksum of what `history` ignores. */
  readonly #exact: number
  /** The digest that ended the last run, and the text since. It shares the items' own strings. */
  #run: string
  #history: string | undefined

  constructor(neutral: NeutralItem, copy: unknown, before: CachedItem | undefined) {
    const text = canonical(neutral.content)
    const chain = neutral.compaction === undefined ? before : undefined
    const unseen = keyOrder(neutral.ordered) + (neutral.thinking ?? "") + (neutral.reasoning ?? "")
    const exact = chain ? chain.#exact : 0
    this.role = neutral.role
    this.thinking = neutral.thinking ? digest(neutral.thinking.split("\n", 1)[0] as string) : undefined
    this.compaction = neutral.compaction === undefined ? undefined : digest(neutral.compaction)
    this.illFormed = !text.isWellFormed()
    const suffixes = noteSuffixesIn(allText(neutral.content))
    this.noteSuffixes = suffixes.length > 0 ? suffixes : undefined
    this.chars = (before?.chars ?? 0) + text.length
    this.positions = (before?.positions ?? 0) + neutral.positions
    this.images = before?.images === true || neutral.images === true
    this.isToolResult = neutral.isToolResult === true
    this.markers = neutral.markers
    this.copy = copy
    this.#exact = unseen ? crc32(unseen, exact) : exact
    this.#run = (chain ? chain.#run : "") + (neutral.role + text)
    if (this.#run.length >= runChars) this.#run = this.history
  }

  get history(): string {
    // Hashing flattens the string that it is given. Were that the run itself, each item would keep a copy of it.
    this.#history ??= digest(`${this.#run}.`)
    return this.#history
  }

  get prefix(): string {
    return this.#exact === 0 ? this.history : `${this.history}.${this.#exact.toString(36)}`
  }
}

/** Reads one item that follows `before`, which came from here or from a `HistoryDigester`. */
export function digestItem<Item>(
  toNeutral: ToNeutral<Item>,
  item: Item,
  before: DigestedItem | undefined,
): DigestedItem {
  return digestAndCopy(toNeutral, item, before as CachedItem | undefined)
}

function digestAndCopy<Item>(toNeutral: ToNeutral<Item>, item: Item, before: CachedItem | undefined): CachedItem {
  const copy = snapshot(item)
  return new CachedItem(toNeutral(item), copy, before)
}

/** Room for a conversation and the side calls made beside it. */
const listsPerScope = 4

/**
 * Digests lists that mostly grow at the end. It keeps copies of recent lists and compares before it hashes,
 * so a long history costs little and a message edited in place is still noticed.
 */
export class HistoryDigester {
  /** By scope, and within it by kind. */
  readonly #recent: LRUCache<string, ReadonlyMap<string, CachedItem[][]>>

  constructor(maxBytes: number) {
    const weigh = (sum: number, list: CachedItem[]): number => sum + (list.at(-1)?.chars ?? 0) + list.length * 500
    this.#recent = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: (kinds) => [...kinds.values()].flat().reduce(weigh, 1_000),
    })
  }

  /** `scope` and `kind` say where to look for an earlier form of the list. Use one kind with one `toNeutral` only. */
  read<Item>(scope: string, kind: string, toNeutral: ToNeutral<Item>, items: readonly Item[]): readonly DigestedItem[] {
    if (items.length === 0) return []
    const kinds = this.#recent.get(scope)
    const lists = kinds?.get(kind) ?? []
    const known = lists.find((list) => unchanged(list[0]?.copy, items[0])) ?? lists[0] ?? []
    const list: CachedItem[] = []
    let aligned = true
    for (let index = 0; index < items.length; index++) {
      const item = items[index] as Item
      const old: CachedItem | undefined = aligned ? known[index] : undefined
      const cached: CachedItem =
        old && unchanged(old.copy, item) ? old : digestAndCopy(toNeutral, item, list[index - 1])
      // A moved marker changes a message but not its digests, so the rest of the list still holds.
      aligned = cached === old || (old?.positions === cached.positions && old.prefix === cached.prefix)
      list.push(cached)
    }
    const others = lists.filter((other) => other[0]?.history !== list[0]?.history)
    this.#recent.set(scope, new Map(kinds).set(kind, [list, ...others].slice(0, listsPerScope)))
    return list
  }

  /** The scopes that copies are held for. */
  scopes(): Iterable<string> {
    return this.#recent.keys()
  }

  forget(scope: string): void {
    this.#recent.delete(scope)
  }
}
