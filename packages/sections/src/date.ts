import type { Primitive } from "@warmline/core"
import { InvalidInputError } from "@warmline/errors"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import { type Overrides, overridesReader, type ReadyMade } from "./ready-made.ts"

export interface CurrentDateOptions<Key extends string = never> extends Overrides {
  /** An IANA name, such as `"Europe/Paris"`. Default: the zone of this process. */
  readonly timeZone?: string
  /** The context key that holds each session's own zone. Where its value is null, `timeZone` applies. */
  readonly timeZoneKey?: Key
}

const overridesOf = overridesReader("currentDate", {
  timeZone: Schema.optional(Schema.String),
  timeZoneKey: Schema.optional(Schema.String),
})

function formatIn(timeZone: string): Intl.DateTimeFormat {
  try {
    const fields = { weekday: "long", year: "numeric", month: "2-digit", day: "2-digit" } as const
    return new Intl.DateTimeFormat("en-US", { timeZone, ...fields })
  } catch {
    const message = `${JSON.stringify(timeZone.slice(0, 100))} is not a time zone. Use an IANA name, such as "Europe/Paris".`
    throw new InvalidInputError({ message })
  }
}

/** Every offset in use is a whole number of minutes, so the date holds for the minute. */
function calendarIn(timeZone: string): (now: number) => string {
  const format = formatIn(timeZone)
  let minute = Number.NaN
  let text = ""
  return (now) => {
    if (Math.floor(now / 60_000) === minute) return text
    const part = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]))
    minute = Math.floor(now / 60_000)
    text = `Today is ${part.weekday}, ${part.year}-${part.month}-${part.day} (${timeZone}).`
    return text
  }
}

/** The date, without the time. It turns over at local midnight on the registry's clock. */
export function currentDate<const Key extends string = never>(
  options: CurrentDateOptions<Key> = {},
): ReadyMade<NoInfer<Key>> {
  const overrides = overridesOf(options)
  const { timeZone = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC", timeZoneKey } = options
  const usual = calendarIn(timeZone)
  const others = new LRUCache<string, (now: number) => string>({ max: 500, memoMethod: calendarIn })
  const calendarFor = (zone: Primitive) => (zone === null ? usual : others.memo(String(zone)))
  return {
    name: "date",
    uses: timeZoneKey === undefined ? [] : [timeZoneKey],
    cacheBreak: "the date changes at midnight",
    // An earlier date, or another zone's, tells nothing that has to be taken back.
    onChange: "append",
    compute: (input, { now }) => calendarFor(timeZoneKey === undefined ? null : input[timeZoneKey])(now()),
    ...overrides,
  }
}
