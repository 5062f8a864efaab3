import { crc32 } from "node:zlib"
import type { LineHashes } from "./record.ts"

const maxGroups = 512
const width = 4
const base64url = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
/** A size is kept as a logarithm, in steps of about a quarter. */
const stepsPerDoubling = 3

export function hashLines(text: string): LineHashes {
  const lines = text.split("\n")
  // A power of two, so that a few more lines seldom change it.
  const span = 2 ** Math.max(0, Math.ceil(Math.log2(lines.length / maxGroups)))
  const bytes = Buffer.alloc(Math.ceil(lines.length / span) * 3)
  for (let start = 0; start < lines.length; start += span) {
    const group = span === 1 ? (lines[start] as string) : lines.slice(start, start + span).join("\n")
    const size = Math.min(63, Math.round(Math.log2(group.length + 1) * stepsPerDoubling))
    bytes.writeUIntBE(((crc32(group) & 0x3ffff) << 6) | size, (start / span) * 3, 3)
  }
  return { span, hashes: bytes.toString("base64url") }
}

function groups({ hashes }: LineHashes): string[] {
  return Array.from({ length: hashes.length / width }, (_, index) => hashes.slice(index * width, (index + 1) * width))
}

function weight(list: readonly string[]): number {
  const size = (group: string): number => base64url.indexOf(group.charAt(width - 1))
  return list.reduce((sum, group) => sum + 2 ** (size(group) / stepsPerDoubling), 0)
}

interface LineRange {
  readonly line: number
  readonly lastLine?: number
}

function rangeOf(group: number, span: number): LineRange {
  const line = group * span + 1
  return span === 1 ? { line } : { line, lastLine: line + span - 1 }
}

/** The first line that differs, counted from 1. In a long text it is somewhere from `line` to `lastLine`. */
export function firstChangedLine(a: LineHashes, b: LineHashes): LineRange | undefined {
  if (a.span !== b.span || a.hashes === b.hashes) return undefined
  let at = 0
  while (a.hashes[at] === b.hashes[at]) at++
  return rangeOf(Math.floor(at / width), b.span)
}

/** Where each run of new lines in `b` starts, after the run at the first difference. */
export function laterChangedLines(a: LineHashes, b: LineHashes): LineRange[] {
  const first = firstChangedLine(a, b)?.line ?? Number.POSITIVE_INFINITY
  const known = new Set(groups(a))
  const isNew = groups(b).map((group) => !known.has(group))
  const starts = isNew.flatMap((fresh, at) => (fresh && !isNew[at - 1] ? [rangeOf(at, b.span)] : []))
  return starts.filter(({ line }) => line > first)
}

/** About how much of `b`, from 0 to 1, is in lines that `a` has too. */
export function sharedFraction(a: LineHashes, b: LineHashes): number {
  const known = new Set(groups(a))
  const all = groups(b)
  return weight(all.filter((group) => known.has(group))) / (weight(all) || 1)
}
