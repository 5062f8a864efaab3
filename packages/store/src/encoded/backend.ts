import { randomUUID } from "node:crypto"
import { StoreError } from "@warmline/errors"
import type { Announced, Invalidations, Known, Space } from "../store.ts"

/** The version of what the stores write, audit records aside. Raise it for any change that an older release could misread. */
export const format = 2

export function newerFormat(what: string, found: string | number, known: number = format): StoreError {
  return new StoreError({
    reason: "newer-format",
    message: `${what} is stored in format ${found}, and this warmline reads format ${known}. It was left alone. Upgrade warmline.`,
  })
}

/** 64 random bits, for stamps, lives and epochs. A count could come round again after the store loses data. */
export function nonce(): string {
  const uuid = randomUUID()
  return uuid.slice(0, 4) + uuid.slice(-12)
}

/** A lifetime in whole milliseconds that a database accepts. The cap is thirty thousand years. */
export function lifetime(millis: number): number {
  return Math.min(Math.max(1, Math.ceil(millis)), 1e15)
}

/** The part of a session that a reader holds already. An empty `life` asks for everything. */
export interface Held {
  readonly life: string
  readonly stamp: string
  readonly revision: number
}

export interface SessionRow extends Held {
  /** Undefined if there is none, or if the reader's stamp is current. */
  readonly memo: string | undefined
  /** The private texts that were added after the reader's revision. */
  readonly texts: readonly string[]
  /** The server may have lost writes since this memo was stored, a clear among them. */
  readonly doubted: boolean
  /** On a renewal, the digests of the shared texts that the log points to. */
  readonly pins: readonly string[]
  readonly log: { readonly items: readonly string[]; readonly cursor: string; readonly whole: boolean } | undefined
  /** The session was unreadable, and has been started again. */
  readonly restarted: boolean
}

export interface PeekedRow extends Summary, Pick<SessionRow, "life" | "memo" | "texts" | "doubted"> {
  /** The whole log, if it was asked for. */
  readonly items: readonly string[]
}

/** Packed log items, and the digests of the shared texts that they point to. */
export interface LogWrite {
  readonly items: readonly string[]
  readonly pins: readonly string[]
}

export interface MemoWrite {
  readonly memo: string
  /** Every private text of the memo by its digest, or undefined where the session has it already. */
  readonly texts: ReadonlyMap<string, string | undefined>
}

/** A shared entry with its `sharedId`. */
export interface SharedRow {
  readonly id: string
  readonly entry: string
}

export interface RecordWrite {
  readonly session: string
  readonly life: string
  readonly records: readonly string[]
}

/** A session's size and lifetime. */
export interface Summary {
  /** The `sessionTtl` of the registry that used it last, and what is left of it, in milliseconds. */
  readonly ttl: number
  readonly expiresIn: number
  readonly logItems: number
  readonly records: number
}

/**
 * What differs from one database to another: atomic steps on opaque strings. Methods that share a name with one of
 * `Store` keep its contract.
 */
export interface Backend {
  /** The clock that lifetimes run on. */
  now(space: Space): number
  /** Whether the session's stamp and the invalidations are both as the caller knows them. It writes nothing. */
  unchanged(space: Space, session: string, stamp: string, known: Known): Promise<boolean>
  /** Creates the session if need be. `renew` restarts its lifetime. */
  open(space: Space, session: string, held: Held, renew: boolean, cursor: string | undefined): Promise<SessionRow>
  /** `restarted` says that they were unreadable. `renew` restarts their lifetime. */
  invalidations(space: Space, known: Known, renew: boolean): Promise<Invalidations & { readonly restarted: boolean }>
  commit(space: Space, session: string, stamp: string, write: MemoWrite): Promise<Omit<Held, "life"> | undefined>
  append(space: Space, session: string, life: string, write: LogWrite): Promise<boolean>
  /** The old pins go too, unless an item that was appended after `cursor` may need them. */
  replaceLog(space: Space, session: string, life: string, cursor: string, write: LogWrite): Promise<boolean>
  shared(space: Space, key: string): Promise<SharedRow | undefined>
  /** Returns the row that stayed in place, or undefined if the offer was stored. */
  share(space: Space, key: string, offer: SharedRow, ttl: number, replaces: string): Promise<SharedRow | undefined>
  text(space: Space, digest: string): Promise<string | undefined>
  /** Makes a shared text last at least `ttl` more milliseconds, writing it if given. Says whether it is there. */
  keepText(space: Space, digest: string, ttl: number, text?: string): Promise<boolean>
  invalidate(space: Space, section: string, scope: string): Promise<void>
  announce(space: Space, ids: readonly string[]): Promise<Announced>
  /** Says whether there was such a session. */
  remove(space: Space, session: string): Promise<boolean>
  /** Called after the sessions under `prefix` were removed, to destroy what the database still holds of them. */
  scrub?(space: Space, prefix: string): Promise<void>
  sessions(space: Space, prefix: string): Promise<string[]>
  record(space: Space, writes: readonly RecordWrite[]): Promise<void>
  records(space: Space, session: string): Promise<readonly string[]>
  /** Neither creates nor renews the session. */
  peek(space: Space, session: string, withLog: boolean): Promise<PeekedRow | undefined>
  /** The name of every registry that has data here. */
  registries(): Promise<string[]>
  close?(): void
}
