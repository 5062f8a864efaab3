import { type Invalidations, maxInvalidations } from "../store.ts"
import type { Declared } from "../stored.ts"
import { type Ctx, inputKey } from "./inputs.ts"

interface Marks {
  /** The latest invalidation of the whole section. */
  whole: number
  /** The sets of keys that invalidations have named, as JSON. */
  readonly keySets: Map<string, readonly string[]>
  /** Oldest first. */
  readonly scopes: Map<string, number>
}

/** Stands for the values of some context keys, without holding them. */
export function scopeOf(values: Ctx): string {
  const keys = Object.keys(values).sort()
  return keys.length === 0 ? "" : JSON.stringify(keys) + inputKey(keys, values)
}

/** This worker's copy of one epoch of a registry's invalidations. */
export class InvalidationIndex {
  readonly epoch: string
  seq = 0
  readonly #sections = new Map<string, Marks>()

  constructor(epoch: string) {
    this.epoch = epoch
  }

  /** Replies can arrive out of order, so nothing here moves backwards. */
  merge({ seq, added }: Invalidations): void {
    if (seq <= this.seq) return
    for (const mark of added.toSorted((a, b) => a.seq - b.seq)) {
      if (mark.seq <= this.seq) continue
      const marks = this.#sections.get(mark.section) ?? { whole: 0, keySets: new Map(), scopes: new Map() }
      this.#sections.set(mark.section, marks)
      if (mark.scope === "") {
        marks.whole = mark.seq
        marks.scopes.clear()
        continue
      }
      const keys = mark.scope.slice(0, mark.scope.lastIndexOf("]") + 1)
      if (!marks.keySets.has(keys)) marks.keySets.set(keys, JSON.parse(keys))
      marks.scopes.delete(mark.scope)
      marks.scopes.set(mark.scope, mark.seq)
      if (marks.scopes.size > maxInvalidations) {
        const [oldest, oldestSeq] = marks.scopes.entries().next().value as [string, number]
        marks.scopes.delete(oldest)
        marks.whole = oldestSeq
      }
    }
    this.seq = seq
  }

  /** The `seq` of the latest invalidation that reaches this section in this context, or 0. */
  latest(section: Declared, ctx: Ctx): number {
    const marks = this.#sections.get(section.name)
    if (!marks) return 0
    let latest = marks.whole
    for (const [json, keys] of marks.keySets) {
      latest = Math.max(latest, marks.scopes.get(json + inputKey(keys, ctx)) ?? 0)
    }
    return latest
  }
}
