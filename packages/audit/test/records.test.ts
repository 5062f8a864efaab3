import { anthropic } from "@warmline/providers/anthropic"
import { requestLine, usage } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { auditRecords } from "../src/analysis/audit-records.ts"
import { createCallDescriber } from "../src/records/call-describer.ts"
import { decodeAuditRecord } from "../src/records/record-schema.ts"

function record(recorder, { request, response }, time, session = ["s"]) {
  const draft = recorder.describe(anthropic.parseRequest(request, {}), { time, session })
  return recorder.finish(draft, anthropic.parseResponse(response).outcome)
}

/** `count` calls a second apart, of which the last changes the system prompt. */
function conversation(count, sessionOf = () => ["s"]) {
  const recorder = createCallDescriber()
  return Array.from({ length: count }, (_, at) => {
    const last = at === count - 1
    const counts = at === 0 || last ? usage(5000 + at * 10, 0) : usage(10, 4990 + at * 10)
    return record(
      recorder,
      requestLine(at + 1, last ? "Private rules!" : "Private rules", counts),
      at * 1000,
      sessionOf(at),
    )
  })
}

describe("call records", () => {
  test("hold no text, and survive JSON and the schema", () => {
    for (const made of conversation(3)) {
      const json = JSON.stringify(made)
      expect(json).not.toContain("Private")
      expect(decodeAuditRecord(JSON.parse(json))).toEqual(made)
    }
  })

  test("do not grow with the conversation, even when none of it was seen before", () => {
    const size = (made) => JSON.stringify(made).length
    const records = conversation(300)
    expect(size(records[298])).toBeLessThan(size(records[5]) + 40)
    const cold = (turns) => size(record(createCallDescriber(), requestLine(turns, "Rules", usage(1, 1))))
    expect(cold(2000)).toBeLessThan(cold(200) * 1.05)
  })

  test("are not changed by what the app does to its request afterwards", () => {
    const recorder = createCallDescriber()
    const { request } = requestLine(2, "Rules", usage(1, 1))
    const session = ["s"]
    const draft = recorder.describe(anthropic.parseRequest(request, {}), { session })
    const before = JSON.stringify(draft)
    session.push("x")
    request.tools[0].name = "other"
    request.messages.length = 0
    expect(JSON.stringify(draft)).toBe(before)
  })
})

describe("auditRecords", () => {
  const found = [{ cause: "system", lostTokens: 5040 }]

  test("copes with any order, and with older records trimmed off", () => {
    expect(auditRecords(conversation(6).reverse()).breaks).toMatchObject(found)
    expect(auditRecords(conversation(6).slice(3)).breaks).toMatchObject(found)
  })

  test("compares the first call after `since` with the one before", () => {
    expect(auditRecords(conversation(6), { since: new Date(5000) })).toMatchObject({
      calls: 1,
      usage: { read: 0 },
      breaks: found,
    })
    expect(() => auditRecords([], { since: new Date("never") })).toThrow(/since/)
  })

  test("compares a fork with its parent, and never one session with another", () => {
    expect(auditRecords(conversation(6, (at) => (at < 5 ? ["s"] : ["s", "fork"]))).breaks).toMatchObject(found)
    expect(auditRecords(conversation(6, (at) => (at < 5 ? ["s"] : ["t"]))).breaks).toEqual([])
  })

  test("counts each change of a resolved section as a break, but not across a reset", () => {
    const turn = (time, full, sections, fields) => ({
      format: 1,
      kind: "turn",
      session: ["s"],
      time,
      turns: 1,
      full,
      sections,
      ...fields,
    })
    const git = (digest) => ({ name: "git", digest, reason: "the tree changes" })
    const rules = { name: "rules", digest: "r" }
    const reset = { event: "clear", count: 1 }
    const report = auditRecords([
      turn(1, true, [rules, git("a"), { name: "memo", digest: "m" }]),
      turn(2, false, [git("a")]),
      turn(3, false, [git("b")]),
      turn(4, true, [rules, git("c"), { name: "memo", digest: "n" }], { reset }),
      turn(5, false, [], { turns: 3 }),
      turn(6, true, [rules, git("c")], { reset }),
    ])
    expect(report).toMatchObject({ calls: 8, turns: 8, costUsd: null })
    expect(report.breaks).toMatchObject([
      { call: 3, cause: "section", section: "git", reason: "the tree changes", lostTokens: null, costUsd: null },
      { call: 8, section: "memo", change: "removed" },
    ])
    expect(report.sections.map(({ name, changes, breaks }) => [name, changes, breaks])).toEqual([
      ["git", 2, 1],
      ["memo", 2, 1],
      ["rules", 0, 0],
    ])
  })
})
