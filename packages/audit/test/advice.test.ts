import { Conversation, marker } from "@warmline/test-support/conversations"
import { replyLine, usage } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { formatReport } from "../src/report/text.ts"
import { auditFiles, auditLog } from "./audit-logs.ts"

const bill = (chat) => chat.simulator.totals.costUsd

/** Checks the top advice against a second run that follows it. */
async function expectSaving(chat, followed, fix, within = 0.1) {
  const { advice } = await auditLog(chat.log)
  expect(advice[0].fix).toMatch(fix)
  expect(Math.abs(advice[0].savedUsd / (bill(chat) - bill(followed)) - 1)).toBeLessThan(within)
  return advice
}

function paused(pauses, { ttl = "5m", renewals = 0, turns = 1 } = {}) {
  const chat = new Conversation(1)
  const cache_control = { ...marker, ttl }
  chat.settings = { cache_control, system: [{ type: "text", text: chat.lines.join("\n"), cache_control }] }
  for (const minutes of pauses) {
    const { time, log } = chat.turns(turns)
    for (let renewal = 1; renewal <= Math.min(renewals, minutes / 4.5); renewal++) {
      chat.time = time + renewal * 270_000
      chat.simulator.send({ ...log.at(-1).request, max_tokens: 0 })
    }
    chat.time = time + minutes * 60_000
  }
  return chat
}

describe("advice saves what it says", () => {
  test("the hour, in one row for pauses of every length", async () => {
    const pauses = [30, 40, 50, 200, 45, 35, 0]
    const advice = await expectSaving(paused(pauses), paused(pauses, { ttl: "1h" }), /one-hour/)
    expect(advice).toMatchObject([{ cause: "expired", breaks: 6 }])
  })

  test("a keep-alive, for short pauses", async () => {
    const pauses = [6, 6, 6, 300]
    await expectSaving(paused(pauses, { turns: 6 }), paused(pauses, { turns: 6, renewals: 1 }), /stop after 5 minutes/)
  })

  test("five minutes, where the hour is never needed", async () => {
    await expectSaving(paused([0, 0, 0], { ttl: "1h" }), paused([0, 0, 0]), /five-minute/)
  })

  test("nothing, where every remedy costs more", async () => {
    const { advice } = await auditLog(paused([300, 300, 0]).log)
    expect(advice).toMatchObject([{ cause: "expired", savedUsd: 0, fix: expect.stringMatching(/^Nothing to change/) }])
  })

  test("a marker, less the price of its writes", async () => {
    const unmarked = new Conversation(2)
    unmarked.settings = { cache_control: undefined, system: unmarked.lines.join("\n") }
    await expectSaving(unmarked.turns(5), new Conversation(2).turns(5), /cache marker/)
  })

  test("one of two changes that broke the same call saves only what lies between them", async () => {
    const play = (editsTool) => {
      const chat = new Conversation(3).turns(12)
      if (editsTool) chat.tools[0].description += "!"
      chat.messages[18].content.at(-1).text += "!"
      return chat.turns(1)
    }
    const { advice, wasteUsd } = await auditLog(play(true).log)
    expect(advice).toMatchObject([{ cause: "tools" }, { cause: "history", savedUsd: 0 }])
    expect(advice[0].savedUsd).toBeLessThan(advice[0].wasteUsd)
    expect(advice[0].wasteUsd + advice[1].wasteUsd).toBeCloseTo(wasteUsd, 9)
  })

  test("a move to a cheaper model is not advised against once it has paid", async () => {
    const play = (model, turns) => Object.assign(new Conversation(4).turns(6), { model }).turns(turns)
    const { advice } = await auditLog(play("claude-sonnet-4-6", 30).log)
    expect(advice).toMatchObject([{ cause: "model", savedUsd: 0, fix: expect.stringMatching(/^Nothing to change/) }])
    await expectSaving(play("claude-sonnet-4-6", 1), play("claude-opus-4-8", 1), /stay on one/)
  })

  test("an unknown cause says what to record", async () => {
    const log = [replyLine("a", 0, usage(9000, 0)), replyLine("b", 5, usage(9100, 0))]
    const { advice } = await auditLog(log)
    expect(advice).toMatchObject([
      { cause: "unknown", savedUsd: null, fix: expect.stringMatching(/record each request/) },
    ])
  })
})

describe("totals", () => {
  const on = (line, model) => ({ ...line, message: { ...line.message, model } })
  const broken = (sessionId, second) => [
    replyLine(`${sessionId}1`, second, usage(9000, 0), { sessionId }),
    replyLine(`${sessionId}2`, second + 900, usage(9100, 0), { sessionId }),
  ]
  const files = {
    "logs/a/calls.jsonl": [...broken("x", 0), "{"],
    "logs/b/calls.jsonl": broken("y", 86_000),
    "logs/new.jsonl": [on(replyLine("z", 90_000, usage(500, 0), { sessionId: "z" }), "claude-next")],
  }

  test("add up by conversation, day and model, and an unpriced call blanks none of them", async () => {
    const { report } = await auditFiles(files)
    const { conversations, days, models, priced } = report
    expect([conversations, days, models].map((rows) => rows.map(({ name, calls }) => `${name} ${calls}`))).toEqual([
      ["x 2", "y 2", "z 1"],
      ["2027-01-04 3", "2027-01-05 2"],
      ["claude-opus-4-8 4", "claude-next 1"],
    ])
    for (const rows of [conversations, days, models])
      for (const field of ["costUsd", "wasteUsd", "unpricedCalls"])
        expect(rows.reduce((sum, row) => sum + row[field], 0)).toBeCloseTo(priced[field], 9)
    expect(report.costUsd).toBe(null)
    expect(formatReport(report)).toMatch(/^5 call\(s\) cost \$0\.23\+.*leave out 1 call\(s\).*"claude-next"/s)
  })

  test("the text places each break, tells files of one name apart, and says what was read", async () => {
    const text = formatReport((await auditFiles(files)).report)
    expect(text).toContain(
      "  2027-01-05 00:08:20, claude-opus-4-8, conversation y\n  at b/calls.jsonl:2\n" +
        "  compared with b/calls.jsonl:1 at 2027-01-04 23:53:20",
    )
    expect(text).toContain("Skipped 1 line(s).\nPeriod: 2027-01-04 00:00:00 to 2027-01-05 01:00:00 UTC.")
  })

  test.each([{ since: Date.UTC(2030, 0) }, { prefix: ["nobody"] }])("%j says that nothing matches", async (filters) => {
    const { report } = await auditFiles(files, filters)
    expect(report.filters).toEqual(filters)
    expect(formatReport(report)).toMatch(/^No call matches the filter: .*(2030-01-01|"nobody")/)
    expect(formatReport(report)).not.toContain("$")
  })

  test("past 20,000 conversations the cheapest share a row, and the sum stays whole", async () => {
    const log = Array.from({ length: 21_000 }, (_, at) =>
      replyLine(`m${at}`, at, usage(0, at === 7 ? 90_000 : 2000), { sessionId: `s${at}` }),
    )
    const { conversations } = await auditLog(log)
    expect(conversations.length).toBeLessThan(20_000)
    expect(conversations.slice(0, 2).map(({ name }) => name)).toEqual(["(others)", "s7"])
    expect(conversations.reduce((sum, { calls }) => sum + calls, 0)).toBe(21_000)
  })
})
