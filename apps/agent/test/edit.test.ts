import * as fc from "fast-check"
import { expect, test } from "vitest"
import { edit } from "../src/edit.ts"

test("an edit is made where the text stands exactly once, overlaps included", () => {
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "\n"), minLength, maxLength })
  const property = fc.property(text(0, 30), text(1, 5), fc.constantFrom("\n", "\r\n"), (file, find, lineEnd) => {
    const attempt = () => edit(file.replaceAll("\n", lineEnd), find, "X", "file")
    if (!file.includes(find)) expect(attempt).toThrow("does not contain")
    else if (file.indexOf(find) !== file.lastIndexOf(find)) expect(attempt).toThrow("more than once")
    else expect(attempt()).toBe(file.replace(find, "X").replaceAll("\n", lineEnd))
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test("a long edit is found in a file of spaces", () => {
  const half = " ".repeat(100_000)
  const before = " ".repeat(2_000_000)
  expect(edit(`${before}${half}x${half}`, `${half}x${half}`, "y", "file") === `${before}y`).toBe(true)
})
