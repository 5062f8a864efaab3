import { digest as digestOf } from "@warmline/layout"
import { textWeight } from "@warmline/ledger"
import { LRUCache } from "lru-cache"
import type { Awaitable, Namespace } from "../store.ts"
import { backendNow, lifetime, type StoreBackend } from "./backend.ts"

/** A shared text, or only its digest. */
type TextRef = { readonly digest: string; readonly text?: string | null }

interface CachedText {
  /** Undefined until this process has read or computed it. */
  readonly text: string | undefined
  /** When it was last found whole in the store, or put there. */
  seen?: { readonly at: number; readonly generation: number } | undefined
  /** The latest renewal. */
  renewal?: { readonly at: number; readonly ttl: number; readonly generation: number } | undefined
  /** The latest renewal's answer, while that is on its way. */
  renewing?: Promise<void> | undefined
}

/**
 * The texts that sessions share, stored once by digest, with this process's copies of them.
 * A text is given a tenth more time than a session, and whoever renews a session also renews its texts unless it did
 * so within the last twentieth. So a text outlives every session that points to it.
 */
export class SharedTexts {
  readonly #backend: StoreBackend
  readonly #namespace: Namespace
  readonly #cache: LRUCache<string, CachedText>
  /** Rises when the store may have lost data. A renewal from an earlier generation no longer counts. */
  #generation = 0

  constructor(backend: StoreBackend, namespace: Namespace, maxBytes: number) {
    this.#backend = backend
    this.#namespace = namespace
    this.#cache = new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ text }) => 500 + textWeight(text) })
  }

  /** Stops trusting that earlier renewals still hold, after a sign that the store lost data. */
  distrustRenewals(): void {
    this.#generation++
  }

  /** Takes texts that the store has just sent unasked. */
  receive(texts: readonly string[]): void {
    for (const text of texts) {
      const digest = digestOf(text)
      if (!this.#cache.has(digest)) this.#cache.set(digest, { text, seen: this.#sighting() })
    }
  }

  /** The texts that could be found. `onDamage` is called for each that does not match its digest. */
  async load(digests: Iterable<string>, onDamage: () => void): Promise<Map<string, string>> {
    const texts = new Map<string, string>()
    const fetch = async (digest: string): Promise<void> => {
      const text = await this.#backend.text(this.#namespace, digest)
      const sound = text !== undefined && digestOf(text) === digest
      const cached = this.#cache.get(digest)
      const known = cached?.text ?? (sound ? text : undefined)
      const seen = sound ? this.#sighting() : undefined
      if (!sound || cached?.text === undefined) this.#cache.set(digest, { text: known, seen })
      if (known !== undefined) texts.set(digest, known)
      if (text !== undefined && !sound) onDamage()
    }
    const absent = new Set<string>()
    for (const digest of digests) {
      const text = this.#cache.get(digest)?.text
      if (text === undefined) absent.add(digest)
      else texts.set(digest, text)
    }
    await Promise.all(Array.from(absent, fetch))
    return texts
  }

  /** Keeps these texts, and makes a write that points to them. It waits first only if a reader could miss a text. */
  async keepFor<Result>(values: readonly TextRef[], write: () => Awaitable<Result>): Promise<Result> {
    const kept = this.keep(values)
    if (!this.#backend.keepsOrder?.(this.#namespace) && !values.every(({ digest }) => this.#isStored(digest)))
      await kept
    const [, result] = await Promise.all([kept, (async () => write())()])
    return result
  }

  /** Resolves once these texts are in the store for longer than a session. One that is gone is written again. */
  async keep(values: Iterable<TextRef>): Promise<void> {
    const now = backendNow(this.#backend, this.#namespace)
    const ttl = lifetime(this.#namespace.sessionTtl * 1.1)
    // The cap of a minute is how soon a text that the server evicted is put back.
    const trusted = Math.min(this.#namespace.sessionTtl / 20, 60_000)
    const renewals: Array<Promise<void>> = []
    for (const { digest, text } of values) {
      let cached = this.#cache.get(digest)
      if (!cached || (cached.text === undefined && text)) {
        cached = { text: text ?? undefined }
        this.#cache.set(digest, cached)
      }
      const { renewal } = cached
      if (renewal?.generation !== this.#generation || renewal.ttl < ttl || Math.abs(now - renewal.at) >= trusted) {
        cached.renewal = { at: now, ttl, generation: this.#generation }
        cached.renewing = this.#renew(digest, cached, ttl)
      }
      if (cached.renewing) renewals.push(cached.renewing)
    }
    await Promise.all(renewals)
  }

  #sighting(): CachedText["seen"] {
    return { at: backendNow(this.#backend, this.#namespace), generation: this.#generation }
  }

  #isStored(digest: string): boolean {
    const seen = this.#cache.peek(digest)?.seen
    const age = backendNow(this.#backend, this.#namespace) - (seen?.at ?? 0)
    return seen?.generation === this.#generation && Math.abs(age) < this.#namespace.sessionTtl / 20
  }

  /** A text that is thought to be there is sent only if it turns out not to be. */
  async #renew(digest: string, cached: CachedText, ttl: number): Promise<void> {
    const text = this.#isStored(digest) ? undefined : cached.text
    const [seen, { renewal }] = [this.#sighting(), cached]
    try {
      const there = await this.#backend.keepText(this.#namespace, digest, ttl, text)
      if (!there) cached.seen = undefined
      if (!there && cached.text !== undefined) await this.#backend.keepText(this.#namespace, digest, ttl, cached.text)
      if (cached.text !== undefined) cached.seen = seen
      if (cached.renewal === renewal) cached.renewing = undefined
    } catch (error) {
      cached.renewal = undefined
      throw error
    }
  }
}
