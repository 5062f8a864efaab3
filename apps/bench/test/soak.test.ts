import { onSources } from "@warmline/test-support/processes"
import { expect, test } from "vitest"
import { judge, judgeNotice, judgeOffers } from "../src/soak/model.ts"
import { judgeRequest } from "../src/soak/requests.ts"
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

test("the model notices text that should have gone, though a later note replaces it", () => {
  const told = "[[memory t/ann 1]] [[memory t/ann 2]] Offer of release 1."
  expect(judge(told, ["t", "ann", "chat"], { memory: 2 }, 2).problems).toEqual(["revoked text: memory edition 1"])
  expect([9, 11].map((minutes) => judgeOffers(told, () => minutes * 60_000).length)).toEqual([0, 1])
})

test("the model notices each way in which a whole request can be wrong", () => {
  const question = { role: "user", content: [{ type: "text", text: "Hi" }] }
  const call = { type: "tool_use", id: "1", name: "read" }
  const step = { role: "assistant", content: [{ type: "thinking", thinking: "Hm." }, call] }
  const result = { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "Found." }] }
  const exchange = (
    messages,
    { sent = messages, system = "Rules", offeredTools = ["read"], read = 0, cause } = {},
  ) => ({
    params: { messages, tools: [{ name: "read" }] },
    call: { request: { system, messages: sent }, offeredTools, usage: { uncached: 1, written: 0, read } },
    receipt: { deliveries: [], rewriteCause: cause },
  })
  const problem = (flaw) => judgeRequest(exchange([question, step, result], flaw), exchange([question])).join()
  expect([problem({}), problem({ system: "Other", cause: "dead-text" })]).toEqual(["", ""])
  expect(problem({ system: "Other" })).toMatch(/^unexplained break/)
  expect(problem({ offeredTools: ["read", "run"] })).toMatch(/^wrong tools/)
  expect(problem({ sent: [question, step] })).toMatch(/^altered text/)
  expect(problem({ sent: [question, { ...step, content: [call] }, result] })).toMatch(/^lost reasoning/)
  expect(problem({ read: 20_000 })).toMatch(/^unbounded/)
})

test("a short soak finds no problem", { timeout: 240_000 }, async () => {
  const { counts, problems } = await soak({ turns: 4000, seed: 1, faultEvery: 150, execArgv: onSources })
  expect(problems).toEqual([])
  for (const what of ["degraded turns", "session events", "invalidations", "erasures", "hand-overs", "tool changes"]) {
    expect(counts[what], what).toBeGreaterThan(0)
  }
})
