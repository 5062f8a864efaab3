import { expect, test } from "vitest"
import { costUsd, modelFor } from "../src/index.ts"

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

test.each([
  ["claude-opus-9", "claude-opus-5-6"],
  ["us.anthropic.claude-haiku-5-7-v1:0", "claude-haiku-5-5"],
  ["claude-sonnet-5-1", "claude-sonnet-5"],
  ["claude-saga-6", "claude-opus-5-6"],
  ["gpt-6.3-astra", "gpt-6.1-sol"],
  ["gpt-latest", "gpt-6.1-sol"],
  ["gpt-5.6", "gpt-5.6-sol"],
  ["gpt-5.1-codex", "gpt-5.1"],
  ["gpt-5-chat-latest", "gpt-5"],
])("%s takes after %s, but has no price", (id, relative) => {
  expect(modelFor(id)).toEqual({ ...modelFor(relative), price: null })
})

test.each(["claude-3-7-sonnet", "claude-opus-4-1", "gpt-3.5-turbo", "gpt-oss-120b", "deepseek-v4", "Qwen3-Claude-5.6"])(
  "%s takes after no newer model, and keeps its thinking",
  (id) => {
    expect(modelFor(id)).toMatchObject({ systemMessages: false, bindsThinking: false, breakpoints: false, price: null })
  },
)
