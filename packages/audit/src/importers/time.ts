/** Epoch seconds stay below this until the year 5138, and epoch milliseconds passed it in 1973. */
const secondsBelow = 1e11
const yearFirst = /^\d{4}[-/]\d\d?[-/]\d\d?(?!\d)/
const monthByName = /^(?=.*\b\d{4}\b).*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i

function valid(time: number): number | undefined {
  return Number.isNaN(time) ? undefined : time
}

/** A time in epoch milliseconds. Gives undefined for what is no time or is ambiguous, as 01/02/2027 is. */
export function parseTime(value: unknown): number | undefined {
  if (typeof value === "number") {
    const time = value < secondsBelow ? value * 1000 : value
    return time >= 0 && time < secondsBelow * 1000 ? time : undefined
  }
  if (typeof value !== "string" || value.length > 80) return undefined
  const text = value.trim()
  if (yearFirst.test(text)) return valid(Date.parse(text))
  if (/^\d+(\.\d+)?$/.test(text)) return parseTime(Number(text))
  return monthByName.test(text) ? valid(Date.parse(text)) : undefined
}

/** For a server's log, in which a time without a zone is in UTC and not in the reader's own zone. */
export function parseUtcTime(value: unknown): number | undefined {
  const hasNoZone = typeof value === "string" && /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(value)
  return parseTime(hasNoZone ? `${value}Z` : value)
}
