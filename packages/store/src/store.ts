import type { AuditRecord } from "@warmline/audit"
import type { Counts, LogItem } from "@warmline/ledger"
import type { Memo, SharedEntry } from "./stored.ts"

export type Awaitable<T> = T | PromiseLike<T>

/** One registry's share of a store. Two registries with different names never meet. */
export interface Namespace {
  readonly name: string
  /** How long an idle session is kept, in milliseconds. Nothing else is kept longer without being used. */
  readonly sessionTtl: number
  /** The registry's clock, for a store that has none of its own. */
  readonly now: () => number
  /** How long the registry waits for one call, in milliseconds. Default `defaultTimeout`. */
  readonly timeout?: number | undefined
  /** How much of this process's heap the store may use to cache what it has read for this registry. */
  readonly cacheBytes?: number | undefined
}

export interface SessionState {
  /** Random. It tells this session from one that had the same key before, and was removed or expired. */
  readonly incarnationId: string
  /** Changes with every commit, and is never used again, even after the store loses data. */
  readonly etag: string
  /** Undefined in a new session, and in one whose memo was found corrupt. */
  readonly memo: Memo | undefined
}

/** An invalidation of one section: for the `uses` values that `scope` stands for or, if it is empty, for all. */
export interface Invalidation {
  readonly section: string
  readonly scope: string
  /** Its sequence number among the registry's invalidations. */
  readonly seq: number
}

export interface Invalidations {
  /** Random. It changes when earlier invalidations may have been lost, which retires every memoized value. */
  readonly epoch: string
  /** The latest `seq`. It only grows, and no number is used twice in an epoch. */
  readonly seq: number
  /** All that are newer than the caller's `seq`; every one if the caller's epoch is another. */
  readonly added: readonly Invalidation[]
}

/** What the caller has already, so that a store need not send it again. */
export interface KnownState {
  /** The very object that this store last returned for this session. */
  readonly state: SessionState | undefined
  /** The `epoch` and `seq` of the invalidations that the caller has. */
  readonly epoch: string
  readonly seq: number
  /** Asks for the log too: the `cursor` of an earlier read of the same incarnation, or empty for all of it. */
  readonly cursor?: string | undefined
}

export interface OpenResult {
  /** `known.state` itself, if that is still current. */
  readonly state: SessionState
  readonly invalidations: Invalidations
  /**
   * The items after the cursor, in order. If the cursor is empty or does not fit the log that is there now, they are
   * all of the items, and `whole` is true.
   */
  readonly log?: { readonly items: readonly LogItem[]; readonly cursor: string; readonly whole: boolean } | undefined
  /** Says what was unreadable, and left out. */
  readonly corrupt?: string | undefined
  /** This read began the invalidations' epoch, so nothing has been shared in it yet. A store need not say so. */
  readonly beganEpoch?: boolean | undefined
}

/** A session's state, and the `cursor` at the end of its log. */
export interface SessionPosition {
  readonly state: SessionState
  readonly cursor: string
}

/** Items to add to a session's log, and the memo to put in place of its own if that has changed. */
export interface SessionChange {
  readonly memo: Memo | undefined
  readonly items: readonly LogItem[]
}

/** A session as `peek` found it. */
export interface PeekResult {
  readonly incarnationId: string
  readonly memo: Memo | undefined
  /** The whole log, if it was asked for. */
  readonly items?: readonly LogItem[] | undefined
}

export interface Announcements {
  /** Each announced id, with the `namespace.now()` of the call that announced it last. */
  readonly times: Readonly<Record<string, number>>
  /** The store's own clock, in milliseconds, if it has one. */
  readonly clock?: number | undefined
}

/** A registry's cache of sessions, as a store in the same process sees it. */
export interface ChargedCache {
  drop(session: string, incarnationId: string): void
}

/** Lets a store in this process keep registries' caches within its own bound. */
export interface MemoryBudget {
  /** Counts `bytes` towards a session, in place of this cache's last figure. The cache is told when the session goes. */
  charge(namespace: Namespace, session: string, incarnationId: string, cache: ChargedCache, bytes: number): void
}

export interface RecordBatch {
  readonly session: string
  readonly incarnationId: string
  readonly records: readonly AuditRecord[]
}

/**
 * Where sessions live. Sessions are named by their key (see `sessionKey`), and the key of an id starts with the key
 * of each of its prefixes. Each method is atomic for each session. One that cannot do its work throws or rejects.
 */
export interface Store {
  /** Only for a store that keeps its sessions on this process's heap. */
  readonly budget?: MemoryBudget
  /** Reads a session and renews its lifetime. One that does not exist is created, empty. */
  open(namespace: Namespace, session: string, known: KnownState): Awaitable<OpenResult>
  /** Reads a session without creating or renewing it. Undefined if there is none. */
  peek(namespace: Namespace, session: string, options?: { readonly log?: boolean }): Awaitable<PeekResult | undefined>
  /** Replaces the memo if `base` is still current, and returns the new state. Otherwise it changes nothing. */
  commit(namespace: Namespace, session: string, base: SessionState, memo: Memo): Awaitable<SessionState | undefined>
  /** Adds to the log if the session still has this `incarnationId`, and says whether it did. */
  append(namespace: Namespace, session: string, incarnationId: string, items: readonly LogItem[]): Awaitable<boolean>
  /**
   * `commit` and `append` in one step, which saves a store across a network round trips. It makes the whole change if
   * the memo and the end of the log are still as `base` has them. Otherwise it changes nothing, and gives undefined.
   */
  save?(
    namespace: Namespace,
    session: string,
    base: SessionPosition,
    change: SessionChange,
  ): Awaitable<SessionPosition | undefined>
  /**
   * Puts `items` in place of the log's items up to `cursor`, keeps those appended since, and outdates every cursor.
   * It does nothing, and says so, if the session has another `incarnationId` or the log was replaced since `cursor` was given.
   */
  replaceLog(
    namespace: Namespace,
    session: string,
    incarnationId: string,
    cursor: string,
    items: readonly LogItem[],
  ): Awaitable<boolean>
  /** The shared entries under these keys, in order. */
  shared(namespace: Namespace, keys: readonly string[]): Awaitable<ReadonlyArray<SharedEntry | undefined>>
  /**
   * Stores `offer` for `ttl` milliseconds if the key is free or holds what `replaces` does, going by `sharedId`.
   * Returns what the key holds afterwards.
   */
  share(
    namespace: Namespace,
    key: string,
    offer: SharedEntry,
    ttl: number,
    replaces?: SharedEntry,
  ): Awaitable<SharedEntry>
  /**
   * Adds an invalidation with the next `seq`. Past `maxInvalidations` a store widens the oldest to their whole
   * sections, which can only cause more recomputing, never less.
   */
  invalidate(namespace: Namespace, section: string, scope: string): Awaitable<void>
  /**
   * Notes that a worker has the declarations with these ids at `namespace.now()`, and gives all of the registry's
   * announcements. With no ids it only reads. An id may be forgotten `announcedFor` after it was last announced.
   */
  announce(namespace: Namespace, ids: readonly string[]): Awaitable<Announcements>
  /**
   * Adds to the registry's counts, which say how its conversations tend to go, and gives their sums. With none to add
   * it only reads. They hold no text, and an addition may be lost when many workers make one at once.
   */
  count(namespace: Namespace, added: Counts): Awaitable<Counts>
  /** Deletes a session with its log and records. */
  remove(namespace: Namespace, session: string): Awaitable<void>
  /** Deletes every session whose key starts with `prefix`, and says how many there were. */
  erase(namespace: Namespace, prefix: string): Awaitable<number>
  /** The keys that start with `prefix`, in any order. */
  sessions(namespace: Namespace, prefix: string): Awaitable<readonly string[]>
  /** Adds records to the sessions that still have the given `incarnationId`. Each keeps its latest `maxRecords`. */
  record(namespace: Namespace, batches: readonly RecordBatch[]): Awaitable<void>
  /** A session's records, in the order added. It neither creates nor renews the session. */
  records(namespace: Namespace, session: string): Awaitable<readonly AuditRecord[]>
  /** Releases what the store itself opened. Using the store again opens it again. */
  close?(): Awaitable<void>
}

/** The methods that every store must have. */
export const storeMethods = [
  "open",
  "peek",
  "commit",
  "append",
  "replaceLog",
  "shared",
  "share",
  "invalidate",
  "announce",
  "count",
  "remove",
  "erase",
  "sessions",
  "record",
  "records",
] as const satisfies ReadonlyArray<keyof Store>

export const maxInvalidations = 10_000
export const maxRecords = 2_000
export const defaultTimeout = 1_000
/** How long a worker counts as running after it announced its declarations. */
export const announcedFor = 600_000
/** How long a store with no clock of its own keeps an announcement, so that a fast clock deletes none that counts. */
export const announcementTtl = 86_400_000

/** Tells one shared entry from the one that replaced it. */
export function sharedId({ epoch, entry }: SharedEntry): string {
  return `${epoch}:${entry.seq}:${entry.at}:${entry.digest}`
}
