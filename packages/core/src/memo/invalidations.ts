import type { Declared } from "@warmline/ledger"
import { type Invalidations, maxInvalidations } from "@warmline/store"
import { type Ctx, inputKey } from "./inputs.ts"

interface Marks {
  /** The latest invalidation of the whole section. */
  whole: number
  /** The sets of keys that invalidations have named, as JSON. */
  readonly keySets: Map<string, readonly string[]>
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
  /** The invalidations of some values, by their section and scope. Oldest first. */
  readonly #scopes = new Map<string, { readonly marks: Marks; readonly seq: number }>()

  constructor(epoch: string) {
    this.epoch = epoch
  }

  /** Replies can arrive out of order, so nothing here moves backwards. */
  merge({ seq, added }: Invalidations): void {
    if (seq <= this.seq) return
    for (const mark of added.toSorted((a, b) => a.seq - b.seq)) {
      if (mark.seq <= this.seq) continue
      const marks = this.#sections.get(mark.section) ?? { whole: 0, keySets: new Map() }
      this.#sections.set(mark.section, marks)
      if (mark.scope === "") {
        marks.whole = mark.seq
        continue
      }
      const keys = mark.scope.slice(0, mark.scope.lastIndexOf("]") + 1)
      if (!marks.keySets.has(keys)) marks.keySets.set(keys, JSON.parse(keys))
      const id = `${mark.section}\n${mark.scope}`
      this.#scopes.delete(id)
      this.#scopes.set(id, { marks, seq: mark.seq })
      for (const [oldestId, oldest] of this.#scopes) {
        if (this.#scopes.size <= maxInvalidations) break
        this.#scopes.delete(oldestId)
        oldest.marks.whole = Math.max(oldest.marks.whole, oldest.seq)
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
      latest = Math.max(latest, this.#scopes.get(`${section.name}\n${json}${inputKey(keys, ctx)}`)?.seq ?? 0)
    }
    return latest
  }
}
