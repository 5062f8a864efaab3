import type { Usage } from "@warmline/models"

export type Tokens = number | null | undefined

/** A count from a response, where anything but a positive number means none. Some log stores quote their numbers. */
export function tokens(value: unknown): number {
  const count = typeof value === "string" ? Number(value) : value
  return typeof count === "number" && count > 0 && count <= Number.MAX_SAFE_INTEGER ? count : 0
}

export function inputTokens(usage: Usage): number {
  return usage.uncached + usage.written + usage.read
}

interface Counts {
  readonly input: Tokens
  readonly written?: Tokens
  readonly writtenLong?: Tokens
  readonly read: Tokens
  readonly output: Tokens
}

/** For a provider whose `input` leaves out what was written and read. */
export function usageFromParts(counts: Counts): Usage {
  const written = tokens(counts.written)
  const usage = { uncached: tokens(counts.input), written, read: tokens(counts.read), output: tokens(counts.output) }
  const writtenLong = Math.min(written, tokens(counts.writtenLong))
  return writtenLong > 0 ? { ...usage, writtenLong } : usage
}

/** For a provider whose `input` includes what was written and read. */
export function usageFromTotal(counts: Counts): Usage {
  return usageFromParts({ ...counts, input: tokens(counts.input) - tokens(counts.written) - tokens(counts.read) })
}
