import { crc32 } from "node:zlib"
import { digest } from "@warmline/layout/digest"
import { forgesNote } from "@warmline/layout/tags"
import type { Ttl } from "@warmline/models/cost"
import { LRUCache } from "lru-cache"
import { canonical, keyOrder, snapshot, unchanged } from "./snapshot.ts"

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
  /** It holds text that must not be sent as it is: a lone surrogate, or a tag that could pass for a note. */
  readonly unsafe: boolean
  /** Running totals, this item included. */
  readonly chars: number
  readonly positions: number
  readonly images: boolean
  readonly markers: View["markers"]
}

interface Held extends Seen {
  readonly copy: unknown
  readonly exact: number
}

/** Reads one item that follows `before`. */
export function see<Item>(shape: Shape<Item>, item: Item, before: Pick<Seen, "history"> | undefined): Seen {
  return hold(shape, item, before as Held | undefined)
}

function hold<Item>(shape: Shape<Item>, item: Item, before: Held | undefined): Held {
  const copy = snapshot(item)
  const view = shape(item)
  const text = canonical(view.content)
  const chain = view.compaction === undefined ? before : undefined
  const history = digest(`${chain?.history ?? ""}${view.role}${text}`)
  const thinking = view.thinking ? digest(view.thinking.split("\n", 1)[0] as string) : undefined
  const unseen = keyOrder(view.ordered) + (view.thinking ?? "")
  const exact = unseen ? crc32(unseen, chain?.exact) : (chain?.exact ?? 0)
  return {
    role: view.role,
    history,
    prefix: exact === 0 ? history : `${history}.${exact.toString(36)}`,
    thinking,
    compaction: view.compaction === undefined ? undefined : digest(view.compaction),
    unsafe: !text.isWellFormed() || (view.role === "user" && forgesNote(text)),
    chars: (before?.chars ?? 0) + text.length,
    positions: (before?.positions ?? 0) + view.positions,
    images: before?.images === true || view.images === true,
    markers: view.markers,
    copy,
    exact,
  }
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
      aligned = held === old || (held.prefix === old?.prefix && held.positions === old.positions)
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
