import { lineDiff } from "@warmline/ledger"

const lead = 'Lines marked "-" no longer hold, lines marked "+" are new, and the rest of the section stands.'

/**
 * Makes a `describeChange` that words a change as a unified diff, or sends the section whole if that is not much longer.
 * Each hunk is labelled with the last line before it that matches `heading`.
 */
export function asDiff(context: number, heading?: RegExp): (previous: string, current: string) => string | null {
  return (previous, current) => {
    const diff = lineDiff(previous, current, { context, heading })
    if (diff === null) return null
    const text = `${lead}\n${diff}`
    return text.length < current.length / 2 ? text : null
  }
}
