import { anthropic } from "@warmline/providers/anthropic"
import { Conversation } from "@warmline/test-support/conversations"
import { requestLine } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { auditRecords } from "../src/analysis/audit-records.ts"
import { createCallDescriber } from "../src/records/call-describer.ts"
import { auditLog } from "./audit-logs.ts"

const bill = (chat) => chat.simulator.totals.costUsd

describe("dead text", () => {
  /** Records of a chat in which every turn after the first sends a note of `chars`, at four characters a token. */
  function noted(turns, chars, as, fields = () => ({})) {
    const describer = createCallDescriber()
    let cached = 0
    return Array.from({ length: turns }, (_, turn) => {
      const { request } = requestLine(turn + 1, "Rule. ".repeat(1000), {})
      const draft = describer.describe(anthropic.parseRequest(request, {}), { time: turn * 1000, session: ["s"] })
      const block = { hash: "block", chars, sections: [{ name: "doc", digest: "first" }] }
      const isPassing = as === "passing" && turn > 0
      const counts = { read: cached, written: 12 + (turn === 0 ? 1500 : 0) + (isPassing ? 0 : chars / 4) }
      cached += counts.written
      const notes = turn === 0 ? [] : [{ section: "doc", chars, as }]
      const delivery = { current: [], notes, rewritten: [], continued: turn > 0, thinkingFrom: 0, ...fields(turn) }
      const record = describer.finish(draft, { usage: { ...counts, uncached: isPassing ? chars / 4 : 0, output: 9 } })
      return { ...record, delivery, request: { ...record.request, system: [...record.request.system, block] } }
    })
  }

  test("a document sent whole on each turn is waste, at the price of reading its old copies", () => {
    const report = auditRecords(noted(20, 20_000))
    const tokens = 5000 * ((19 * 20) / 2)
    expect(report).toMatchObject({ breaks: [], deadText: [{ section: "doc", calls: 19 }] })
    expect(report.deadText[0].tokens / tokens).toBeCloseTo(1, 1)
    expect(report.wasteUsd / ((tokens * 0.5) / 1e6)).toBeCloseTo(1, 1)
    expect(report.advice).toMatchObject([{ cause: "dead-text", where: ["doc"], savedUsd: report.wasteUsd }])
    expect(report.conversations[0].wasteUsd).toBe(report.wasteUsd)
  })

  test("a record's own count is preferred", () => {
    const { deadText } = auditRecords(noted(4, 20_000, "whole", (turn) => ({ deadChars: turn === 3 ? 16_000 : 0 })))
    expect(deadText).toMatchObject([{ section: "doc", calls: 1 }])
    expect(deadText[0].tokens / 4000).toBeCloseTo(1, 1)
  })

  test.each([
    ["a small clock", () => noted(300, 120)],
    ["a small clock that is counted", () => noted(300, 120, "whole", (turn) => ({ deadChars: turn * 120 }))],
    ["diffs", () => noted(10, 4000, "diff")],
    ["passing notes", () => noted(10, 20_000, "passing")],
  ])("%s is not", (_, records) => {
    expect(auditRecords(records())).toMatchObject({ breaks: [], deadText: [], wasteUsd: 0 })
  })
})

describe("writes that are never read", () => {
  function oneShots(count, settings = {}) {
    const chat = Object.assign(new Conversation(1), { settings })
    for (let call = 0; call < count; call++) {
      chat.messages = []
      chat.ask(chat.words(4000))
      chat.answer()
    }
    return chat
  }

  test("one-shot calls waste the premium on all but the last", async () => {
    const report = await auditLog(oneShots(20).log)
    const saved = bill(oneShots(20)) - bill(oneShots(20, { cache_control: undefined }))
    expect(report).toMatchObject({ breaks: [], unreadWrites: { calls: 19 }, advice: [{ cause: "unread-write" }] })
    expect(report.wasteUsd / saved).toBeCloseTo(19 / 20, 1)
    expect(report.days[0].wasteUsd).toBeCloseTo(report.wasteUsd, 9)
  })

  test("a few short conversations among longer ones do not", async () => {
    const chat = oneShots(4)
    for (let conversation = 0; conversation < 4; conversation++) Object.assign(chat, { messages: [] }).turns(2)
    expect(await auditLog(chat.log)).toMatchObject({ unreadWrites: { calls: 0 }, wasteUsd: 0 })
  })

  function retrieving(turns) {
    const chat = new Conversation(2).turns(2)
    for (let turn = 0; turn < turns; turn++) {
      chat.ask()
      const request = chat.request()
      request.messages.at(-1).content.push({ type: "text", text: chat.words(2000) })
      chat.answer(request)
    }
    return chat.turns(1)
  }

  test("retrieval that is not kept does, beside its breaks, and a single edit does not", async () => {
    const { unreadWrites, wasteUsd, breaks } = await auditLog(retrieving(6).log)
    expect(unreadWrites.calls).toBe(6)
    expect(unreadWrites.costUsd).toBeGreaterThan(0.01)
    expect(wasteUsd).toBeCloseTo(
      breaks.reduce((sum, { costUsd }) => sum + costUsd, unreadWrites.costUsd),
      9,
    )
    expect((await auditLog(retrieving(1).log)).unreadWrites.calls).toBe(0)
  })

  test("a sliding window does, and no token is charged twice", async () => {
    const chat = new Conversation(3)
    for (let turn = 0; turn < 30; turn++) {
      chat.ask()
      const messages = chat.messages
        .slice(-21)
        .map(({ role, content }) => ({ role, content: content.filter(({ type }) => type === "text") }))
      chat.answer({ ...chat.request(), messages })
    }
    const { unreadWrites } = await auditLog(chat.log)
    // Of the 19 calls before a trim, the first wrote only one turn, which is below the floor.
    expect(unreadWrites.calls).toBe(18)
    expect(unreadWrites.costUsd).toBeLessThan(unreadWrites.premiumUsd / 5)
  })
})
