import { randomUUID } from "node:crypto"
import { StoreError } from "@warmline/errors"
import { type Announcements, type Awaitable, type Invalidations, type Namespace, storeMethods } from "../store.ts"

/** The version of what the stores write, audit records aside. Raise it for any change that an older release could misread. */
export const format = 2

export function newerFormat(what: string, found: string | number, known: number = format): StoreError {
  return new StoreError({
    reason: "newer-format",
    message: `${what} is stored in format ${found}, and this warmline reads format ${known}. It was left alone. Upgrade warmline.`,
  })
}

/** 64 random bits, for etags, incarnation ids and epochs. A count could come round again after the store loses data. */
export function nonce(): string {
  const uuid = randomUUID()
  return uuid.slice(0, 4) + uuid.slice(-12)
}

/** A lifetime in whole milliseconds that a database accepts. The cap is thirty thousand years. */
export function lifetime(millis: number): number {
  return Math.min(Math.max(1, Math.ceil(millis)), 1e15)
}

/** Says which state of a session is meant. */
export interface SessionVersion {
  /** Random. It is chosen when the session is created, and never changes. */
  readonly incarnationId: string
  /** Random. It is chosen when the session is created, and again by each commit. */
  readonly etag: string
  /** How many commits the session has had. */
  readonly revision: number
}

/** Says how many of a registry's invalidations a reader has. */
export type InvalidationsVersion = Pick<Invalidations, "epoch" | "seq">

export interface OpenRequest {
  /** What the reader has of the session. Its strings are empty if it has nothing. */
  readonly version: SessionVersion
  readonly invalidations: InvalidationsVersion
  /** Asks for the log too: the `cursor` of an earlier read, or empty for all of it. */
  readonly cursor: string | undefined
  /** The session and the registry's invalidations must now last for another `sessionTtl`. */
  readonly renew: boolean
  /** The reader has no shared text yet. */
  readonly wantsSharedTexts: boolean
}

export interface SessionRow extends SessionVersion {
  /** Undefined before the first commit. It may also be left out if the reader's `etag` is current. */
  readonly memo: string | undefined
  /** The session's private texts. Those that the reader's `revision` of this incarnation had may be left out. */
  readonly texts: readonly string[]
  /** The `sharedTextRefs` of every write to the log. They may be left out unless the request says `renew`. */
  readonly sharedTextRefs: readonly string[]
  /** If a cursor was given: the items after it or, with `whole`, all items, because it does not fit this log. */
  readonly log: { readonly items: readonly string[]; readonly cursor: string; readonly whole: boolean } | undefined
  /** If the request wants them, any of the shared texts that the session points to. It saves the reader asking. */
  readonly sharedTexts?: readonly string[]
  /** The database has failed over since this memo was stored, and may have lost a clear. */
  readonly mayHaveLostWrites?: boolean
  /** The session was unreadable, and has been started again. */
  readonly restarted?: boolean
}

export interface InvalidationsRow extends Invalidations {
  /** They were unreadable, and have been started again under a new epoch. */
  readonly restarted?: boolean
  /** This read began the epoch. It may be left out. */
  readonly beganEpoch?: boolean
}

/** A session's size and lifetime. */
export interface SessionSummary {
  /** The `sessionTtl` of the registry that used it last, and what is left of it, in milliseconds. */
  readonly ttl: number
  readonly expiresIn: number
  readonly logItems: number
  readonly records: number
}

export interface PeekedRow
  extends SessionSummary,
    Pick<SessionRow, "incarnationId" | "memo" | "texts" | "mayHaveLostWrites"> {
  /** The whole log, if it was asked for. */
  readonly items: readonly string[]
}

export interface MemoWrite {
  readonly memo: string
  /** Every private text of the memo by its digest, or undefined where the session has it already. Drop all others. */
  readonly texts: ReadonlyMap<string, string | undefined>
  /** The digests of the shared texts that the memo points to. Only a backend that gives `sharedTexts` needs them. */
  readonly sharedTextRefs: readonly string[]
}

export interface LogWrite {
  readonly items: readonly string[]
  /** The digests of the shared texts that the items point to. They are renewed with the session. */
  readonly sharedTextRefs: readonly string[]
}

export interface SaveWrite {
  /** What the session's `etag`, and the cursor at the end of its log, must still be. */
  readonly etag: string
  readonly cursor: string
  /** Undefined leaves the memo, its `etag` and its `revision` as they are. */
  readonly memo: MemoWrite | undefined
  readonly log: LogWrite
}

export interface RecordWrite {
  readonly session: string
  readonly incarnationId: string
  readonly records: readonly string[]
}

/** A value that new sessions may adopt, and an id that tells it from the next one under its key. */
export interface SharedRow {
  readonly id: string
  readonly entry: string
}

/**
 * What differs from one database to another: steps that store and fetch opaque strings. `createStore` does the rest.
 * Each step is atomic for the one session or key that it names. One that cannot do its work throws or rejects.
 * Whatever has expired counts as absent, and times are in milliseconds.
 */
export interface StoreBackend {
  /** Reads a session, and the registry's invalidations. Whichever does not exist is created, empty. */
  open(
    namespace: Namespace,
    session: string,
    request: OpenRequest,
  ): Awaitable<{ readonly session: SessionRow; readonly invalidations: InvalidationsRow }>
  /** Reads a session without creating or renewing it. */
  peek(namespace: Namespace, session: string, withLog: boolean): Awaitable<PeekedRow | undefined>
  /** Replaces the memo if the session still has this `etag`. Otherwise it changes nothing, and gives undefined. */
  commit(
    namespace: Namespace,
    session: string,
    etag: string,
    write: MemoWrite,
  ): Awaitable<Omit<SessionVersion, "incarnationId"> | undefined>
  /** Adds to the log if the session still has this `incarnationId`, and says whether it did. */
  append(namespace: Namespace, session: string, incarnationId: string, write: LogWrite): Awaitable<boolean>
  /**
   * Puts the items in place of those up to `cursor`, keeps those appended since, and outdates every cursor. If none were
   * appended, it drops the old `sharedTextRefs`. It refuses another `incarnationId`, and an outdated cursor.
   */
  replaceLog(
    namespace: Namespace,
    session: string,
    incarnationId: string,
    cursor: string,
    write: LogWrite,
  ): Awaitable<boolean>
  /** Adds audit records to the sessions that still have the given `incarnationId`. Each keeps its latest `maxRecords`. */
  record(namespace: Namespace, writes: readonly RecordWrite[]): Awaitable<void>
  /** A session's audit records, oldest first. */
  records(namespace: Namespace, session: string): Awaitable<readonly string[]>
  /** Deletes a session with its texts, log and records, and says whether there was one. */
  remove(namespace: Namespace, session: string): Awaitable<boolean>
  /** The keys of the sessions that start with `prefix`, in any order. */
  sessions(namespace: Namespace, prefix: string): Awaitable<readonly string[]>

  /** The value that new sessions may adopt under this key. */
  shared(namespace: Namespace, key: string): Awaitable<SharedRow | undefined>
  /** Stores `offer` for `ttl` if the key is free or holds the id `replaces`. Otherwise it gives the row that stays. */
  share(
    namespace: Namespace,
    key: string,
    offer: SharedRow,
    ttl: number,
    replaces: string,
  ): Awaitable<SharedRow | undefined>
  /** A text that sessions share, by its digest. */
  text(namespace: Namespace, digest: string): Awaitable<string | undefined>
  /** Makes a shared text last for at least `ttl` more, writing it if it is given. Says whether it is there. */
  keepText(namespace: Namespace, digest: string, ttl: number, text?: string): Awaitable<boolean>

  /**
   * Adds an invalidation with the next `seq`, in place of any with the same section and scope. Past
   * `maxInvalidations`, the oldest are widened to their whole sections, by making their scope empty.
   */
  invalidate(namespace: Namespace, section: string, scope: string): Awaitable<void>
  /** Stores `namespace.now()` under each id, for at least `announcedFor`, and gives all of the registry's ids. */
  announce(namespace: Namespace, ids: readonly string[]): Awaitable<Announcements>
  /** The name of every namespace that has data here. */
  registries(): Awaitable<readonly string[]>

  /** A cheaper check that is tried before `open`: whether the session and the invalidations are as the reader has them. */
  isUnchanged?(namespace: Namespace, session: string, etag: string, known: InvalidationsVersion): Awaitable<boolean>
  /** `commit` and `append` in one step, which gives the new end of the log. Undefined if it changed nothing. */
  save?(
    namespace: Namespace,
    session: string,
    write: SaveWrite,
  ): Awaitable<(Omit<SessionVersion, "incarnationId"> & { readonly cursor: string }) | undefined>
  /** Whether steps on different keys take effect in the order of their calls, so that none need wait for another. */
  keepsOrder?(namespace: Namespace): boolean
  /** The clock that lifetimes run on, if it is not `namespace.now`. */
  now?(): number
  /** Called after the sessions under `prefix` were removed, to destroy what the database still holds of them. */
  scrub?(namespace: Namespace, prefix: string): Awaitable<void>
  /** Releases what the backend itself opened. It must open that again if it is used again. */
  close?(): Awaitable<void>
}

/** The methods that every backend must have. */
export const backendMethods = [
  ...storeMethods.filter((method) => method !== "erase" && method !== "count"),
  "text",
  "keepText",
  "registries",
] as const satisfies ReadonlyArray<keyof StoreBackend>

/** The time on the clock that the backend's lifetimes run on. */
export function backendNow(backend: StoreBackend, namespace: Namespace): number {
  return backend.now?.() ?? namespace.now()
}
