export interface Entry {
  readonly lifetime: number
  /** The start of the last request that wrote or read it. */
  used: number
  readableAt: number
}

/** The provider's cache: which prefixes it holds, and until when. */
export class PrefixCache {
  readonly #entries = new Map<number, Entry>()
  readonly #expiry: boolean
  #sweepAt = 1024

  constructor(expiry: boolean) {
    this.#expiry = expiry
  }

  #expired(entry: Entry, now: number): boolean {
    return this.#expiry && now - entry.used >= entry.lifetime
  }

  find(key: number, now: number): Entry | undefined {
    const entry = this.#entries.get(key)
    return entry && entry.readableAt <= now && !this.#expired(entry, now) ? entry : undefined
  }

  write(key: number, lifetime: number, now: number, readableAt: number): Entry {
    if (this.#entries.size >= this.#sweepAt) {
      for (const [old, entry] of this.#entries) if (this.#expired(entry, now)) this.#entries.delete(old)
      this.#sweepAt = Math.max(1024, this.#entries.size * 2)
    }
    const held = this.#entries.get(key)
    // Of two parallel writers, the first to answer makes the entry readable.
    if (held && held.lifetime === lifetime && !this.#expired(held, now)) {
      held.used = now
      return held
    }
    const entry = { lifetime, used: now, readableAt }
    this.#entries.set(key, entry)
    return entry
  }
}
