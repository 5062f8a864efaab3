import { onSources } from "@warmline/test-support/processes"
import { expect, test } from "vitest"
import { judge, judgeNotice } from "../src/soak/model.ts"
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

test("the model lets an edited text change only once its release has stopped, and then insists", () => {
  const stopped = (minutes) => (release) => (release === 1 ? minutes * 60_000 : 0)
  expect(judgeNotice(2, 1, stopped(5))).toEqual([expect.stringContaining("flap")])
  expect([judgeNotice(1, 1, stopped(5)), judgeNotice(2, 1, stopped(10))]).toEqual([[], []])
  expect(judgeNotice(1, 1, stopped(11))).toEqual([expect.stringContaining("stale")])
})

test("a short soak finds no stale value, foreign text or refused request", { timeout: 240_000 }, async () => {
  const { counts, problems } = await soak({ turns: 4000, seed: 1, faultEvery: 150, execArgv: onSources })
  expect(problems).toEqual([])
  for (const what of ["degraded turns", "session events", "invalidations", "erasures"]) {
    expect(counts[what], what).toBeGreaterThan(0)
  }
})
