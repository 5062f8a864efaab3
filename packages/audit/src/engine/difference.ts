import type { Place, Reason } from "../findings.ts"
import { slightDifference } from "../likeness.ts"
import { firstChangedLine } from "../lines.ts"
import type { SectionState } from "../outline.ts"
import type { BlockRecord, ToolRecord } from "../record.ts"
import { inputTokens } from "../usage.ts"
import { type Call, changedSetting, type Head, historyOf, lastMarker, parting, recent } from "./call.ts"
import type { Predecessor } from "./lineage.ts"

/** The first index at which two lists differ, or -1. */
function firstDifference<Item>(a: readonly Item[], b: readonly Item[], key: (item: Item) => string): number {
  const at = a.findIndex((item, index) => index >= b.length || key(item) !== key(b[index] as Item))
  return at === -1 && b.length > a.length ? a.length : at
}

function sameItems<Item>(a: readonly Item[], b: readonly Item[], key: (item: Item) => string): boolean {
  return a.map(key).sort().join() === b.map(key).sort().join()
}

/** Of the two items that stand at the first difference, the one that caused it. */
function culprit<Item extends { readonly name: string }>(
  before: readonly Item[],
  after: readonly Item[],
  index: number,
): { item: Item; change: Reason["change"] } {
  const [old, now] = [before[index], after[index]]
  if (now && !before.some(({ name }) => name === now.name)) return { item: now, change: "added" }
  if (old && !after.some(({ name }) => name === old.name)) return { item: old, change: "removed" }
  return { item: (now ?? old) as Item, change: "edited" }
}

function toolsDifference(before: readonly ToolRecord[], after: readonly ToolRecord[]): Reason | undefined {
  const index = firstDifference(before, after, ({ hash, order }) => hash + order)
  if (index === -1) return undefined
  const { item, change } = culprit(before, after, index)
  const [old, now] = [before[index], after[index]]
  let only = old?.name === now?.name ? slightDifference(old?.likeness, now?.likeness) : undefined
  if (old?.hash === now?.hash) only = "key-order"
  else if (sameItems(before, after, ({ hash }) => hash)) only = "reordered"
  return { cause: "tools", at: { area: "tools", index, name: item.name }, change, only }
}

function sectionsOf(blocks: readonly BlockRecord[]): SectionState[] {
  return blocks.flatMap(({ sections = [] }) => sections)
}

function sectionDifference(before: readonly SectionState[], after: readonly SectionState[]): Reason | undefined {
  const key = ({ name, digest }: SectionState): string => `${digest} ${name}`
  const index = firstDifference(before, after, key)
  if (index === -1) return undefined
  const { item, change } = culprit(before, after, index)
  const [ours, theirs] = [new Set(before.map(key)), new Set(after.map(key))]
  const changed = [...after, ...before].filter((section) => !ours.has(key(section)) || !theirs.has(key(section)))
  const others = [...new Set(changed.map(({ name }) => name))].filter((name) => name !== item.name)
  return {
    cause: "section",
    section: item.name,
    reason: item.reason,
    change,
    ...(others.length > 0 && { alsoChanged: others }),
  }
}

export function systemDifference(before: readonly BlockRecord[], after: readonly BlockRecord[]): Reason | undefined {
  const index = firstDifference(before, after, ({ hash }) => hash)
  if (index === -1) return undefined
  const [old, now] = [before[index], after[index]]
  const only = sameItems(before, after, ({ hash }) => hash)
    ? "reordered"
    : slightDifference(old?.likeness, now?.likeness)
  const at = { area: "system", index } as const
  const section =
    !old?.lines && !now?.lines && sectionDifference(sectionsOf(before.slice(index)), sectionsOf(after.slice(index)))
  if (section) return { ...section, at, only }
  if (before.length !== after.length)
    return { cause: "system", at, change: after.length > before.length ? "added" : "removed" }
  const line = old?.lines && now?.lines && firstChangedLine(old.lines, now.lines)
  return { cause: "system", at: { ...at, ...line }, change: "edited", only }
}

function headDifference(before: Head | undefined, after: Head | undefined): Reason | undefined {
  if (!before || !after || before.key === after.key) return undefined
  return toolsDifference(before.tools, after.tools) ?? systemDifference(before.system, after.system)
}

function historyDifference({ call: earlier, anchor }: Predecessor, call: Call): Reason | undefined {
  const pair = parting(earlier.tip, anchor)
  if (!pair) {
    if (call.thinkingFrom <= earlier.thinkingFrom) return undefined
    return { cause: "history", at: { area: "messages" }, change: "thinking" }
  }
  const [old, now] = pair
  const marker = lastMarker(earlier)
  // What follows the last marker was never cached.
  if (earlier.request?.markersOnly && marker && (marker.area !== "messages" || marker.index < old.index))
    return undefined
  const exact = old.index === 0 || (old.before?.index === old.index - 1 && old.before.prefix === now.before?.prefix)
  const index = old.index + (call.request?.offset ?? 0)
  const at: Place = exact ? { area: "messages", index } : { area: "messages", index, orEarlier: true }
  const grown = (anchor?.index ?? 0) - (earlier.tip?.index ?? 0)
  if (grown < 0) {
    const summarised =
      now.own !== undefined && !recent(earlier.tip, 10_000).some(({ own }) => own === undefined || own === now.own)
    if (summarised && inputTokens(call.usage) < inputTokens(earlier.usage) / 2)
      return { cause: "compaction", at, event: "compact" }
    return { cause: "history", at, change: old.index <= 2 ? "dropped" : "removed" }
  }
  if (grown > 0) return { cause: "history", at, change: "added" }
  if (historyOf(old) !== historyOf(now)) {
    return {
      cause: "history",
      at,
      change: "edited",
      only: exact ? slightDifference(old.likeness, now.likeness) : undefined,
    }
  }
  if (old.thinking !== now.thinking) return { cause: "history", at, change: "thinking" }
  return { cause: "history", at, change: "edited", only: "key-order" }
}

/** The first thing in the provider's order that differs between a call and its predecessor. */
export function difference(predecessor: Predecessor, call: Call): Reason | undefined {
  const earlier = predecessor.call
  if (earlier.model !== call.model) return { cause: "model", at: { area: "model", name: call.model } }
  const head = headDifference(earlier.head, call.head)
  if (head) return head
  const name = earlier.request && call.request && changedSetting(earlier, call)
  if (name) return { cause: "settings", at: { area: "settings", name } }
  return predecessor.how === "restarts" ? undefined : historyDifference(predecessor, call)
}
