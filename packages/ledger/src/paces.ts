import { editBetween } from "./changes.ts"
import { addCounts, type Counts, chanceOf, hit, trial } from "./habits.ts"
import type { ToldValue } from "./items.ts"
import type { PlannerInput } from "./planner-input.ts"
import type { SectionPace } from "./planner-state.ts"
import type { CurrentValue } from "./revoke.ts"

// How often each section changes: followed in each conversation, and learned by the registry for the start of the next.

export type Paces = Readonly<Record<string, SectionPace>>

/** A change counts for this much of itself after each further request. */
const decay = 0.95
/** There is little to save on a smaller text, so it is kept unless its own conversation shows that passing it pays. */
export const smallChars = 600
/** A registry whose section names never repeat stops learning about new ones here. */
const maxCounts = 400

export const paceOf = (paces: Paces, { section }: Pick<ToldValue, "section">): SectionPace | undefined =>
  Object.hasOwn(paces, section.name) ? paces[section.name] : undefined

/** The chance that the section changes again on the next request. */
export function chanceOfChange({ changes }: SectionPace, requests: number): number {
  return changes / ((1 - decay ** requests) / (1 - decay) + 1)
}

function mustGo(last: ToldValue | undefined, { section: { onChange }, inputs, digest }: CurrentValue): boolean {
  if (!last || last.digest === digest) return false
  return onChange === "rewrite" || (last.inputs !== undefined && last.inputs !== inputs && onChange !== "append")
}

/** How often each section has been changing, this request included. `sent` is what the request before it held. */
export function pacesOf(
  { present }: PlannerInput,
  before: Paces,
  sent: ReadonlyMap<string, ToldValue>,
  number: number,
): Paces {
  const paces: Array<[string, SectionPace]> = []
  for (const [name, value] of present.values) {
    const pace = paceOf(before, value)
    const last = sent.get(name)
    const hasChanged = value.digest !== (last?.digest ?? "")
    const changes = Math.round(((pace?.changes ?? 0) * decay + (hasChanged ? 1 : 0)) * 100) / 100
    if (changes < 0.1 && !pace?.paid) continue
    const changedAt = hasChanged ? number : (pace?.changedAt ?? 0)
    const stayedFor = number - (pace?.wentAt ?? 0) - 1
    const revoked = mustGo(last, value) && ({ mustGo: true, wentAt: number, stayedFor } as const)
    paces.push([name, { ...pace, changes, changedAt, ...revoked }])
  }
  return Object.fromEntries(paces)
}

/** The paces for a first request: those of the sections that other conversations have replaced at once. */
export function expectedPaces({ present, counts }: PlannerInput): Paces {
  const paces: Array<[string, SectionPace]> = []
  for (const name of present.values.keys()) {
    const isLikely = (what: string): boolean => chanceOf(counts, `${what}/${name}`, 0, 0.5) > 0.6
    if (isLikely("replaced"))
      paces.push([name, { changes: 1.5, changedAt: 0, mustGo: isLikely("revoked") || undefined }])
  }
  return Object.fromEntries(paces)
}

/** What a conversation's second request teaches for `expectedPaces`. */
export function learnPaces({ present, counts, describe }: PlannerInput, sent: ReadonlyMap<string, ToldValue>): Counts {
  const hasRoom = Object.keys(counts).length < maxCounts
  const learned = [...present.values].flatMap(([name, value]) => {
    const last = sent.get(name)
    const isRevoked = mustGo(last, value)
    const isLarge = (value.text?.length ?? 0) >= smallChars
    const isReplaced = isRevoked || (isLarge && last?.digest !== value.digest && !editBetween(last, value, describe))
    if (!(`replaced/${name} trials` in counts) && !(isReplaced && hasRoom)) return []
    const outcomes = [[`replaced/${name}`, isReplaced] as const, [`revoked/${name}`, isRevoked] as const]
    return outcomes.flatMap(([kind, hasCome]) => [trial(counts, kind), hasCome ? hit(kind) : {}])
  })
  return addCounts(...learned)
}
