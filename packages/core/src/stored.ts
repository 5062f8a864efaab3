import type { Reset } from "@warmline/audit/outline"
import type { Layer, Placement, Source, Tier } from "@warmline/layout/part"
import type { Ttl } from "@warmline/models/cost"

// Everything here is plain JSON, is never modified once made, and must stay readable by later releases.

/** How a section was declared by the worker that computed it. It lets a worker with other code carry the value. */
export interface Declared {
  readonly name: string
  readonly tier: Tier
  readonly layer: Layer
  readonly order: number
  readonly version: number
  /** When the worker registered or withdrew it, in epoch milliseconds. */
  readonly revision?: number | undefined
  /** The worker had withdrawn this name while it ran. This is the highest `version` that it withdrew. */
  readonly replaces?: number | undefined
  /** It stands for a withdrawal, and its text is null. */
  readonly withdrawn?: true | undefined
  /** The digest of a section's `text`. Undefined for one with `compute`. */
  readonly textDigest?: string | undefined
  readonly uses?: readonly string[] | undefined
  readonly refreshOn?: readonly string[] | undefined
  readonly maxAge?: number | undefined
  /** The `cacheBreak` reason. */
  readonly reason?: string | undefined
  readonly source?: Source | undefined
  readonly placement?: Placement | undefined
  /** As the section gave it: an explicit `"append"` is not the same as none. */
  readonly onChange?: "append" | "rewrite" | undefined
}

/** A section's text. Unless `section.tier` is `"session"` it is shared text, to be stored once by its digest. */
export interface Value {
  readonly section: Declared
  readonly text: string | null
  /** The digest of `text`, or empty for null. */
  readonly digest: string
}

/** A memoized value. */
export interface Entry extends Value {
  /** A digest of the `uses` values it was computed from, or empty if there are none. */
  readonly key: string
  /** When it was computed, on the registry's clock, and why. */
  readonly at: number
  readonly why: string
  /** The same moment on the store's clock, if it has one. */
  readonly storeAt?: number | undefined
  /** The latest reset to reach it and the invalidations' `seq`, when the compute began. A later one retires it. */
  readonly tick: number
  readonly seq: number
}

/** What is true now in one session. */
export interface Memo {
  /** The invalidations' `epoch` that the entries' `seq` belongs to. */
  readonly epoch: string
  /** Shared by a session and its forks. */
  readonly family: string
  /** Counts the session's resets. */
  readonly tick: number
  /** The tick of the latest reset of each kind: `all`, `event:<name>` or `section:<name>`. */
  readonly resets: Readonly<Record<string, number>>
  readonly reset?: Reset | undefined
  /** Counts the calls of `clear()`, and not those of `compact()`. */
  readonly clears?: number | undefined
  /** A fork has claimed this id, and has not finished its copy. */
  readonly forking?: true | undefined
  readonly entries: readonly Entry[]
  /** For the latest few turn ids, the entries that would otherwise change within the turn. */
  readonly turns?: ReadonlyArray<{ readonly id: string; readonly entries: readonly Entry[] }> | undefined
}

/** Every entry of a memo, those pinned for a turn id included. */
export function entriesOf<E>(memo: {
  readonly entries: readonly E[]
  readonly turns?: ReadonlyArray<{ readonly entries: readonly E[] }> | undefined
}): readonly E[] {
  return memo.turns ? [...memo.entries, ...memo.turns.flatMap((turn) => turn.entries)] : memo.entries
}

/** A value that new sessions may adopt. */
export interface SharedEntry {
  readonly epoch: string
  readonly entry: Entry
}

/** The values that a conversation's system prompt was laid out from. */
export interface BaselineItem {
  readonly type: "baseline"
  readonly id: string
  readonly values: readonly Value[]
}

/** Text that warmline added to a history. */
export interface Note {
  /** It follows this many messages, counted from the last compaction block. */
  readonly at: number
  readonly role: "system" | "user"
  readonly text: string
  readonly values: readonly Value[]
}

/** What one request told the model, as a step from the checkpoint that it continued. */
export interface CheckpointItem {
  readonly type: "checkpoint"
  readonly id: string
  /** The digest of the history that was sent. */
  readonly history: string
  readonly baseline: string
  /** The checkpoint whose notes come before these. */
  readonly parent?: string | undefined
  readonly notes?: readonly Note[] | undefined
  /** Digests of what a reply's thinking is bound to besides the history: the system and tools, and the notes. */
  readonly frame: string
  readonly noted: string
  /** Thinking was left out before this message, counted like `Note.at`. */
  readonly thinkingFrom?: number | undefined
  readonly cache: CacheState
}

/** What a request left in the provider's cache, for planning the next one's markers. */
export interface CacheState {
  readonly at: number
  readonly model: string
  /** The `Seen.prefix` of its last message. */
  readonly prefix: string
  readonly ttl: Ttl
  /** The conversation has not paused since it was last written whole: when that was, and of what kind it then was. */
  readonly spell?: { readonly since: number; readonly kind: string } | undefined
  /** The lifetimes asked for the global and the group block. */
  readonly shared?: readonly Ttl[] | undefined
}

/** The reply that a checkpoint's request got. */
export interface ReplyItem {
  readonly type: "reply"
  readonly id: string
  readonly checkpoint: string
  readonly reply: string
  /** The digest of the reply's compaction block. */
  readonly compaction?: string | undefined
}

/** One fact in a session's ledger. Items with equal ids are interchangeable, so a repeat is harmless. */
export type LogItem = BaselineItem | CheckpointItem | ReplyItem
