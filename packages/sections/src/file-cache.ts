import { type Stats, statSync } from "node:fs"
import { LRUCache } from "lru-cache"

/** Names a file or folder that a value depends on, whether or not it exists. Null: the value must not be kept. */
export type Watch = (path: string | null) => void

interface Entry<Value> {
  readonly value: Value
  readonly stamps: ReadonlyArray<readonly [path: string, stats: Stats | undefined]>
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** No program can set a file's change time back, as it can the modification time. */
function same(a: Stats | undefined, b: Stats | undefined): boolean {
  return a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino
}

/** A second write within one tick of the file system's clock leaves the same times. Some tick every two seconds. */
function settled(stats: Stats | undefined, at: number): boolean {
  return !stats || at - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2100 : 50)
}

/** Values made from files. Each is kept for as long as a `stat` of those files shows no change. */
export class FileCache<Value extends string | readonly string[]> {
  readonly #entries = new LRUCache<string, Entry<Value>>({
    maxSize: 16_000_000,
    sizeCalculation: ({ value, stamps }) => String(value).length + 400 * (stamps.length + 1),
  })

  /** `load` must watch a path before it reads it, unless it knows that the path exists. */
  async get(key: string, load: (watch: Watch) => Promise<Value>): Promise<Value> {
    const held = this.#entries.get(key)
    if (held?.stamps.every(([path, stats]) => same(stats, statOf(path)))) return held.value
    this.#entries.delete(key)
    const start = Date.now()
    const stamps = new Map<string, Stats | undefined>()
    let keep = true
    const value = await load((path) => {
      if (path === null) keep = false
      else if (!stamps.has(path)) stamps.set(path, statOf(path))
    })
    if (keep && [...stamps.values()].every((stats) => settled(stats, start))) {
      this.#entries.set(key, { value, stamps: [...stamps] })
    }
    return value
  }
}
