import { digest } from "@warmline/layout"
import type { LogItem } from "@warmline/ledger"
import type { OpenResult, SessionState } from "../store.ts"
import { type Entry, entriesOf, type Memo } from "../stored.ts"
import type { SessionRow } from "./backend.ts"
import { hasSharedText, isPrivate, type Restorer, type TextOf, unpack } from "./codec.ts"
import { restoreItem, sharedDigests } from "./item-codec.ts"
import { isItem, isMemo, type StoredEntry, type StoredValue, storedEntriesOf } from "./schema.ts"
import type { SharedTexts } from "./shared-texts.ts"

/**
 * Makes every value of a memo out of date, since a failover may have lost a clear. Usually the invalidations get a new
 * epoch in a failover, which has the same effect. But on a cluster, the session's server can fail over alone.
 */
export function markStale(memo: Memo, epoch: string = memo.epoch): Memo {
  const resetCount = memo.resetCount + 1
  return memo.epoch === epoch ? { ...memo, epoch: "lost", resetCount, resets: { all: resetCount } } : memo
}

/** A memo's private texts by digest. */
export function privateTexts(memo: Memo | undefined): Map<string, string> {
  const texts = new Map<string, string>()
  for (const entry of memo ? entriesOf(memo) : []) {
    if (entry.text !== null && isPrivate(entry)) texts.set(entry.digest, entry.text)
  }
  return texts
}

/** Decodes one read of a session, leaving out what is damaged and noting it in `faults`. */
export class SessionReader {
  readonly faults = new Set<string>()
  /** A private text was neither in the row nor held already. */
  incomplete = false
  readonly #texts: SharedTexts
  readonly #restorer: Restorer

  constructor(texts: SharedTexts, restorer: Restorer) {
    this.#texts = texts
    this.#restorer = restorer
  }

  /** `earlier` is the state whose private texts the row leaves out. */
  async memo(row: Pick<SessionRow, "memo" | "texts">, earlier?: SessionState): Promise<Memo | undefined> {
    const stored = row.memo === undefined ? undefined : unpack(row.memo, isMemo)
    if (!stored) return undefined
    const own = privateTexts(earlier?.memo)
    for (const text of row.texts) own.set(digest(text), text)
    const sharedText = await this.#sharedTexts(storedEntriesOf(stored))
    return this.#restorer.memo(stored, (value) => {
      if (!isPrivate(value)) return sharedText(value)
      if (!own.has(value.digest)) {
        this.incomplete = true
        this.faults.add(`the text of section ${JSON.stringify(value.section.name)}`)
      }
      return own.get(value.digest)
    })
  }

  async state(row: SessionRow, earlier: SessionState | undefined, epoch: string): Promise<SessionState> {
    if (row.restarted) this.faults.add("the session")
    if (earlier?.etag === row.etag) return earlier
    const memo = await this.memo(row, earlier)
    if (!memo && row.revision > 0) this.faults.add("the memo")
    return {
      incarnationId: row.incarnationId,
      etag: row.etag,
      memo: memo && row.mayHaveLostWrites ? markStale(memo, epoch) : memo,
    }
  }

  async log({ log }: SessionRow): Promise<OpenResult["log"]> {
    return log && { ...log, items: await this.items(log.items) }
  }

  async items(packed: readonly string[]): Promise<LogItem[]> {
    const stored = packed.flatMap((item) => unpack(item, isItem) ?? [])
    const shared = await this.#load(stored.flatMap(sharedDigests))
    const items = stored.flatMap((item) => restoreItem(item, shared, this.#restorer) ?? [])
    if (items.length < packed.length) this.faults.add(`${packed.length - items.length} of the ledger's items`)
    return items
  }

  /** An entry that sessions share. Undefined if its text is gone. */
  async entry(stored: StoredEntry): Promise<Entry | undefined> {
    return this.#restorer.entry(stored, await this.#sharedTexts([stored]))
  }

  /** Fetches the shared texts that these values point to. */
  async #sharedTexts(values: ReadonlyArray<StoredValue>): Promise<TextOf> {
    const texts = await this.#load(values.filter(hasSharedText).map((value) => value.digest))
    return (value) => (isPrivate(value) ? undefined : texts.get(value.digest))
  }

  #load(digests: readonly string[]): Promise<Map<string, string>> {
    return this.#texts.load(digests, () => this.faults.add("a shared text"))
  }
}
