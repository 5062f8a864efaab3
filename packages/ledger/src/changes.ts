import { cleanText } from "@warmline/layout"
import type { BaselineItem, ToldValue } from "./items.ts"
import { type Checkpoint, listNotes, type NoteChain } from "./ledger.ts"
import { lineDiff } from "./line-diff.ts"
import type { CurrentValue } from "./revoke.ts"
import { type Describe, sectionText } from "./wording.ts"

/** At most this many edits follow a whole text, so that the model need not piece it together from far apart. */
export const maxEdits = 10
/** A shorter text is sent whole, unless its section words its own changes. */
const shortestDiffed = 1_000

export const isUntrusted = ({ section }: Pick<ToldValue, "section">): boolean => section.placement === "user"
export const byName = (a: ToldValue, b: ToldValue): number => (a.section.name < b.section.name ? -1 : 1)
export const asTold = ({ section, text, digest, inputs }: CurrentValue): ToldValue => ({
  section,
  text,
  digest,
  inputs,
})

/** A value that is still to be told. */
export interface Change {
  /** Null text is a removal. */
  readonly value: ToldValue
  /** What the note says about it. */
  readonly wording: string
}

/** By section name, the latest value that a baseline and its notes have told. */
export function toldBy(baseline: BaselineItem, notes: NoteChain | undefined): Map<string, ToldValue> {
  const told = new Map<string, ToldValue>()
  for (const value of baseline.values) told.set(value.section.name, value)
  for (const { note } of listNotes(notes)) for (const value of note.values) told.set(value.section.name, value)
  return told
}

/** The same for all that a checkpoint's request held. */
export function sentBy({ baseline, notes, item }: Checkpoint): Map<string, ToldValue> {
  const sent = toldBy(baseline, notes)
  for (const note of item.passing ?? []) for (const value of note.values) sent.set(value.section.name, value)
  return sent
}

/** How one text becomes another, in the section's own words or as a diff that is much shorter. Otherwise null. */
export function editBetween(
  previous: ToldValue | undefined,
  { section, text }: ToldValue,
  describe: Describe,
): string | null {
  if (!previous?.text || text === null || previous.text === text) return null
  const own = describe(section.name, previous.text, text)
  if (own !== undefined || text.length < shortestDiffed) return cleanText(own ?? null)
  const diff = lineDiff(previous.text, text)
  return diff !== null && diff.length < text.length * 0.4 ? diff : null
}

/** How the current values differ from those that were told. */
export function changesSince(
  told: ReadonlyMap<string, ToldValue>,
  current: Iterable<CurrentValue>,
  describe: Describe,
): Change[] {
  const changes: Change[] = []
  for (const value of current) {
    const previous = told.get(value.section.name)
    const isSame =
      value.digest === (previous?.digest ?? "") &&
      (value.text === null || value.section.source === previous?.section.source)
    if (isSame) continue
    const edits = previous?.edits ?? 0
    const edit = edits < maxEdits ? editBetween(previous, value, describe) : null
    const wording = sectionText(value, edit)
    changes.push({
      value: { ...asTold(value), why: value.why, chars: wording.length, edits: edit === null ? undefined : edits + 1 },
      wording,
    })
  }
  return changes.sort((a, b) => byName(a.value, b.value))
}
