import { digest } from "@warmline/layout"
import { itemValues, type LogItem } from "@warmline/ledger"
import type { OpenResult, SessionState } from "../store.ts"
import { type Entry, entriesOf, type Memo } from "../stored.ts"
import type { SessionRow } from "./backend.ts"
import { hasSharedText, isPrivate, type Restorer, type TextOf, unpack } from "./codec.ts"
import { isIncomplete, restoreItem, sharedDigests, sharedValueDigests } from "./item-codec.ts"
import { unpackMemo } from "./memo-codec.ts"
import { isItem, type StoredEntry, type StoredValue, storedEntriesOf } from "./schema.ts"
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
  /** The log of the same read, if it has one. */
  #logItems: Promise<readonly LogItem[]> | undefined

  constructor(texts: SharedTexts, restorer: Restorer) {
    this.#texts = texts
    this.#restorer = restorer
  }

  /** `earlier` is the state whose private texts the row leaves out. */
  async memo(row: Pick<SessionRow, "memo" | "texts">, earlier?: SessionState): Promise<Memo | undefined> {
    const stored = row.memo === undefined ? undefined : unpackMemo(row.memo)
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

  /** It keeps incomplete baselines, so that a call can complete them or say that they were lost. */
  async log({ log }: SessionRow): Promise<OpenResult["log"]> {
    if (!log) return undefined
    this.#logItems = this.#restoreItems(log.items)
    return { ...log, items: await this.#logItems }
  }

  async items(packed: readonly string[]): Promise<LogItem[]> {
    return (await this.#restoreItems(packed)).filter((item) => !isIncomplete(item))
  }

  /** An entry that sessions share. Undefined if its text is gone. */
  async entry(stored: StoredEntry): Promise<Entry | undefined> {
    return this.#restorer.entry(stored, await this.#sharedTexts([stored]))
  }

  async #restoreItems(packed: readonly string[]): Promise<LogItem[]> {
    const stored = packed.flatMap((item) => unpack(item, isItem) ?? [])
    const shared = await this.#load(stored.flatMap(sharedDigests))
    const lacking = stored.filter((item) => sharedDigests(item).some((digest) => !shared.has(digest)))
    for (const [digest, text] of await this.#load(lacking.flatMap(sharedValueDigests))) shared.set(digest, text)
    const items = stored.flatMap((item) => restoreItem(item, shared, this.#restorer) ?? [])
    const unread = packed.length - items.length + items.filter(isIncomplete).length
    if (unread > 0) this.faults.add(`${unread} of the ledger's items`)
    return items
  }

  /** Fetches the shared texts that these values point to. One that is gone may still stand in the log. */
  async #sharedTexts(values: ReadonlyArray<StoredValue>): Promise<TextOf> {
    const digests = values.filter(hasSharedText).map((value) => value.digest)
    const texts = await this.#load(digests)
    if (digests.some((digest) => !texts.has(digest))) {
      const told = ((await this.#logItems) ?? []).flatMap(itemValues)
      for (const { digest, text } of told) if (text !== null && !texts.has(digest)) texts.set(digest, text)
    }
    return (value) => (isPrivate(value) ? undefined : texts.get(value.digest))
  }

  #load(digests: readonly string[]): Promise<Map<string, string>> {
    return this.#texts.load(digests, () => this.faults.add("a shared text"))
  }
}
