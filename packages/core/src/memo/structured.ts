import { kindOf } from "@warmline/errors"
import { digest } from "@warmline/layout"
import { limits } from "../registry/limits.ts"
import type { Primitive } from "../registry/section.ts"

export function isPrimitive(value: unknown): value is Primitive {
  const type = typeof value
  return type === "string" || type === "number" || type === "boolean" || type === "bigint" || value === null
}

/** Why a context's value cannot be used, worded to follow "which". */
export class Unusable {
  readonly problem: string

  constructor(problem: string) {
    this.problem = problem
  }
}

const plainData = "Pass strings, numbers, booleans, bigints and null, or arrays and plain objects of them."
const smaller = "Pass an id or a digest instead, and load the rest in `compute`."

/** An object from another realm, such as a test runner's, has another `Object.prototype`. */
function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

/** A deep copy with sorted keys and no undefined properties. Throws `Unusable`. */
function copyOf(root: unknown): unknown {
  const ancestors: object[] = []
  let values = 0
  let length = 0
  const copy = (value: unknown, key = ""): unknown => {
    length += key.length + (typeof value === "string" ? value.length : 0)
    if (++values > limits.inputValues) throw new Unusable(`holds over ${limits.inputValues} values. ${smaller}`)
    if (length > limits.inputLength) throw new Unusable(`holds over ${limits.inputLength} characters. ${smaller}`)
    if (isPrimitive(value)) return value
    const verb = ancestors.length === 0 ? "is" : "holds"
    if (typeof value !== "object") throw new Unusable(`${verb} ${kindOf(value)}. ${plainData}`)
    if (!Array.isArray(value) && !isPlain(value)) {
      throw new Unusable(`${verb} an instance of ${value.constructor?.name || "a class"}. ${plainData}`)
    }
    if (ancestors.includes(value)) throw new Unusable(`holds a cycle. ${smaller}`)
    if (ancestors.push(value) > limits.inputDepth)
      throw new Unusable(`is over ${limits.inputDepth} levels deep. ${smaller}`)
    const made = Array.isArray(value)
      ? Array.from(value, (item) => copy(item))
      : Object.fromEntries(
          Object.entries(value)
            .filter(([, item]) => item !== undefined)
            .sort(([a], [b]) => (a < b ? -1 : 1))
            .map(([name, item]) => [name, copy(item, name)]),
        )
    ancestors.pop()
    return made
  }
  return copy(root)
}

/** An array or a plain object as it was when a call was made. */
export class Structured {
  readonly digest: string
  readonly #value: unknown

  /** Throws `Unusable`. */
  constructor(value: unknown) {
    this.#value = copyOf(value)
    this.digest = digest(
      JSON.stringify(this.#value, (_, item) => (isPrimitive(item) ? `${typeof item} ${item}` : item)),
    )
  }

  /** Each compute gets its own, which it may change. */
  copy(): unknown {
    return copyOf(this.#value)
  }
}

/** A context's value in a form that the caller can no longer change. Capturing it again does nothing. */
export function capture(value: unknown): Primitive | undefined | Structured | Unusable {
  if (value === undefined || isPrimitive(value) || value instanceof Structured || value instanceof Unusable)
    return value
  try {
    return new Structured(value)
  } catch (error) {
    if (error instanceof Unusable) return error
    throw error
  }
}
