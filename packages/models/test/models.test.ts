import { expect, test } from "vitest"
import { costUsd, modelFor } from "warmline"

test.each([
  "claude-haiku-4-5-20251001",
  "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  "anthropic.claude-haiku-4-5",
  "anthropic/claude-haiku-4.5",
  "claude-haiku-4-5@20251001",
])("%s is found in the table", (id) => {
  expect(modelFor(id)).toBe(modelFor("claude-haiku-4-5"))
})

test.each(["claude-next", "constructor", ""])("the unknown model %j gets safe defaults and no price", (id) => {
  expect(modelFor(id)).toMatchObject({ systemMessages: false, bindsThinking: true, breakpoints: false })
  expect(costUsd(modelFor(id), { uncached: 1, written: 0, read: 0, output: 0 })).toBeNull()
})

test("an override changes only the fields that it names", () => {
  const model = modelFor("claude-opus-5-5-20260101", { "claude-opus-5-5": { minimum: 64 } })
  expect(model).toEqual({ ...modelFor("claude-opus-5-5"), minimum: 64 })
})

test("each kind of token has its own price", () => {
  const usage = { uncached: 1e6, written: 3e6, writtenLong: 1e6, read: 1e6, output: 1e6 }
  expect(costUsd(modelFor("claude-opus-5-5"), usage)).toBeCloseTo(4 + 2 * 5 + 8 + 0.2 + 20)
})

test("a long request is billed whole at the higher price", () => {
  const cost = (uncached) => costUsd(modelFor("claude-haiku-5-5"), { uncached, written: 0, read: 0, output: 0 })
  expect([cost(100_000), cost(200_000)]).toEqual([0.01, 0.1])
})
