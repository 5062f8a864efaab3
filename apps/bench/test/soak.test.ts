import { expect, test } from "vitest"
import { onSources } from "../../../packages/stores/test/processes.ts"
import { judge } from "../src/soak/model.ts"
import { soak } from "../src/soak/run.ts"

test("the model notices a stale value, a missing one and another user's text", () => {
  const floors = { release: 0, policy: 2, memory: 2, status: 0 }
  const told = "[[release all 0]] [[policy t 1]] [[memory t/bob 1]] [[memory t/ann 2]]"
  expect(judge(told, ["t", "ann", "chat"], floors).problems).toEqual([
    "foreign text: the memory of t/bob",
    "stale value: policy is edition 1, and 2 was promised",
    "stale value: status is edition -1, and 0 was promised",
  ])
})

test("a short soak finds no stale value, foreign text or refused request", { timeout: 240_000 }, async () => {
  const { counts, problems } = await soak({ turns: 4000, seed: 1, faultEvery: 150, execArgv: onSources })
  expect(problems).toEqual([])
  for (const what of ["degraded turns", "session events", "invalidations", "erasures"]) {
    expect(counts[what], what).toBeGreaterThan(0)
  }
})
