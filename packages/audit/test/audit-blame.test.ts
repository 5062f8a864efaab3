import { Conversation, tool } from "@warmline/test-support/conversations"
import { describe, expect, test } from "vitest"
import { auditRecords, createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { auditLog } from "./audit-logs.ts"

/** An appended clock that ticks on every turn, beside two rewritten sections that change when a fault says so. */
function agent(seed, [clock, git, todo]) {
  const chat = new Conversation(seed)
  const values = { [git]: chat.words(30), [todo]: chat.words(30) }
  const records = []
  const self = {
    ...{ chat, records, clock, git, todo },
    /** Starts a worker with an empty store. */
    start() {
      const registry = createRegistry({ name: "test", now: () => chat.time, onRecord: (made) => records.push(made) })
      registry.register({ name: "rules", text: chat.lines.join("\n") })
      registry.register({ name: clock, cacheBreak: "time passes", compute: () => new Date(chat.time).toISOString() })
      for (const name of [git, todo])
        registry.register({ name, onChange: "rewrite", cacheBreak: "it moves", compute: () => values[name] })
      self.session = registry.session("chat")
    },
    change(name) {
      values[name] = values[name].toUpperCase()
    },
    async turns(count) {
      for (let turn = 0; turn < count; turn++) {
        chat.ask()
        const { model, tools, messages, system } = chat
        const call = await prepare(self.session, {}, { model, max_tokens: 99, tools, messages, system }, { ttl: "5m" })
        chat.answer(call.params)
        await call.settle(chat.log.at(-1).response)
      }
    },
  }
  self.start()
  return self
}

function dropTurns(chat, count) {
  chat.messages = chat.messages.slice(count * 2)
  chat.messages[0] = { role: "user", content: chat.messages[0].content.filter(({ type }) => type === "text") }
}

const faults = {
  git: (self) => self.change(self.git),
  todo: (self) => self.change(self.todo),
  window: ({ chat }) => dropTurns(chat, 1),
  "first message": ({ chat }) => chat.messages[0].content.push({ type: "text", text: "An afterthought" }),
  "later message": ({ chat }) => chat.messages[6].content.push({ type: "text", text: "An afterthought" }),
  tools: ({ chat }) => chat.tools.push(tool("late", "Arrives late")),
  model: ({ chat }) => Object.assign(chat, { model: "claude-sonnet-5-6" }),
  system: ({ chat }) => Object.assign(chat, { system: "Answer in French." }),
  pause: ({ chat }) => Object.assign(chat, { time: chat.time + 600_000 }),
  restart: (self) => self.start(),
}

async function play(seed, names, planted) {
  const self = agent(seed, names)
  await self.turns(6)
  for (const fault of planted) faults[fault](self)
  await self.turns(2)
  const report = auditRecords(self.records)
  const roles = { [self.clock]: "clock", [self.git]: "git", [self.todo]: "todo" }
  const bill = Object.fromEntries(report.breaks.map((found) => [roles[found.section] ?? found.cause, found.costUsd]))
  return { ...self, report, bill }
}

const orders = [
  ["a", "m", "z"],
  ["z", "m", "a"],
  ["m", "z", "a"],
]

test.each([
  [[], []],
  [["git"], ["git"]],
  [["window"], ["history"]],
  [["first message"], ["history"]],
  [["later message"], ["history"]],
  [["tools"], ["tools"]],
  [["model"], ["model"]],
  [["system"], ["system"]],
  [["pause"], ["expired"]],
  [["restart"], ["baseline"]],
  ...[
    ["git + todo", "git todo"],
    ["git + tools", "git tools"],
    ["git + model", "git model"],
    ["git + system", "git system"],
    ["git + later message", "git history"],
    ["git + window", "history"],
    ["git + pause", "expired"],
    ["window + tools", "history tools"],
    ["window + pause", "expired"],
    ["restart + tools", "tools"],
  ].map(([planted, blamed]) => [planted.split(" + "), blamed.split(" ")]),
])("beside an appended clock, %j is blamed on %j whatever the names", async (planted, blamed) => {
  for (let seed = 0; seed < 4; seed++) {
    const plays = []
    for (const names of orders) plays.push(await play(seed, names, planted))
    for (const { bill, report, clock } of plays) {
      expect(Object.keys(bill).sort(), `seed ${seed}`).toEqual(blamed)
      expect(report.breaks.map(({ call }) => call)).toEqual(blamed.map(() => 7))
      expect(report.sections.find(({ name }) => name === clock)).toMatchObject({ breaks: 0, costUsd: 0 })
      for (const { fix } of report.breaks) expect(fix).not.toContain("warm()")
      for (const cause of blamed) expect(bill[cause] / plays[0].bill[cause]).toBeCloseTo(1, 1)
    }
  }
})

test("two rewritten sections halve what one would have cost", async () => {
  const [one, two] = [await play(1, orders[0], ["git"]), await play(1, orders[0], ["git", "todo"])]
  expect(two.bill.git).toBe(two.bill.todo)
  expect(two.report.wasteUsd / one.report.wasteUsd).toBeCloseTo(1, 2)
})

test("an edit that goes back past an earlier rewrite is not blamed on that section again", async () => {
  const self = await play(2, orders[0], ["git"])
  faults["later message"](self)
  await self.turns(1)
  expect(auditRecords(self.records).breaks).toMatchObject([{ section: self.git }, { call: 9, cause: "history" }])
})

test("an app that trims in large steps is not told to", async () => {
  const self = await play(3, orders[0], ["window"])
  dropTurns(self.chat, 4)
  await self.turns(1)
  const [small, large] = auditRecords(self.records).breaks
  expect(small.fix).toMatch(/^Trim the history seldom/)
  expect(large.fix).toMatch(/^This trim was a large step/)
})

test("resolving a session that calls through an adapter blames nothing", async () => {
  const self = agent(4, orders[0])
  for (let turn = 0; turn < 3; turn++) {
    await self.session.resolve({})
    await self.turns(1)
  }
  expect(auditRecords(self.records).breaks).toEqual([])
})

describe.each(["a new baseline", "cut notes"])("text dropped by %s", (way) => {
  test.each([
    ["inputs", "section", /onChange: "append".*each person a session/],
    ["removed", "section", /taken back/],
    ["on-change", "section", /Take onChange: "rewrite" off/],
    ["placement", "section", /placement/],
    ["outage", "section", /store/],
    ["clear", "compaction", /Nothing to fix/],
    ["forged-tag", "baseline", /copies the prompt/],
  ])("for the cause %s is put down to the %s", async (rewriteCause, cause, fix) => {
    for (const names of orders) {
      const { records, git } = await play(5, names, ["git"])
      const [previous, last] = records.slice(5, 7)
      const rewritten = cause === "baseline" ? [] : [git]
      const system = way === "cut notes" ? previous.request.system : last.request.system
      const dropped = {
        ...last,
        request: { ...last.request, system },
        delivery: { ...last.delivery, rewritten, rewriteCause },
      }
      const { breaks, wasteUsd } = auditRecords([...records.slice(0, 6), dropped])
      expect(breaks).toMatchObject([{ cause, rewriteCause, fix: expect.stringMatching(fix) }])
      expect(breaks[0].section).toBe(rewritten[0])
      expect(breaks[0].at.area).toBe(way === "cut notes" ? "messages" : "system")
      expect(wasteUsd === 0).toBe(rewriteCause === "clear")
    }
  })
})

describe("a hand-built prompt", () => {
  async function logged(seed, plant) {
    const chat = new Conversation(seed)
    chat.lines[1] = "It is 09:00."
    chat.turns(6)
    plant(chat)
    return auditLog(chat.turns(2).log)
  }
  const tick = (chat) => chat.lines.splice(1, 1, "It is 09:01.")

  test("shares the loss between a clock and a sliding window", async () => {
    for (let seed = 0; seed < 10; seed++) {
      const { breaks } = await logged(seed, (chat) => [tick(chat), dropTurns(chat, 1)])
      const alone = await logged(seed, (chat) => dropTurns(chat, 1))
      expect(breaks).toMatchObject([{ cause: "system", only: "timestamp" }, { change: "dropped" }])
      expect(breaks[1].lostTokens / alone.breaks[0].lostTokens).toBeCloseTo(0.5, 1)
    }
  })

  test("names every line and tool that changed, and not only the first", async () => {
    const lines = await logged(1, (chat) => [tick(chat), chat.lines.splice(20, 1, "3 files changed")])
    expect(lines.breaks).toMatchObject([{ at: { line: 2 }, alsoChanged: ["system[0] line 21"] }])
    const tools = await logged(1, (chat) => chat.tools.splice(0, 2, tool("find", "New"), tool("ship", "New")))
    expect(tools.breaks).toMatchObject([{ at: { name: "find" }, alsoChanged: ["ship"] }])
  })
})
