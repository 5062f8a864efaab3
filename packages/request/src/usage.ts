import type { Billing, Usage } from "@warmline/models"

export type Tokens = number | null | undefined

/** A count from a response, where anything but a positive number means none. Some log stores quote their numbers. */
export function tokens(value: unknown): number {
  const count = typeof value === "string" ? Number(value) : value
  return typeof count === "number" && count > 0 && count <= Number.MAX_SAFE_INTEGER ? count : 0
}

/** An amount of dollars from a response or a log. */
export function dollars(value: unknown): number | undefined {
  return value === 0 ? 0 : tokens(value) || undefined
}

/** The fields in which gateways state their charge. */
export interface StatedCost {
  readonly cost?: unknown
  /** OpenRouter's `cost` is only its fee when the user brings their own key. */
  readonly is_byok?: boolean | null
  readonly cost_details?: { readonly upstream_inference_cost?: unknown } | null
  /** xAI's, in ten-billionths of a dollar. */
  readonly cost_in_usd_ticks?: unknown
}

export function statedUsdOf({ cost, is_byok, cost_details, cost_in_usd_ticks }: StatedCost): number | undefined {
  if (!is_byok) return dollars(cost) ?? (tokens(cost_in_usd_ticks) / 1e10 || undefined)
  const upstream = dollars(cost_details?.upstream_inference_cost)
  return upstream ? upstream + (dollars(cost) ?? 0) : undefined
}

/** Gives undefined for a call about whose price there is nothing to say, as for most. */
export function billingIfAny(billing: Billing): Billing | undefined {
  const { passes, tier, regional, webSearches, statedUsd } = billing
  if (!(passes || tier || regional || webSearches || statedUsd !== undefined)) return undefined
  return Object.fromEntries(Object.entries(billing).filter(([, value]) => value !== undefined))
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
