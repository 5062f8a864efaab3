import type { LogItem, Note, StoredTool } from "./items.ts"
import type { Value } from "./values.ts"

// Upper estimates of the heap that a ledger takes. Tests compare them with the real heap.

/** One character outside Latin-1 makes every character of a string take two bytes. */
export function textWeight(text: string | null | undefined): number {
  return text ? text.length * (/[\u0100-\uffff]/.test(text) ? 2 : 1) : 0
}

/** Whether all sessions point to the same value. One that a session computed after a reset is its own. */
function isCommon(value: Value): boolean {
  return value.section.tier === "global" && !("resetCount" in value && value.resetCount !== 0)
}

/** The weight of a value apart from its text. */
export function valueOverhead(value: Value): number {
  return isCommon(value) ? 80 : 360
}

function notesOf(item: LogItem): readonly Note[] {
  return item.type === "checkpoint" ? [...(item.notes ?? []), ...(item.passing ?? [])] : []
}

export function itemValues(item: LogItem): readonly Value[] {
  if (item.type === "baseline") return item.values
  return notesOf(item).flatMap((note) => note.values)
}

function toolsWeight(tools: readonly StoredTool[] = []): number {
  return tools.reduce((sum, { json }) => sum + textWeight(json) + 200, 0)
}

/** The weight of a log item apart from its values and blocks. */
export function itemOverhead(item: LogItem): number {
  if (item.type === "tools") return 400 + toolsWeight(item.tools)
  if (item.type !== "checkpoint") return item.type === "reply" ? 400 : 1_300
  const own = 1_500 + 10 * (item.trail?.length ?? 0) + 100 * Object.keys(item.paces ?? {}).length
  return notesOf(item).reduce((sum, note) => sum + textWeight(note.text) + toolsWeight(note.tools?.define) + 600, own)
}

/** The global block is left out, like the text of its values. */
export function itemWeight(item: LogItem): number {
  const blocks = item.type === "baseline" ? item.blocks.filter(({ tier }) => tier !== "global") : []
  return blocks.reduce((sum, { text }) => sum + textWeight(text), itemOverhead(item) + valuesWeight(itemValues(item)))
}

/** Text that all sessions point to is left out. */
function valuesWeight(values: readonly Value[]): number {
  let weight = 0
  for (const value of values) weight += valueOverhead(value) + (isCommon(value) ? 0 : textWeight(value.text))
  return weight
}
