import { expect, test } from "vitest"
import { lineDiff } from "../src/line-diff.ts"

test("an edited line that stands once needs no lines around it", () => {
  expect(lineDiff("a\nb\nc", "a\nB\nc")).toBe("@@ -2,1 +2,1 @@\n-b\n+B")
})

test.each([
  ["an added line", "a\nb", "a\nnew\nb", "@@ -1,2 +1,3 @@\n a\n+new\n b"],
  ["a line that stands twice", "x\na\nx", "x\na\ny", "@@ -1,3 +1,3 @@\n x\n a\n-x\n+y"],
])("%s is placed by its neighbours", (_, previous, current, diff) => {
  expect(lineDiff(previous, current)).toBe(diff)
})

test("too many changes give no diff", () => {
  const lines = (label) => Array.from({ length: 300 }, (_, line) => `${label} ${line}`).join("\n")
  expect(lineDiff(lines("old"), lines("new"))).toBeNull()
})
