import type { Totals } from "../analysis/findings.ts"

/** Made on first use: they take longer than importing the rest of warmline. */
const formats: Intl.NumberFormat[] = []

function withDigits(value: number, digits: number): string {
  formats[digits] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })
  return formats[digits].format(value)
}

export function count(value: number | null): string {
  return value === null ? "?" : withDigits(value, 0)
}

export function usd(value: number | null): string {
  if (value === null) return "?"
  const size = Math.abs(value)
  return `${value < 0 ? "-" : ""}$${withDigits(size, size > 0 && size < 0.1 ? 4 : 2)}`
}

/** A sum over the calls that have a price. A plus sign says that others have none. */
export function pricedUsd(value: number, { calls, unpricedCalls }: Pick<Totals, "calls" | "unpricedCalls">): string {
  if (unpricedCalls === 0) return usd(value)
  return unpricedCalls < calls ? `${usd(value)}+` : "?"
}

export function percent(part: number | null, total: number | null): string {
  return part === null || !total ? "?" : `${((100 * part) / total).toFixed(1)}%`
}

export function hitRate({ usage }: Pick<Totals, "usage">): string {
  return percent(usage.read, usage.read + usage.written + usage.uncached)
}

/** A time in UTC, to the second. Empty if there is none. */
export function moment(time: number | undefined): string {
  return new Date(time ?? Number.NaN).toJSON()?.slice(0, 19).replace("T", " ") ?? ""
}
