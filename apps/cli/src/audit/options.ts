import { parseTime } from "@warmline/audit"
import { InvalidArgumentError } from "commander"

export interface Limit {
  readonly amount: number
  /** Whether `amount` is a percentage of the bill, and not dollars. */
  readonly relative: boolean
}

export function parseLimit(value: string): Limit {
  const [, dollars, percentage] = /^(?:\$?(\d+|\d*\.\d+)|(\d+|\d*\.\d+)%)$/.exec(value.trim()) ?? []
  if (!dollars && !percentage)
    throw new InvalidArgumentError("Give dollars, such as 0.50, or a share of the bill, such as 5%.")
  return { amount: Number(dollars ?? percentage), relative: percentage !== undefined }
}

const units: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 }

export function parseSince(value: string): number {
  const [, amount, unit = ""] = /^(\d+) ?(m|h|d)(?:in(?:ute)?s?|ours?|ays?)?$/.exec(value) ?? []
  // A short number is more likely a year or a count of days than a moment in 1970.
  const time = amount
    ? Date.now() - Number(amount) * (units[unit] ?? 0)
    : /^\d{1,8}$/.test(value)
      ? undefined
      : parseTime(value)
  if (time === undefined)
    throw new InvalidArgumentError("Give a time, such as 2027-01-31T09:30:00Z, or an age, such as 30m, 12h or 7d.")
  return time
}

export function parseCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0.")
  return Number(value)
}
