import type { Declared } from "@warmline/ledger"
import { type Invalidations, maxInvalidations } from "@warmline/store"
import { type Ctx, inputsDigest } from "./inputs.ts"

interface SectionInvalidations {
  /** The latest invalidation of the whole section. */
  whole: number
  /** The sets of keys that invalidations have named, as JSON. */
  readonly keySets: Map<string, readonly string[]>
}

/** Stands for the values of some context keys, without holding them. */
export function scopeOf(values: Ctx): string {
  const keys = Object.keys(values).sort()
  return keys.length === 0 ? "" : JSON.stringify(keys) + inputsDigest(keys, values)
}

/** This worker's copy of one epoch of a registry's invalidations. */
export class InvalidationIndex {
  readonly epoch: string
  seq = 0
  readonly #sections = new Map<string, SectionInvalidations>()
  /** The invalidations of some values, by their section and scope. Oldest first. */
  readonly #scopes = new Map<string, { readonly ofSection: SectionInvalidations; readonly seq: number }>()

  constructor(epoch: string) {
    this.epoch = epoch
  }

  /** Replies can arrive out of order, so nothing here moves backwards. */
  merge({ seq, added }: Invalidations): void {
    if (seq <= this.seq) return
    for (const invalidation of added.toSorted((a, b) => a.seq - b.seq)) {
      if (invalidation.seq <= this.seq) continue
      const ofSection = this.#sections.get(invalidation.section) ?? { whole: 0, keySets: new Map() }
      this.#sections.set(invalidation.section, ofSection)
      if (invalidation.scope === "") {
        ofSection.whole = invalidation.seq
        continue
      }
      const keys = invalidation.scope.slice(0, invalidation.scope.lastIndexOf("]") + 1)
      if (!ofSection.keySets.has(keys)) ofSection.keySets.set(keys, JSON.parse(keys))
      const id = `${invalidation.section}\n${invalidation.scope}`
      this.#scopes.delete(id)
      this.#scopes.set(id, { ofSection, seq: invalidation.seq })
      for (const [oldestId, oldest] of this.#scopes) {
        if (this.#scopes.size <= maxInvalidations) break
        this.#scopes.delete(oldestId)
        oldest.ofSection.whole = Math.max(oldest.ofSection.whole, oldest.seq)
      }
    }
    this.seq = seq
  }

  /** The `seq` of the latest invalidation that reaches this section in this context, or 0. */
  latest(section: Declared, ctx: Ctx): number {
    const ofSection = this.#sections.get(section.name)
    if (!ofSection) return 0
    let latest = ofSection.whole
    for (const [json, keys] of ofSection.keySets) {
      latest = Math.max(latest, this.#scopes.get(`${section.name}\n${json}${inputsDigest(keys, ctx)}`)?.seq ?? 0)
    }
    return latest
  }
}
