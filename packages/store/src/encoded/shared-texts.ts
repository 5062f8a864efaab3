import { digest as digestOf } from "@warmline/layout"
import { textWeight } from "@warmline/ledger"
import { LRUCache } from "lru-cache"
import type { Space } from "../store.ts"
import { type Backend, lifetime } from "./backend.ts"

interface Copy {
  /** Undefined until this process has read or computed it. */
  readonly text: string | undefined
  /** The store held something else under this digest, so it must be written, not just renewed. */
  readonly damaged?: boolean
  /** The latest renewal, which may still be on its way. */
  kept?: { readonly at: number; readonly ttl: number; readonly era: number; readonly done: Promise<void> } | undefined
}

/**
 * The texts that sessions share, stored once by digest, with this process's copies of them.
 * A text is given a tenth more time than a session, and whoever renews a session also renews its texts unless it did
 * so within the last twentieth. So a text outlives every session that points to it.
 */
export class SharedTexts {
  readonly #backend: Backend
  readonly #copies = new LRUCache<string, Copy>({
    max: 4096,
    maxSize: 2 ** 25,
    sizeCalculation: (copy) => 1 + textWeight(copy.text),
  })
  #era = 0

  constructor(backend: Backend) {
    this.#backend = backend
  }

  /** Stops trusting that earlier renewals still hold, after a sign that the store lost data. */
  doubt(): void {
    this.#era++
  }

  /** The texts that could be found. `onDamage` is called for each that does not match its digest. */
  async load(space: Space, digests: Iterable<string>, onDamage: () => void): Promise<Map<string, string>> {
    const texts = new Map<string, string>()
    const fetch = async (digest: string): Promise<void> => {
      const text = await this.#backend.text(space, digest)
      const sound = text !== undefined && digestOf(text) === digest
      const copy = this.#copies.get(digest + space.name)
      const damaged = text !== undefined && !sound
      const known = copy?.text ?? (sound ? text : undefined)
      if (!sound || copy?.text === undefined) this.#copies.set(digest + space.name, { text: known, damaged })
      if (known !== undefined) texts.set(digest, known)
      if (damaged) onDamage()
    }
    const absent = new Set<string>()
    for (const digest of digests) {
      const text = this.#copies.get(digest + space.name)?.text
      if (text === undefined) absent.add(digest)
      else texts.set(digest, text)
    }
    await Promise.all(Array.from(absent, fetch))
    return texts
  }

  /** Resolves once these texts are in the store for longer than a session. One that is gone is written again. */
  async keep(
    space: Space,
    values: Iterable<{ readonly digest: string; readonly text?: string | null }>,
  ): Promise<void> {
    const now = this.#backend.now(space)
    const ttl = lifetime(space.sessionTtl * 1.1)
    // The cap of a minute is how soon a text that the server evicted is put back.
    const trusted = Math.min(space.sessionTtl / 20, 60_000)
    const renewals: Array<Promise<void>> = []
    for (const { digest, text } of values) {
      let copy = this.#copies.get(digest + space.name)
      if (!copy || (copy.text === undefined && text)) {
        copy = { text: text ?? undefined, damaged: copy?.damaged ?? false }
        this.#copies.set(digest + space.name, copy)
      }
      let { kept } = copy
      if (kept?.era !== this.#era || kept.ttl < ttl || Math.abs(now - kept.at) >= trusted) {
        kept = { at: now, ttl, era: this.#era, done: this.#renew(space, digest, copy, ttl) }
        copy.kept = kept
      }
      renewals.push(kept.done)
    }
    await Promise.all(renewals)
  }

  async #renew(space: Space, digest: string, copy: Copy, ttl: number): Promise<void> {
    const rewrite = copy.damaged && copy.text !== undefined
    try {
      const there = await this.#backend.keepText(space, digest, ttl, rewrite ? copy.text : undefined)
      if (!there && copy.text !== undefined) await this.#backend.keepText(space, digest, ttl, copy.text)
    } catch (error) {
      copy.kept = undefined
      throw error
    }
    if (rewrite) this.#copies.set(digest + space.name, { ...copy, damaged: false })
  }
}
