import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { isObject } from "effect/Predicate"
import * as Schema from "effect/Schema"
import { InvalidInputError } from "./errors.ts"

/** Milliseconds, or a string such as `"5 minutes"`. */
export type DurationInput = Duration.Input

function millisOf(input: unknown): number {
  const duration = Duration.fromInput(input as DurationInput)
  return duration._tag === "Some" ? Duration.toMillis(duration.value) : Number.NaN
}

export const PositiveDuration = Schema.declare(
  (input): input is DurationInput => millisOf(input) > 0 && Number.isFinite(millisOf(input)),
  { expected: 'a positive, finite duration: milliseconds, or a string such as "5 minutes"' },
)

export const AnyFunction = Schema.declare(
  (input): input is (...args: never) => unknown => typeof input === "function",
  {
    expected: "a function",
  },
)

export function toMillis(input: DurationInput): number {
  return Math.ceil(Duration.toMillis(input))
}

/** What is wrong with a value's own keys. Schema's words for this would not say which keys there are. */
function problemWithKeys(known: readonly string[], input: unknown): string | undefined {
  if (!isObject(input)) return `Expected an object. Its fields are: ${known.join(", ")}.`
  const unknown = Object.keys(input).find((key) => !known.includes(key))
  if (unknown === undefined) return undefined
  return `There is no field ${JSON.stringify(unknown.slice(0, 100))} here. The fields are: ${known.join(", ")}.`
}

/** Makes a function that says on one line what is wrong with a value, if anything is. Unknown keys are wrong. */
export function checker(schema: Schema.ConstraintDecoder<unknown>): (input: unknown) => string | undefined {
  const decode = Schema.decodeUnknownResult(schema, { onExcessProperty: "error" })
  const known = "fields" in schema ? Object.keys(schema.fields as object) : undefined
  return (input) => {
    const result = decode(input)
    if (result._tag === "Success") return undefined
    return (known && problemWithKeys(known, input)) ?? result.failure.message.replace(/(?<!\s)\s*\n\s*/g, " ")
  }
}

/** Makes a function that throws an `InvalidInputError` for options that do not fit the schema. */
export function optionsGuard(owner: string, schema: Schema.ConstraintDecoder<unknown>): (input: unknown) => void {
  const check = checker(schema)
  return (input) => {
    const problem = check(input)
    if (problem) throw new InvalidInputError({ message: `The options of ${owner} are not valid. ${problem}` })
  }
}

/** Runs checks that throw `E` as an effect that fails with it. */
export function attempt<A, E>(run: () => A): Effect.Effect<A, E> {
  return Effect.try({ try: run, catch: (error) => error as E })
}
