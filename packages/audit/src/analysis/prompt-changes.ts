import { slightDifference } from "../records/fuzzy-hashes.ts"
import { firstChangedLine, laterChangedLines } from "../records/line-hashes.ts"
import type { BlockRecord, PartRecord, ToolRecord } from "../records/record.ts"
import type { SectionState } from "../records/sent-request.ts"
import type { Reason } from "./findings.ts"
import { describePlace } from "./wording.ts"

/** The first index at which two lists differ, or -1. */
function firstDifference<Item>(a: readonly Item[], b: readonly Item[], key: (item: Item) => string): number {
  const at = a.findIndex((item, index) => index >= b.length || key(item) !== key(b[index] as Item))
  return at === -1 && b.length > a.length ? a.length : at
}

function sameParts(a: readonly PartRecord[], b: readonly PartRecord[]): boolean {
  const hashes = (parts: readonly PartRecord[]): string[] => parts.map(({ hash }) => hash).sort()
  return hashes(a).join() === hashes(b).join()
}

/** The names of the items that only one of two lists has in this form. */
function changedNames<Item extends { readonly name: string }>(
  before: readonly Item[],
  after: readonly Item[],
  key: (item: Item) => string,
): string[] {
  const [ours, theirs] = [new Set(before.map(key)), new Set(after.map(key))]
  const changed = [...after, ...before].filter((item) => !ours.has(key(item)) || !theirs.has(key(item)))
  return [...new Set(changed.map(({ name }) => name))]
}

/** Any change to the tools loses the same tokens, so they are one cause, however many of them changed. */
export function toolsChange(before: readonly ToolRecord[], after: readonly ToolRecord[]): Reason | undefined {
  const key = ({ hash, order }: ToolRecord): string => hash + order
  const index = firstDifference(before, after, key)
  if (index === -1) return undefined
  const [old, now] = [before[index], after[index]]
  const added = now && !before.some(({ name }) => name === now.name)
  const removed = !added && old && !after.some(({ name }) => name === old.name)
  const { name } = (removed ? old : (now ?? old)) as ToolRecord
  const others = changedNames(before, after, key).filter((other) => other !== name)
  let only = old?.name === now?.name ? slightDifference(old?.likeness, now?.likeness) : undefined
  if (old?.hash === now?.hash) only = "key-order"
  else if (sameParts(before, after)) only = "reordered"
  return {
    cause: "tools",
    at: { area: "tools", index, name },
    change: added ? "added" : removed ? "removed" : "edited",
    only,
    ...(others.length > 0 && only !== "reordered" && { alsoChanged: others }),
  }
}

/** The blocks that warmline laid out, or else the app's own, each with its place in the request. */
function blocksOf(system: readonly BlockRecord[], laidOut: boolean): Array<BlockRecord & { readonly index: number }> {
  return system.flatMap((block, index) => ((block.sections !== undefined) === laidOut ? [{ ...block, index }] : []))
}

/** What changed in the system blocks that the app wrote itself: one reason for each edited block. */
export function ownBlockChanges(earlier: readonly BlockRecord[], later: readonly BlockRecord[]): Reason[] {
  const [before, after] = [blocksOf(earlier, false), blocksOf(later, false)]
  const first = firstDifference(before, after, ({ hash }) => hash)
  if (first === -1) return []
  if (before.length !== after.length) {
    const at = { area: "system", index: (after[first] ?? before[first])?.index } as const
    return [{ cause: "system", at, change: after.length > before.length ? "added" : "removed" }]
  }
  const edits = after.flatMap((now, position): Reason[] => {
    const old = before[position] as BlockRecord
    if (old.hash === now.hash) return []
    const block = { area: "system", index: now.index } as const
    const lines = old.lines && now.lines && ([old.lines, now.lines] as const)
    const others = lines ? laterChangedLines(...lines).map((line) => describePlace({ ...block, ...line })) : []
    const only = slightDifference(old.likeness, now.likeness)
    const at = { ...block, ...(lines && firstChangedLine(...lines)) }
    return [{ cause: "system", at, change: "edited", only, ...(others.length > 0 && !only && { alsoChanged: others }) }]
  })
  if (!sameParts(before, after)) return edits
  return [{ cause: "system", at: edits[0]?.at, change: "edited", only: "reordered" }]
}

/** Where the blocks that warmline laid out first differ, if they do. */
export function firstChangedBaselineBlock(
  earlier: readonly BlockRecord[],
  later: readonly BlockRecord[],
): number | undefined {
  const [before, after] = [blocksOf(earlier, true), blocksOf(later, true)]
  const first = firstDifference(before, after, ({ hash }) => hash)
  return (after[first] ?? before[first])?.index
}

/** The sections of a system prompt by name, each with the index of its block. */
export function sectionsIn(system: readonly BlockRecord[]): Map<string, SectionState & { readonly index: number }> {
  return new Map(
    system.flatMap(({ sections = [] }, index) => sections.map((section) => [section.name, { ...section, index }])),
  )
}

/** One reason for each section whose text in the system prompt differs. If none does, those that moved. */
export function sectionChanges(earlier: readonly BlockRecord[], later: readonly BlockRecord[]): Reason[] {
  const [before, after] = [sectionsIn(earlier), sectionsIn(later)]
  const oldOrder = [...before.keys()]
  const edited = changedNames([...before.values()], [...after.values()], ({ name, digest }) => `${digest} ${name}`)
  const names = edited.length > 0 ? edited : [...after.keys()].filter((name, at) => name !== oldOrder[at])
  return names.map((name) => {
    const [old, now] = [before.get(name), after.get(name)]
    const index = now?.index ?? old?.index ?? 0
    return {
      cause: "section",
      section: name,
      reason: (now ?? old)?.reason,
      change: !old ? "added" : !now ? "removed" : "edited",
      at: { area: "system", index },
      only: slightDifference(earlier[index]?.likeness, later[index]?.likeness),
    }
  })
}
