import { digest } from "@warmline/layout"
import type { Declared } from "@warmline/ledger"

// Workers with different code meet in one session. These rules say whose declaration of a section counts.

/** Each id lasts only as long as its declaration. */
const ids = new WeakMap<Declared, string>()

/** Equal on all workers that declare a section alike, whenever they did so. */
export function declarationId(section: Declared): string {
  let id = ids.get(section)
  if (id === undefined) {
    const fields = Object.entries(section).filter(([field, value]) => field !== "revision" && value !== undefined)
    id = digest(JSON.stringify(fields.sort(([a], [b]) => (a < b ? -1 : 1))))
    ids.set(section, id)
  }
  return id
}

/** A section that replaces a withdrawn one ranks at least as high as that did. */
export function rankOf({ version, replaces = version }: Declared): number {
  return Math.max(version, replaces)
}

/**
 * How a worker's own declaration stands to the one that a stored value has.
 * - `same`: the value is as good as the worker's own.
 * - `wins`: the value is replaced now.
 * - `yields`: the value is carried for as long as a worker with that declaration is running.
 */
export function standing(own: Declared | undefined, stored: Declared): "same" | "wins" | "yields" {
  if (!own || rankOf(own) < rankOf(stored)) return "yields"
  if (rankOf(own) > rankOf(stored)) return "wins"
  // Old and new releases start in any order. Only a change made while a worker ran is ordered by its time.
  const changedWhileRunning = own.replaces !== undefined || stored.replaces !== undefined
  if (changedWhileRunning && (own.revision ?? 0) > (stored.revision ?? 0)) return "wins"
  if (own.reason !== undefined && !stored.withdrawn) return stored.reason === undefined ? "wins" : "same"
  return declarationId(own) === declarationId(stored) ? "same" : "yields"
}

/** Whether both compute a memoized value, and differ only in settings that leave it good, such as its layer. */
export function computesAlike(a: Declared, b: Declared): boolean {
  const plain = [a, b].every((section) => (section.textDigest ?? section.reason ?? section.replaces) === undefined)
  return plain && a.version === b.version && a.tier === b.tier && a.uses?.join("\n") === b.uses?.join("\n")
}
