/** A slot is two words of hash and the count plus one, which is zero in a free slot. */
const words = 3

/**
 * A count for each of millions of ids, in a tenth of the memory that a `Map` of them takes. An id is kept as a 64-bit
 * hash: among ten million, the chance that any two are confused is about three in a million.
 */
export class IdCounts {
  #table = new Int32Array(1024 * words)
  #size = 0

  /** Raises the id's count to `count`, and gives what it was before, or undefined for a new id. */
  raise(id: string, count: number): number | undefined {
    let low = 0x811c9dc5
    let high = id.length
    for (let index = 0; index < id.length; index++) {
      const code = id.charCodeAt(index)
      low = Math.imul(low ^ code, 0x9e3779b1)
      low ^= low >>> 15
      high = Math.imul(high + code, 0x85ebca6b)
      high ^= high >>> 13
    }
    const before = this.#put(low, high, Math.min(count + 1, 2 ** 31 - 1))
    if (before > 0) return before - 1
    if (++this.#size > (0.75 * this.#table.length) / words) this.#grow()
    return undefined
  }

  #put(low: number, high: number, value: number): number {
    const table = this.#table
    let at = (low & (table.length / words - 1)) * words
    while (table[at + 2] !== 0 && (table[at] !== (low | 0) || table[at + 1] !== high)) at = (at + words) % table.length
    const before = table[at + 2] as number
    table[at] = low
    table[at + 1] = high
    table[at + 2] = Math.max(before, value)
    return before
  }

  #grow(): void {
    const old = this.#table
    this.#table = new Int32Array(old.length * 2)
    for (let at = 0; at < old.length; at += words) {
      if (old[at + 2] !== 0) this.#put(old[at] as number, old[at + 1] as number, old[at + 2] as number)
    }
  }
}
