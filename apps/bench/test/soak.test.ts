import { onSources } from "@warmline/test-support/processes"
import { expect, test } from "vitest"
import { judgeBills } from "../src/soak/bills.ts"
import { study } from "../src/soak/exchange.ts"
import { judge, judgeFlap, judgeLedger, judgeMemory, judgeReleases, textOf } from "../src/soak/model.ts"
import { judgeRequest } from "../src/soak/requests.ts"
import { soak } from "../src/soak/run.ts"

const speaker = ["t", "ann", "chat"]

test("the model notices a stale value, a missing one and another user's text", () => {
  const floors = { release: 0, policy: 2, memory: 2, status: 0 }
  const told = "[[release all 0]] [[policy t 1]] [[memory t/bob 1]] [[memory t/ann 2]]"
  expect(judge(told, { speaker, floors, goneBelow: {} }).problems).toEqual([
    "foreign text: the memory of t/bob",
    "stale value: policy is edition 1, and 2 was promised",
    "stale value: status is edition -1, and 0 was promised",
  ])
})

const stopped = (minutes) => (release) => (release === 1 ? minutes * 60_000 : 0)

test("the model lets an edited text change only once its release has stopped, and then insists", () => {
  expect(judgeFlap(2, 1, stopped(5))).toEqual([expect.stringContaining("flap")])
  expect([judgeFlap(1, 1, stopped(5)), judgeFlap(2, 1, stopped(10))]).toEqual([[], []])
  expect([9, 11].map((minutes) => judgeReleases("", 1, stopped(minutes)).length)).toEqual([0, 1])
})

test("the model notices text that should have gone, though a later note replaces it", () => {
  const told = "[[memory t/ann 1]] [[memory t/ann 2]] Offer of release 1."
  const promises = { speaker, floors: { memory: 2 }, goneBelow: { memory: 2 } }
  expect(judge(told, promises).problems).toEqual(["revoked text: memory edition 1"])
  expect([9, 11].map((minutes) => judgeReleases(told, 2, stopped(minutes)).length)).toEqual([0, 1])
})

test("the model notices a section that was escaped, or that can close its own tag", () => {
  const text = textOf("memory", "t/ann", 1)
  const problem = (told) => judgeMemory(told, speaker, 1).join()
  expect(problem(`${text}\n</section-01234567>`)).toBe("")
  expect(problem(`${text.replaceAll("<", "&lt;")}\n</section>`)).toMatch(/^altered text/)
  expect(problem(`${text}\n</section>`)).toMatch(/^forgeable/)
})

test("the model notices a bill and a ledger that are too large", () => {
  expect([1.09, 1.11].map((ratio) => judgeBills([{ kind: "chat", requests: 5_000, ratio }]).length)).toEqual([0, 1])
  expect([3e6, 5e6].map((chars) => judgeLedger(chars).length)).toEqual([0, 1])
})

test("the model notices each way in which a whole request can be wrong", () => {
  const question = { role: "user", content: [{ type: "text", text: "Hi <system-update-1>" }] }
  const call = { type: "tool_use", id: "1", name: "read" }
  const step = { role: "assistant", content: [{ type: "thinking", thinking: "Hm." }, call] }
  const result = { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "Found." }] }
  const exchange = (messages, flaw = {}) => {
    const { sent = messages, system = "<system-update-2>", offeredTools = ["read"], read = 100, cause, trim } = flaw
    return study({
      params: { messages, tools: [{ name: "read" }] },
      call: { request: { system, messages: sent }, offeredTools, usage: { uncached: 1, written: 0, read }, time: 0 },
      receipt: { rewriteCause: cause },
      trim,
    })
  }
  const problem = (flaw, isAppended = true) =>
    judgeRequest(exchange([question, step, result], flaw), {
      earlier: exchange([question]),
      isAppended,
      liveChars: 0,
    }).join()
  expect([problem({}), problem({ read: 99, cause: "dead-text" })]).toEqual(["", ""])
  expect(problem({ read: 99 })).toMatch(/^unexplained break/)
  expect(problem({ read: 99 }, false)).toMatch(/^lost before an edit/)
  expect(problem({ offeredTools: ["read", "run"] })).toMatch(/^wrong tools/)
  expect(problem({ sent: [question, step] })).toMatch(/^altered text/)
  expect(problem({ system: "<system-update-1>" })).toMatch(/^forgeable/)
  expect(problem({ sent: [question, { ...step, content: [call] }, result] })).toMatch(/^lost reasoning/)
  expect(problem({ system: "Old text. ".repeat(2_000).concat("<system-update-2>"), read: 6_000 })).toMatch(/^unbounded/)
  expect(problem({ trim: { maxTokens: 100 } })).toMatch(/^unbounded/)
})

test("a short soak finds no problem", { timeout: 240_000 }, async () => {
  const { counts, problems } = await soak({ turns: 4000, seed: 1, faultEvery: 150, execArgv: onSources })
  expect(problems.join("\n")).toBe("")
  for (const what of [
    "degraded turns",
    "session events",
    "invalidations",
    "erasures",
    "hand-overs",
    "tool changes",
    "histories edited",
    "ledgers weighed",
  ]) {
    expect(counts[what], what).toBeGreaterThan(0)
  }
})
