import { InvalidArgumentError } from "commander"

/** Parses an option's value. */
export function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError("Give a whole number, such as 4000.")
  return Number(value)
}
