import type { Reason } from "./findings.ts"
import { describePlace } from "./wording.ts"

/** One cause of a loss, and its part of it, from 0 to 1. */
export interface Share {
  readonly why: Reason
  readonly fraction: number
  /** How many of the lost tokens come before this cause. */
  readonly tokensBefore: number
}

/** The most names that `alsoChanged` holds. */
const mostNames = 10

function nameOf({ cause, section, at }: Reason): string {
  return section ?? (at ? describePlace(at) : cause)
}

/**
 * Divides the lost tokens, those from `from` up to `to`, among changes that would each have broken the cache.
 * A change alone would have lost everything from its `start` on, so each token is split evenly among the changes at or
 * before it. `causes` are in the order of their starts, and the first answers for the start of the loss.
 */
export function shareLoss(
  causes: ReadonlyArray<{ readonly why: Reason; readonly start: number }>,
  from: number,
  to: number,
): Share[] {
  const earliest = causes[0]?.start
  const relevant = causes.filter(({ start }) => start === earliest || start < to)
  const names = relevant.slice(0, mostNames + 1).map(({ why }) => nameOf(why))
  const shares: Share[] = []
  let end = to
  let tokens = 0
  for (const [index, { why, start }] of [...relevant.entries()].reverse()) {
    const begin = start === earliest ? from : Math.max(from, start)
    tokens += (end - begin) / (index + 1)
    end = begin
    const others = [...(why.alsoChanged ?? []), ...names.filter((_, at) => at !== index)].slice(0, mostNames)
    shares.push({
      why: others.length > 0 ? { ...why, alsoChanged: others } : why,
      fraction: tokens / (to - from),
      tokensBefore: begin - from,
    })
  }
  return shares.reverse()
}
