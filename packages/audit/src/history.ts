import { crc32 } from "node:zlib"
import { digest } from "@warmline/layout/digest"
import { noteSuffixesIn } from "@warmline/layout/tags"
import type { Ttl } from "@warmline/models/cost"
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
export interface View {
  readonly role: Role
  /** What it says, without markers or thinking, and with a string read as one text block. */
  readonly content: unknown
  /** The parts of `content` whose key order reaches the model, such as tool inputs. */
  readonly ordered?: unknown
  /** The signatures of its thinking blocks, each on a line. */
  readonly thinking?: string | undefined
  /** The summary in its server-side compaction block. */
  readonly compaction?: string | undefined
  /** How many lookback positions it takes. */
  readonly positions: number
  readonly markers?: readonly OwnMarker[] | undefined
  readonly images?: boolean | undefined
}

/** How one wire format spells an item. */
export type Shape<Item> = (item: Item) => View

/** An item in its place in a list. */
export interface Seen {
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
  readonly markers: View["markers"]
}

/** Hashing many short items together takes a third of the time. Digests depend on this number. */
const runChars = 2048

/** Few of a long list's digests are ever asked for, so each is made on demand, from the last that ended a run. */
class Held implements Seen {
  readonly role: Role
  readonly thinking: string | undefined
  readonly compaction: string | undefined
  readonly illFormed: boolean
  readonly noteSuffixes: readonly string[] | undefined
  readonly chars: number
  readonly positions: number
  readonly images: boolean
  readonly markers: View["markers"]
  readonly copy: unknown
  /** A checksum of what `history` ignores. */
  readonly #exact: number
  /** The digest that ended the last run, and the text since. It shares the items' own strings. */
  #run: string
  #history: string | undefined

  constructor(view: View, copy: unknown, before: Held | undefined) {
    const text = canonical(view.content)
    const chain = view.compaction === undefined ? before : undefined
    const unseen = keyOrder(view.ordered) + (view.thinking ?? "")
    const exact = chain ? chain.#exact : 0
    this.role = view.role
    this.thinking = view.thinking ? digest(view.thinking.split("\n", 1)[0] as string) : undefined
    this.compaction = view.compaction === undefined ? undefined : digest(view.compaction)
    this.illFormed = !text.isWellFormed()
    const suffixes = noteSuffixesIn(allText(view.content))
    this.noteSuffixes = suffixes.length > 0 ? suffixes : undefined
    this.chars = (before?.chars ?? 0) + text.length
    this.positions = (before?.positions ?? 0) + view.positions
    this.images = before?.images === true || view.images === true
    this.markers = view.markers
    this.copy = copy
    this.#exact = unseen ? crc32(unseen, exact) : exact
    this.#run = (chain ? chain.#run : "") + (view.role + text)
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

/** Reads one item that follows `before`, which came from here or from a `HistoryReader`. */
export function see<Item>(shape: Shape<Item>, item: Item, before: Seen | undefined): Seen {
  return hold(shape, item, before as Held | undefined)
}

function hold<Item>(shape: Shape<Item>, item: Item, before: Held | undefined): Held {
  const copy = snapshot(item)
  return new Held(shape(item), copy, before)
}

/** Room for a conversation and the side calls made beside it. */
const listsPerScope = 4

/**
 * Digests lists that mostly grow at the end. It keeps copies of recent lists and compares before it hashes,
 * so a long history costs little and a message edited in place is still noticed.
 */
export class HistoryReader {
  readonly #recent = new LRUCache<string, Held[][]>({
    maxSize: 64_000_000,
    sizeCalculation: (lists) => lists.reduce((sum, list) => sum + (list.at(-1)?.chars ?? 0) + list.length * 500, 500),
  })

  /** `scope` says where to look for an earlier form of the list. Use one scope with one shape only. */
  read<Item>(scope: string, shape: Shape<Item>, items: readonly Item[]): readonly Seen[] {
    if (items.length === 0) return []
    const lists = this.#recent.get(scope) ?? []
    const known = lists.find((list) => unchanged(list[0]?.copy, items[0])) ?? lists[0] ?? []
    const list: Held[] = []
    let aligned = true
    for (let index = 0; index < items.length; index++) {
      const item = items[index] as Item
      const old: Held | undefined = aligned ? known[index] : undefined
      const held: Held = old && unchanged(old.copy, item) ? old : hold(shape, item, list[index - 1])
      // A moved marker changes a message but not its digests, so the rest of the list still holds.
      aligned = held === old || (old?.positions === held.positions && old.prefix === held.prefix)
      list.push(held)
    }
    const others = lists.filter((other) => other[0]?.history !== list[0]?.history)
    this.#recent.set(scope, [list, ...others].slice(0, listsPerScope))
    return list
  }

  /** The scopes that copies are held for. */
  keys(): Iterable<string> {
    return this.#recent.keys()
  }

  forget(scope: string): void {
    this.#recent.delete(scope)
  }
}
