import type { BaselineItem, Note, ToldValue } from "./items.ts"
import { listNotes, type NoteChain } from "./ledger.ts"
import type { CurrentValue } from "./revoke.ts"
import { type Change, changeText, type Describe } from "./wording.ts"

export const isUntrusted = ({ section }: ToldValue): boolean => section.placement === "user"
export const byName = (a: ToldValue, b: ToldValue): number => (a.section.name < b.section.name ? -1 : 1)
export const asTold = ({ section, text, digest, inputs }: CurrentValue): ToldValue => ({
  section,
  text,
  digest,
  inputs,
})

/** How the current values differ from what a baseline and its notes have told. */
export function changesSince(
  baseline: BaselineItem,
  notes: NoteChain | undefined,
  current: Iterable<CurrentValue>,
): Change[] {
  const told = new Map<string, ToldValue>()
  for (const value of baseline.values) told.set(value.section.name, value)
  for (const { note } of listNotes(notes)) for (const value of note.values) told.set(value.section.name, value)
  const changes: Change[] = []
  for (const value of current) {
    const previous = told.get(value.section.name)
    const same =
      value.digest === (previous?.digest ?? "") &&
      (value.text === null || value.section.source === previous?.section.source)
    if (!same) changes.push({ value: asTold(value), previous })
  }
  return changes.sort((a, b) => byName(a.value, b.value))
}

/** A change that a request is the first to tell, and the length of its wording. */
export interface Told {
  readonly section: string
  readonly chars: number
}

/** One note for the changes to untrusted sections, and one for the others. */
export function writeNotes(
  changes: readonly Change[],
  { at, systemMessages, describe }: { at: number; systemMessages: boolean; describe: Describe },
): { readonly notes: Note[]; readonly told: Told[] } {
  const notes: Note[] = []
  const told: Told[] = []
  for (const untrusted of [true, false]) {
    const group = changes.filter(({ value }) => isUntrusted(value) === untrusted)
    if (group.length === 0) continue
    const texts = group.map((change) => {
      const text = changeText(change, describe)
      told.push({ section: change.value.section.name, chars: text.length })
      return text
    })
    const role = systemMessages && !untrusted ? "system" : "user"
    notes.push({ at, role, text: texts.join("\n"), values: group.map(({ value }) => value) })
  }
  return { notes, told }
}
