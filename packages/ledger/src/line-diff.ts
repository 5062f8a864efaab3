import { structuredPatch } from "diff/lib/patch/create.js"

/** With more changed lines than this, finding the diff takes too long and the text is better sent whole. */
const maxChangedLines = 400

type Hunk = NonNullable<ReturnType<typeof hunksOf>>[number]

function hunksOf(previous: string, current: string, context: number) {
  return structuredPatch("", "", `${previous}\n`, `${current}\n`, "", "", { context, maxEditLength: maxChangedLines })
    ?.hunks
}

/** A model cannot count lines, so it finds a hunk by the lines that it removes, if those stand in one place only. */
function placesItself({ lines }: Hunk, text: string): boolean {
  const removed = lines.flatMap((line) => (line.startsWith("-") ? [`\n${line.slice(1)}`] : [])).join("")
  const at = text.indexOf(`${removed}\n`)
  return /\S/.test(removed) && !text.includes(`${removed}\n`, at + 1)
}

export interface DiffOptions {
  /** How many unchanged lines stand around each change. By default there are none where the change can be found without. */
  readonly context?: number | undefined
  /** Each hunk is labelled with the last line before it that matches this. */
  readonly heading?: RegExp | undefined
}

/** The hunks of a unified diff from one text to another, or null if there are too many changes. */
export function lineDiff(previous: string, current: string, { context, heading }: DiffOptions = {}): string | null {
  let hunks = hunksOf(previous, current, context ?? 0)
  const framed = `\n${previous}\n`
  if (context === undefined && hunks?.some((hunk) => !placesItself(hunk, framed))) hunks = hunksOf(previous, current, 2)
  if (!hunks) return null
  const currentLines = heading ? current.split("\n") : []
  // The format numbers an empty range by the line before it.
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
      const label = currentLines.slice(0, newStart).findLast((line) => heading?.test(line))
      return [`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@${label ? ` ${label}` : ""}`, ...lines]
    })
    .join("\n")
}
