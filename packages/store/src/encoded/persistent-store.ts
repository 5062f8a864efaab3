import type { AuditRecord } from "@warmline/audit"
import { InvalidInputError } from "@warmline/errors"
import type { Counts, LogItem } from "@warmline/ledger"
import {
  type Announcements,
  type KnownState,
  type Namespace,
  type OpenResult,
  type PeekResult,
  type RecordBatch,
  type SessionChange,
  type SessionPosition,
  type SessionState,
  type Store,
  sharedId,
} from "../store.ts"
import type { Memo, SharedEntry } from "../stored.ts"
import {
  backendMethods,
  backendNow,
  lifetime,
  type SessionSummary,
  type SessionVersion,
  type SharedRow,
  type StoreBackend,
} from "./backend.ts"
import { addRecords, erase } from "./bulk.ts"
import { hasSharedText, pack, Restorer, toStoredEntry, unpack } from "./codec.ts"
import { count } from "./counts.ts"
import { sharedBlocks } from "./item-codec.ts"
import { readRecords } from "./records.ts"
import { isShared } from "./schema.ts"
import { markStale, SessionReader } from "./session-reader.ts"
import { SharedTexts } from "./shared-texts.ts"
import { logWrite, memoWrite, sharedEntries } from "./writes.ts"

/** A store that outlives the process, and that tools can look into. */
export interface PersistentStore extends Store {
  /** The name of every registry that has data here, sorted. */
  registries(): Promise<string[]>
  /** Also gives the session's size and lifetime. */
  peek(...args: Parameters<Store["peek"]>): Promise<(PeekResult & SessionSummary) | undefined>
  close(): Promise<void>
}

/** What this store knows about a state that it returned. */
interface StateDetails extends SessionVersion {
  /** When this process last renewed the session. */
  renewed: number
}

const noVersion: SessionVersion = { incarnationId: "", etag: "", revision: 0 }

/** For a caller that is no registry, and so gives no `cacheBytes`. */
const defaultCacheBytes = 16_000_000

/** What is cached for one registry. It goes when the registry does. */
interface Caches {
  readonly texts: SharedTexts
  readonly restorer: Restorer
}

/**
 * Makes a store from a backend. It adds what all databases have in common: encoding and checksums, reading older
 * formats, storing shared text once, moving only what changed, and deciding when lifetimes are renewed.
 */
export function createStore(backend: StoreBackend): PersistentStore {
  const missing = backendMethods.filter((method) => typeof backend?.[method] !== "function")
  if (missing.length === 0) return new EncodedStore(backend)
  const message = `createStore needs a backend with these methods too: ${missing.join(", ")}. Add them as the StoreBackend type describes.`
  throw new InvalidInputError({ message })
}

class EncodedStore implements PersistentStore {
  declare readonly save?: NonNullable<Store["save"]>
  readonly #backend: StoreBackend
  readonly #caches = new WeakMap<Namespace, Caches>()
  readonly #details = new WeakMap<SessionState, StateDetails>()

  constructor(backend: StoreBackend) {
    this.#backend = backend
    if (backend.save) this.save = (...args) => this.#save(...args)
  }

  async open(namespace: Namespace, session: string, known: KnownState): Promise<OpenResult> {
    const { state, epoch, seq, cursor } = known
    const details = state && this.#details.get(state)
    const now = backendNow(this.#backend, namespace)
    // Renewing is a write, so it is done only once a hundredth of the lifetime has passed.
    const renew = !details || Math.abs(now - details.renewed) >= namespace.sessionTtl / 100
    const isOnlyCheck = state && !renew && cursor === undefined
    if (isOnlyCheck && this.#backend.isUnchanged) {
      if (await this.#backend.isUnchanged(namespace, session, state.etag, known)) {
        return { state, invalidations: { epoch, seq, added: [] } }
      }
    }

    const isFirst = epoch === ""
    const request = {
      version: details ?? noVersion,
      invalidations: { epoch, seq },
      cursor,
      renew,
      wantsSharedTexts: isFirst,
    }
    const { session: row, invalidations: invalidationsRow } = await this.#backend.open(namespace, session, request)
    if (isOnlyCheck && row.etag === state.etag && invalidationsRow.epoch === epoch) {
      return { state, invalidations: invalidationsRow }
    }
    const { restarted, beganEpoch, ...invalidations } = invalidationsRow
    if (invalidations.epoch !== epoch) this.#cachesOf(namespace).texts.distrustRenewals()
    if (row.sharedTexts) this.#cachesOf(namespace).texts.receive(row.sharedTexts)
    const reader = this.#reader(namespace)
    const [current, log] = await Promise.all([
      reader.state(row, details && state, invalidations.epoch),
      reader.log(row),
    ])
    // After a rollback, what this process holds may not be what its revision suggests.
    if (reader.incomplete && details) return this.open(namespace, session, { ...known, state: undefined })
    if (restarted) reader.faults.add("the registry's invalidations")

    const renewed = renew ? now : details.renewed
    this.#details.set(current, { incarnationId: row.incarnationId, etag: row.etag, revision: row.revision, renewed })
    if (renew) {
      const kept = this.#cachesOf(namespace)
        .texts.keep([...sharedEntries(current.memo), ...row.sharedTextRefs.map((digest) => ({ digest }))])
        .catch(() => {
          const latest = this.#details.get(current)
          if (latest) latest.renewed = Number.NEGATIVE_INFINITY
        })
      // A process's first turn may be its last, so it waits, unless a write to the log is to follow. After a failure
      // the next turn renews.
      if (isFirst && cursor === undefined) await kept
    }
    const corrupt = reader.faults.size > 0 ? `Could not read ${[...reader.faults].join(", ")}.` : undefined
    return { state: current, invalidations, log, corrupt, beganEpoch }
  }

  async commit(
    namespace: Namespace,
    session: string,
    base: SessionState,
    memo: Memo,
  ): Promise<SessionState | undefined> {
    const written = await this.#cachesOf(namespace).texts.keepFor(sharedEntries(memo), () =>
      this.#backend.commit(namespace, session, base.etag, memoWrite(base.memo, memo)),
    )
    return written && this.#stateAfter(base, memo, written)
  }

  async append(
    namespace: Namespace,
    session: string,
    incarnationId: string,
    items: readonly LogItem[],
  ): Promise<boolean> {
    return this.#cachesOf(namespace).texts.keepFor(items.flatMap(sharedBlocks), () =>
      this.#backend.append(namespace, session, incarnationId, logWrite(items)),
    )
  }

  async replaceLog(
    namespace: Namespace,
    session: string,
    incarnationId: string,
    cursor: string,
    items: readonly LogItem[],
  ): Promise<boolean> {
    return this.#cachesOf(namespace).texts.keepFor(items.flatMap(sharedBlocks), () =>
      this.#backend.replaceLog(namespace, session, incarnationId, cursor, logWrite(items)),
    )
  }

  shared(namespace: Namespace, keys: readonly string[]): Promise<Array<SharedEntry | undefined>> {
    const reader = this.#reader(namespace)
    return Promise.all(keys.map(async (key) => this.#readShared(reader, await this.#backend.shared(namespace, key))))
  }

  async share(
    namespace: Namespace,
    key: string,
    offer: SharedEntry,
    ttl: number,
    replaces?: SharedEntry,
  ): Promise<SharedEntry> {
    const row = { id: sharedId(offer), entry: pack({ ...offer, entry: toStoredEntry(offer.entry) }) }
    const lasts = lifetime(Math.min(ttl, namespace.sessionTtl))
    let holder = await this.#cachesOf(namespace).texts.keepFor([offer.entry].filter(hasSharedText), () =>
      this.#backend.share(namespace, key, row, lasts, replaces ? sharedId(replaces) : ""),
    )
    const reader = this.#reader(namespace)
    const winner = await this.#readShared(reader, holder)
    if (winner) return winner
    // A holder that nobody can read must not block the key.
    if (holder) holder = await this.#backend.share(namespace, key, row, lasts, holder.id)
    return (await this.#readShared(reader, holder)) ?? offer
  }

  async invalidate(namespace: Namespace, section: string, scope: string): Promise<void> {
    return this.#backend.invalidate(namespace, section, scope)
  }

  async announce(namespace: Namespace, ids: readonly string[]): Promise<Announcements> {
    return this.#backend.announce(namespace, ids)
  }

  count(namespace: Namespace, added: Counts): Promise<Counts> {
    return count(this.#backend, namespace, added)
  }

  async remove(namespace: Namespace, session: string): Promise<void> {
    await this.#backend.remove(namespace, session)
    await this.#backend.scrub?.(namespace, session)
  }

  erase(namespace: Namespace, prefix: string): Promise<number> {
    return erase(this.#backend, namespace, prefix)
  }

  async sessions(namespace: Namespace, prefix: string): Promise<readonly string[]> {
    return this.#backend.sessions(namespace, prefix)
  }

  record(namespace: Namespace, batches: readonly RecordBatch[]): Promise<void> {
    return addRecords(this.#backend, namespace, batches)
  }

  async records(namespace: Namespace, session: string): Promise<AuditRecord[]> {
    return readRecords(await this.#backend.records(namespace, session))
  }

  async registries(): Promise<string[]> {
    return (await this.#backend.registries()).toSorted()
  }

  async peek(
    namespace: Namespace,
    session: string,
    options?: { readonly log?: boolean },
  ): ReturnType<PersistentStore["peek"]> {
    const row = await this.#backend.peek(namespace, session, options?.log === true)
    if (!row) return undefined
    const { incarnationId, ttl, expiresIn, logItems, records } = row
    const reader = this.#reader(namespace)
    const [memo, items] = await Promise.all([reader.memo(row), options?.log ? reader.items(row.items) : undefined])
    return {
      incarnationId,
      ttl,
      expiresIn,
      logItems,
      records,
      memo: memo && row.mayHaveLostWrites ? markStale(memo) : memo,
      items,
    }
  }

  async close(): Promise<void> {
    await this.#backend.close?.()
  }

  async #save(
    namespace: Namespace,
    session: string,
    { state, cursor }: SessionPosition,
    { memo, items }: SessionChange,
  ): Promise<SessionPosition | undefined> {
    const write = { etag: state.etag, cursor, memo: memo && memoWrite(state.memo, memo), log: logWrite(items) }
    const shared = [...sharedEntries(memo), ...items.flatMap(sharedBlocks)]
    const saved = await this.#cachesOf(namespace).texts.keepFor(shared, () =>
      this.#backend.save?.(namespace, session, write),
    )
    return saved && { state: memo ? this.#stateAfter(state, memo, saved) : state, cursor: saved.cursor }
  }

  #stateAfter(base: SessionState, memo: Memo, { etag, revision }: Omit<SessionVersion, "incarnationId">): SessionState {
    const { incarnationId } = base
    const state = { incarnationId, etag, memo }
    const renewed = this.#details.get(base)?.renewed ?? Number.NEGATIVE_INFINITY
    this.#details.set(state, { incarnationId, etag, revision, renewed })
    return state
  }

  #cachesOf(namespace: Namespace): Caches {
    let caches = this.#caches.get(namespace)
    if (!caches) {
      const quarter = Math.ceil((namespace.cacheBytes ?? defaultCacheBytes) / 4)
      caches = { texts: new SharedTexts(this.#backend, namespace, 3 * quarter), restorer: new Restorer(quarter) }
      this.#caches.set(namespace, caches)
    }
    return caches
  }

  #reader(namespace: Namespace): SessionReader {
    const { texts, restorer } = this.#cachesOf(namespace)
    return new SessionReader(texts, restorer)
  }

  async #readShared(reader: SessionReader, row: SharedRow | undefined): Promise<SharedEntry | undefined> {
    const stored = row && unpack(row.entry, isShared)
    if (!stored) return undefined
    const entry = await reader.entry(stored.entry)
    const shared = entry && { ...stored, entry }
    return shared && sharedId(shared) === row.id ? shared : undefined
  }
}
