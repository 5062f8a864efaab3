import * as fc from "fast-check"
import { expect, test } from "vitest"
import { forEachValue, maxEntryLength } from "../src/importers/json-values.ts"
import { LogAudit } from "../src/importers/log-audit.ts"

async function valuesOf(chunks) {
  const values = []
  await forEachValue(chunks, (text, line, item) => values.push({ text, line, item }) > 0)
  return values
}

const layouts = [
  (objects) => objects.map((object) => JSON.stringify(object)).join("\n"),
  (objects) => objects.map((object) => JSON.stringify(object, null, 2)).join("\n"),
  (objects) => JSON.stringify(objects),
  (objects) => JSON.stringify(objects, null, "\t"),
  (objects) => `[\n${objects.map((object) => JSON.stringify(object)).join(",\n")}\n]`,
]

test("every layout gives the same objects, wherever the chunks end", async () => {
  const text = fc.string({ unit: fc.constantFrom("\\", '"', "{", "}", "[", "\n", "a", "\u2028"), maxLength: 12 })
  const objects = fc.array(fc.record({ text, inner: fc.dictionary(text, text) }), { minLength: 1, maxLength: 8 })
  const property = fc.asyncProperty(
    objects,
    fc.constantFrom(...layouts),
    fc.integer({ min: 1, max: 9 }),
    fc.boolean(),
    async (some, layout, size, onWindows) => {
      const all = [{ padding: "x".repeat(5000) }, ...some]
      const file = onWindows ? `\ufeff\r\n${layout(all).replaceAll("\n", "\r\n")}\r\n` : layout(all)
      const values = await valuesOf(file.match(new RegExp(`[^]{1,${size}}`, "g")))
      expect(values.map(({ text }) => JSON.parse(text))).toEqual(all)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 150 })
})

test("an object is known by its first line, and by its place where it shares that", async () => {
  const values = await valuesOf(['[\n  {\n"a": 1\n},\n{"b": 2}, {"c": 3}]'])
  expect(values.map(({ line, item }) => [line, item])).toEqual([
    [2, undefined],
    [5, undefined],
    [5, 2],
  ])
})

test("a line over the limit is dropped, and the next is read", async () => {
  const values = await valuesOf([...Array(129).fill("x".repeat(maxEntryLength / 128)), "\nnext"])
  expect(values.map(({ text }) => text)).toEqual([null, "next"])
})

test.each(['{"log":"', '{\n  "log": "'])(
  "a document that begins with %j is refused as it passes the limit",
  async (opening) => {
    function* endless() {
      yield opening
      for (const chunk = "x".repeat(2 ** 20); ; ) yield chunk
    }
    await expect(new LogAudit().read("big.har", endless())).rejects.toThrow(
      /big.har holds a document of more than 128 MB/,
    )
  },
)
