import Anthropic from "@anthropic-ai/sdk"
import { Conversation } from "@warmline/test-support/conversations"
import { expect, test } from "vitest"
import { auditRecords, createRegistry } from "warmline"
import { prepare, prewarm } from "warmline/anthropic"

const names = ["git", "memory", "todo", "weather"]

/** A conversation whose requests go through a registry with four volatile sections. */
function agent(seed, onChange) {
  const chat = new Conversation(seed)
  const values = Object.fromEntries(names.map((name) => [name, chat.words(40)]))
  const records = []
  const registry = createRegistry({ name: "test", now: () => chat.time, onRecord: (record) => records.push(record) })
  registry.register({ name: "rules", text: chat.lines.join("\n") })
  for (const name of names)
    registry.register({ name, onChange, cacheBreak: `${name} moves`, compute: () => values[name] })
  const params = () => ({ model: chat.model, max_tokens: 99, tools: chat.tools, messages: chat.messages })
  const self = {
    ...{ chat, values, registry, records, params },
    session: registry.session("chat"),
    async turns(count) {
      for (let turn = 0; turn < count; turn++) {
        chat.ask()
        const call = await prepare(self.session, {}, params(), { ttl: "5m" })
        chat.answer(call.params)
        await call.settle(chat.log.at(-1).response)
      }
    },
  }
  return self
}

async function play(seed, onChange, changed) {
  const { chat, values, registry, turns } = agent(seed, onChange)
  await turns(2 + (seed % 5))
  const call = chat.log.length
  if (changed) values[changed] = values[changed].toUpperCase()
  await turns(3)
  const report = await registry.audit()
  await registry.close()
  return { report, call, costs: chat.costs, bill: chat.simulator.totals.costUsd }
}

test("a rewritten section is named, quoted and priced, and an appended one shows what it saved", async () => {
  for (let seed = 0; seed < 60; seed++) {
    const section = names[seed % names.length]
    const [healthy, rewritten, appended] = [
      await play(seed, "rewrite"),
      await play(seed, "rewrite", section),
      await play(seed, "append", section),
    ]
    const { call, report } = rewritten
    expect(healthy.report.breaks).toEqual([])
    expect(report.breaks).toMatchObject([{ call: call + 1, cause: "section", section, reason: `${section} moves` }])
    expect(report.wasteUsd / (rewritten.bill - healthy.bill)).toBeCloseTo(1, 1)
    expect(report.sections[0]).toMatchObject({ name: section, changes: 1, breaks: 1, costUsd: report.wasteUsd })

    const [row] = appended.report.sections
    expect(appended.report.breaks).toEqual([])
    expect(row).toMatchObject({ name: section, changes: 1, breaks: 0, notes: 1 })
    expect(row.noteTokens).toBeGreaterThan(40)
    expect(Math.abs(row.savedUsd / (rewritten.bill - appended.bill) - 1), `seed ${seed}`).toBeLessThan(0.15)
  }
})

test("a clock in a rewritten section is known as a timestamp, and each section lists the others", async () => {
  const { values, registry, turns } = agent(1, "rewrite")
  for (const minute of [1, 2]) {
    Object.assign(values, { git: `At 09:0${minute}`, todo: `Due 10:0${minute}` })
    await turns(2)
  }
  expect((await registry.audit()).breaks).toMatchObject([
    { section: "git", only: "timestamp", alsoChanged: ["todo"] },
    { section: "todo", only: "timestamp", alsoChanged: ["git"] },
  ])
})

test.each(["compact", "clear"])("the miss after %s is expected, and blames no section", async (event) => {
  const self = agent(2, "rewrite")
  await self.turns(4)
  await self.session[event]()
  self.chat.messages = []
  self.values.git = "clean"
  await self.turns(2)
  const report = await self.registry.audit()
  expect(report).toMatchObject({ wasteUsd: 0, breaks: [{ call: 5, cause: "compaction", event, expected: true }] })
  expect(report.sections[0]).toMatchObject({ name: "git", changes: 1, breaks: 0 })
})

test("a clear that keeps the shared prefix loses nothing", async () => {
  const self = agent(3, "append")
  await self.turns(3)
  await self.session.clear()
  self.chat.messages = []
  await self.turns(2)
  expect((await self.registry.audit()).breaks).toEqual([])
})

test("a fork continues its parent, and can be audited without it", async () => {
  const self = agent(4, "rewrite")
  await self.turns(3)
  self.session = await self.session.fork("child")
  self.values.memory = "Something else"
  await self.turns(2)
  expect((await self.registry.audit()).breaks).toMatchObject([
    { call: 4, section: "memory", session: ["chat", "child"] },
  ])
  expect((await self.session.audit()).calls).toBe(2)
})

test("a pre-warm and a keep-alive are billed apart, and a keep-alive defers expiry", async () => {
  const { chat, session, params, records, turns } = agent(5, "append")
  const fetch = async (_, { body }) => Response.json(chat.send(JSON.parse(body)))
  await prewarm(new Anthropic({ apiKey: "key", fetch }), session, {}, params(), { ttl: "5m" })
  await turns(2)
  const last = records.at(-1)
  const usage = { ...last.usage, read: last.usage.read + last.usage.written, written: 0, output: 0 }
  const renewal = { ...last, purpose: "keep-alive", time: last.time + 280_000, usage }
  chat.time += 400_000
  await turns(1)
  expect(auditRecords(records).breaks).toMatchObject([{ cause: "expired" }])
  const report = auditRecords([...records, renewal])
  expect(report.breaks).toMatchObject([{ cause: "unknown" }])
  expect(report.preWarm).toEqual({ calls: 1, costUsd: chat.costs[0] })
  expect(report.keepAlive).toEqual({
    calls: 1,
    costUsd: expect.closeTo((usage.read * 0.5 + usage.uncached * 5) / 1e6, 9),
  })
})
