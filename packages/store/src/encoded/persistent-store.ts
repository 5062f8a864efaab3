import { setImmediate } from "node:timers/promises"
import type { AuditRecord } from "@warmline/audit"
import { StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import { chunksOf } from "effect/Array"
import {
  type Announced,
  type Known,
  maxRecords,
  type Opened,
  type Peeked,
  type RecordBatch,
  type SessionState,
  type Space,
  type Store,
  sharedId,
} from "../store.ts"
import { entriesOf, type Memo, type SharedEntry } from "../stored.ts"
import { type Backend, type Held, type LogWrite, lifetime, type SharedRow, type Summary } from "./backend.ts"
import { hasSharedText, pack, packMemo, Restorer, unpack, withoutText } from "./codec.ts"
import { packItem, sharedBlocks } from "./item-codec.ts"
import { readRecords } from "./records.ts"
import { isShared } from "./schema.ts"
import { distrust, privateTexts, SessionReader } from "./session-reader.ts"
import { SharedTexts } from "./shared-texts.ts"

/** A store that outlives the process, and that tools can look into. */
export interface PersistentStore extends Store {
  /** The name of every registry that has data here, sorted. */
  registries(): Promise<string[]>
  /** Also gives the session's size and lifetime. */
  peek(...args: Parameters<Store["peek"]>): Promise<(Peeked & Summary) | undefined>
  close(): Promise<void>
}

/** What this store knows about a state that it returned. */
interface Note extends Held {
  /** When this process last renewed the session. */
  renewed: number
}

const nothing: Held = { life: "", stamp: "", revision: 0 }

/** Bulk work goes in steps of this many sessions, so that turns are not queued behind it. */
const step = 64
/** Without a bound, a user who keeps opening sessions would keep an erase from ending. */
const erasePasses = 5

/** Everything that Redis and SQLite have in common: encoding, moving only what changed, and renewing lifetimes. */
export class EncodedStore implements PersistentStore {
  readonly #backend: Backend
  readonly #texts: SharedTexts
  readonly #restorer = new Restorer()
  readonly #notes = new WeakMap<SessionState, Note>()

  constructor(backend: Backend) {
    this.#backend = backend
    this.#texts = new SharedTexts(backend)
  }

  async open(space: Space, session: string, known: Known): Promise<Opened> {
    const { state, epoch, seq } = known
    const note = state && this.#notes.get(state)
    const now = this.#backend.now(space)
    const renew = !note || Math.abs(now - note.renewed) >= space.sessionTtl / 100
    if (state && !renew && known.cursor === undefined) {
      if (await this.#backend.unchanged(space, session, state.stamp, known)) {
        return { state, invalidations: { epoch, seq, added: [] } }
      }
    }

    const [row, { restarted, ...invalidations }] = await Promise.all([
      this.#backend.open(space, session, note ?? nothing, renew, known.cursor),
      this.#backend.invalidations(space, known, renew),
    ])
    if (invalidations.epoch !== epoch) this.#texts.doubt()
    const reader = this.#reader(space)
    const [current, log] = await Promise.all([reader.state(row, note && state, invalidations.epoch), reader.log(row)])
    // After a rollback, what this process holds may not be what its revision suggests.
    if (reader.incomplete && note) return this.open(space, session, { ...known, state: undefined })
    if (restarted) reader.faults.add("the registry's invalidations")

    const renewed = renew ? now : note.renewed
    this.#notes.set(current, { life: row.life, stamp: row.stamp, revision: row.revision, renewed })
    if (renew) {
      const shared = current.memo ? entriesOf(current.memo).filter(hasSharedText) : []
      const kept = this.#texts.keep(space, [...shared, ...row.pins.map((digest) => ({ digest }))]).catch(() => {
        const latest = this.#notes.get(current)
        if (latest) latest.renewed = Number.NEGATIVE_INFINITY
      })
      // Only a process's first turn waits for this, since it may also be its last. After a failure the next one renews.
      if (epoch === "") await kept
    }
    const corrupt = reader.faults.size > 0 ? `Could not read ${[...reader.faults].join(", ")}.` : undefined
    return { state: current, invalidations, log, corrupt }
  }

  async commit(space: Space, session: string, base: SessionState, memo: Memo): Promise<SessionState | undefined> {
    await this.#texts.keep(space, entriesOf(memo).filter(hasSharedText))
    const texts = new Map<string, string | undefined>(privateTexts(memo))
    for (const digest of privateTexts(base.memo).keys()) if (texts.has(digest)) texts.set(digest, undefined)
    const written = await this.#backend.commit(space, session, base.stamp, { memo: packMemo(memo), texts })
    if (!written) return undefined
    const state = { life: base.life, stamp: written.stamp, memo }
    const renewed = this.#notes.get(base)?.renewed ?? Number.NEGATIVE_INFINITY
    this.#notes.set(state, { life: base.life, stamp: written.stamp, revision: written.revision, renewed })
    return state
  }

  async append(space: Space, session: string, life: string, items: readonly LogItem[]): Promise<boolean> {
    return this.#backend.append(space, session, life, await this.#logWrite(space, items))
  }

  async replaceLog(
    space: Space,
    session: string,
    life: string,
    cursor: string,
    items: readonly LogItem[],
  ): Promise<boolean> {
    return this.#backend.replaceLog(space, session, life, cursor, await this.#logWrite(space, items))
  }

  shared(space: Space, keys: readonly string[]): Promise<Array<SharedEntry | undefined>> {
    const reader = this.#reader(space)
    return Promise.all(keys.map(async (key) => this.#readShared(reader, await this.#backend.shared(space, key))))
  }

  async share(
    space: Space,
    key: string,
    offer: SharedEntry,
    ttl: number,
    replaces?: SharedEntry,
  ): Promise<SharedEntry> {
    await this.#texts.keep(space, [offer.entry].filter(hasSharedText))
    const row = { id: sharedId(offer), entry: pack({ ...offer, entry: withoutText(offer.entry) }) }
    const lasts = lifetime(Math.min(ttl, space.sessionTtl))
    let holder = await this.#backend.share(space, key, row, lasts, replaces ? sharedId(replaces) : "")
    const reader = this.#reader(space)
    const winner = await this.#readShared(reader, holder)
    if (winner) return winner
    // A holder that nobody can read must not block the key.
    if (holder) holder = await this.#backend.share(space, key, row, lasts, holder.id)
    return (await this.#readShared(reader, holder)) ?? offer
  }

  invalidate(space: Space, section: string, scope: string): Promise<void> {
    return this.#backend.invalidate(space, section, scope)
  }

  announce(space: Space, ids: readonly string[]): Promise<Announced> {
    return this.#backend.announce(space, ids)
  }

  async remove(space: Space, session: string): Promise<void> {
    await this.#backend.remove(space, session)
    await this.#backend.scrub?.(space, session)
  }

  async erase(space: Space, prefix: string): Promise<number> {
    const removed = new Set<string>()
    let newer: StoreError | undefined
    const remove = async (session: string): Promise<void> => {
      try {
        if (await this.#backend.remove(space, session)) removed.add(session)
      } catch (error) {
        // A session in a newer format stays and is reported, but does not shield the others.
        if (!(error instanceof StoreError && error.reason === "newer-format")) throw error
        newer = error
      }
    }
    // A fork may copy a session after it was listed and before it was removed, so look again.
    for (let pass = 0, before = -1; pass < erasePasses && removed.size > before; pass++) {
      before = removed.size
      for (const some of chunksOf(await this.sessions(space, prefix), step)) {
        await Promise.all([...some.map(remove), setImmediate()])
      }
    }
    await this.#backend.scrub?.(space, prefix)
    if (newer) throw newer
    return removed.size
  }

  sessions(space: Space, prefix: string): Promise<string[]> {
    return this.#backend.sessions(space, prefix)
  }

  async record(space: Space, batches: readonly RecordBatch[]): Promise<void> {
    for (const some of chunksOf(batches, step)) {
      const writes = some.map((batch) => ({ ...batch, records: batch.records.slice(-maxRecords).map(pack) }))
      await this.#backend.record(space, writes)
    }
  }

  async records(space: Space, session: string): Promise<AuditRecord[]> {
    return readRecords(await this.#backend.records(space, session))
  }

  async registries(): Promise<string[]> {
    return (await this.#backend.registries()).sort()
  }

  async peek(space: Space, session: string, options?: { readonly log?: boolean }): ReturnType<PersistentStore["peek"]> {
    const row = await this.#backend.peek(space, session, options?.log === true)
    if (!row) return undefined
    const { life, ttl, expiresIn, logItems, records } = row
    const reader = this.#reader(space)
    const [memo, items] = await Promise.all([reader.memo(row), options?.log ? reader.items(row.items) : undefined])
    return { life, ttl, expiresIn, logItems, records, memo: memo && row.doubted ? distrust(memo) : memo, items }
  }

  async close(): Promise<void> {
    this.#backend.close?.()
  }

  /** Stores the shared texts that the items point to, and packs the items. */
  async #logWrite(space: Space, items: readonly LogItem[]): Promise<LogWrite> {
    const shared = items.flatMap(sharedBlocks)
    await this.#texts.keep(space, shared)
    return { items: items.map(packItem), pins: shared.map((value) => value.digest) }
  }

  #reader(space: Space): SessionReader {
    return new SessionReader(space, this.#texts, this.#restorer)
  }

  async #readShared(reader: SessionReader, row: SharedRow | undefined): Promise<SharedEntry | undefined> {
    const stored = row && unpack(row.entry, isShared)
    if (!stored) return undefined
    const entry = this.#restorer.entry(stored.entry, await reader.sharedTexts([stored.entry]))
    const shared = entry && { ...stored, entry }
    return shared && sharedId(shared) === row.id ? shared : undefined
  }
}
