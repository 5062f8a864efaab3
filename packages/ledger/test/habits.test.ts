import { modelFor } from "@warmline/models"
import { expect, test } from "vitest"
import { addCounts, chanceOf, hit, trial } from "../src/habits.ts"
import { chooseLifetimes } from "../src/lifetimes.ts"

function observe(counts, times, hasCome) {
  let sums = counts
  for (let left = times; left > 0; left--) sums = addCounts(sums, trial(sums, "kind"), hasCome ? hit("kind") : {})
  return sums
}

test("a chance starts at its prior and follows the evidence", () => {
  expect(chanceOf({}, "kind", 0.3, 2)).toBe(0.3)
  expect(chanceOf(observe({}, 18, true), "kind", 0.3, 2)).toBeCloseTo(0.93)
})

test("the counts follow a change in traffic, however long the past was", () => {
  const counts = observe(observe({}, 20_000, true), 1_500, false)
  expect(chanceOf(counts, "kind", 0.5, 2)).toBeLessThan(0.1)
})

const first = {
  ...{ now: 0, model: modelFor("claude-sonnet-4-6"), sizes: { tools: 0, own: 500, unmarked: 0, all: 9_000 }, idle: {} },
  ...{ previous: undefined, isWarm: false, hasEarlierCalls: false, isUnsteady: false, isReused: true },
}
const returning = { "chat trials": 50, "chat hits": 45, "chat/new/8 trials": 50, "chat/new/8 hits": 45 }

test.each([
  ["with no evidence", {}, {}, "5m"],
  ["where conversations come back after a pause", returning, {}, "1h"],
  ["for a history that is never read again", returning, { isReused: false }, "5m"],
  ["behind tools that keep changing", returning, { isUnsteady: true }, "5m"],
])("the history's lifetime %s", (_, counts, facts, ttl) => {
  expect(chooseLifetimes(counts, { ...first, ...facts }).ttls.session).toBe(ttl)
})
