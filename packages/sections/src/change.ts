import { structuredPatch } from "diff"

const lead = 'Lines marked "-" no longer hold, lines marked "+" are new, and the rest of the section stands.'

/**
 * Makes a `describeChange` that words a change as a unified diff, or sends the section whole if that is not much longer.
 * Each hunk is labelled with the last line before it that matches `heading`.
 */
export function asDiff(context: number, heading?: RegExp): (previous: string, current: string) => string | null {
  return (previous, current) => {
    const patch = structuredPatch("", "", `${previous}\n`, `${current}\n`, "", "", { context, maxEditLength: 400 })
    if (!patch) return null
    const lines = current.split("\n")
    const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: changed }) => {
      const label = heading && lines.slice(0, newStart).findLast((line) => heading.test(line))
      // The format numbers an empty range by the line before it.
      const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`
      return [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@${label ? ` ${label}` : ""}`,
        ...changed,
      ]
    })
    const text = [lead, ...hunks].join("\n")
    return text.length < current.length / 2 ? text : null
  }
}
