import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { expect, test } from "vitest"
import {
  attempt,
  InvalidInputError,
  kindOf,
  messageOf,
  optionsGuard,
  PositiveDuration,
  toMillis,
} from "../src/index.ts"

const check = optionsGuard("a store", Schema.Struct({ timeout: Schema.optional(PositiveDuration) }))

test("a duration is milliseconds or words, and is rounded up", () => {
  for (const timeout of [undefined, 1, "5 minutes"]) expect(() => check({ timeout })).not.toThrow()
  expect([toMillis("5 minutes"), toMillis(0.2)]).toEqual([300_000, 1])
})

test.each([0, -1, Number.NaN, Number.POSITIVE_INFINITY, "soon"])(
  "%s is refused as a duration, on one line",
  (timeout) => {
    expect(() => check({ timeout })).toThrow(InvalidInputError)
    expect(() => check({ timeout })).toThrow(/^The options of a store are not valid\. .*positive, finite.*timeout.*$/)
  },
)

test("a misspelt option is refused by name, and the right names are given", () => {
  expect(() => check({ timeOut: 5 })).toThrow('There is no field "timeOut" here. The fields are: timeout.')
  expect(() => check(undefined)).toThrow("Expected an object. Its fields are: timeout.")
})

test("a thrown error becomes a failure that Effect can catch by its tag", () => {
  const caught = attempt(() => check(null)).pipe(Effect.catchTag("InvalidInputError", () => Effect.succeed("caught")))
  expect(Effect.runSync(caught)).toBe("caught")
})

test("a value is named by its kind and never shown", () => {
  const kinds = ["secret", "", ["secret"], { secret: 1 }, 7, null].map(kindOf)
  expect(kinds).toEqual(["a string", "an empty string", "an array", "an object", "a number", "null"])
})

test("whatever was thrown has a message", () => {
  expect([new Error("down"), new RangeError(), "text"].map(messageOf)).toEqual(["down", "RangeError", "text"])
})
