import { InvalidInputError, kindOf } from "@warmline/errors"
import type { Describe } from "@warmline/ledger"
import type { Catalog } from "../registry/catalog.ts"

/** Asks a section for its own wording of a change. If that fails, the error is reported and the section goes whole. */
export function changeDescriber(catalog: Catalog["Service"], onError: (error: Error) => void): Describe {
  return (name, previous, current) => {
    try {
      const describeChange = catalog.get(name)?.describeChange
      if (!describeChange) return undefined
      const wording: unknown = describeChange(previous, current)
      if (typeof wording === "string" || wording === null || wording === undefined) return wording ?? null
      // A promise that rejects is reported like a throw.
      const message = `The describeChange of section ${JSON.stringify(name)} returned ${kindOf(wording)}, so the section was sent whole. Return a string or null, and not in a promise.`
      Promise.resolve(wording).then(() => onError(new InvalidInputError({ section: name, message })), onError)
      return null
    } catch (error) {
      onError(error as Error)
      return null
    }
  }
}
