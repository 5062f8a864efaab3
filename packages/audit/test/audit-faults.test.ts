import { Conversation, marker, random, tool, withoutTime } from "@warmline/test-support/conversations"
import OpenAI from "openai"
import { describe, expect, test } from "vitest"
import { createSimulator } from "warmline/testing"
import { auditLog } from "./audit-logs.ts"

const causes = (report) => report.breaks.map(({ cause }) => cause)
const bill = (chat) => chat.costs.reduce((sum, cost) => sum + cost)

describe("faults that people meet", () => {
  test("a clock in a hand-built prompt is blamed by line on every turn", async () => {
    const chat = new Conversation(1)
    for (let turn = 0; turn < 5; turn++) {
      chat.lines[7] = `Today is Monday, January 4, 2027, and the time is 9:0${turn} AM.`
      chat.turns(1)
    }
    const { breaks } = await auditLog(chat.log.map(withoutTime))
    expect(breaks.map(({ summary }) => summary)).toEqual(Array(4).fill("system[0] line 8 changed (only a timestamp)"))
  })

  test("an id that changes is not called a timestamp, even in a prompt of one line", async () => {
    const chat = Object.assign(new Conversation(2), { tools: [] })
    const text = chat.lines.join(" ")
    for (const id of [48213, 51177]) Object.assign(chat, { lines: [`Message ${id}. ${text}`] }).turns(1)
    expect((await auditLog(chat.log)).breaks.map(({ summary }) => summary)).toEqual(["system[0] line 1 changed"])
  })

  test("a change deep in a very long prompt is narrowed to a few lines", async () => {
    const chat = new Conversation(3)
    chat.lines = Array.from({ length: 3000 }, (_, line) => `Fact ${line}`)
    chat.turns(1).lines[1999] = "Another fact"
    expect((await auditLog(chat.turns(1).log)).breaks[0].at).toMatchObject({ line: 1993, lastLine: 2000 })
  })

  test("tools that arrive late are named at each jump", async () => {
    const chat = new Conversation(4).turns(2)
    for (const name of ["browse", "email"]) {
      chat.tools.push(tool(name, "Late."))
      chat.turns(2)
    }
    expect((await auditLog(chat.log)).breaks.map(({ summary }) => summary)).toEqual([
      "tools[3] (browse) was added",
      "tools[4] (email) was added",
    ])
  })

  test("JSON in a tool result that comes back with other key order", async () => {
    const chat = new Conversation(5).turns(1)
    chat.ask()
    chat.messages[2].content[0].content = '{"b":1,"a":[2,3]}'
    chat.answer()
    chat.messages[2].content[0].content = '{"a":[2,3],"b":1}'
    expect((await auditLog(chat.turns(1).log)).breaks).toMatchObject([
      { cause: "history", at: { index: 2 }, only: "key-order" },
    ])
  })

  test("common text behind a line that differs between sessions is stranded, and is no break", async () => {
    const chat = new Conversation(6)
    for (const folder of ["a", "b", "c"]) {
      chat.messages = []
      chat.ask("Hello.")
      chat.lines[1] = `Working in /${folder}`
      chat.answer()
      chat.turns(1)
    }
    const report = await auditLog(chat.log)
    expect(report.breaks).toEqual([])
    expect(report.stranded).toMatchObject([{ at: { area: "system", index: 0, line: 2 }, conversations: 2 }])
    expect(report.stranded[0].tokens / (chat.lines.join("\n").length / 2)).toBeCloseTo(1, 1)
  })

  test.each([
    ["with ids", (entry) => ({ ...entry, conversation: 1 })],
    ["without", withoutTime],
  ])("a window that slides on every turn, %s", async (_, form) => {
    const chat = new Conversation(7, { reply: () => chat.words(60) })
    chat.turns(6)
    for (let turn = 0; turn < 4; turn++) {
      chat.messages.splice(0, 2)
      chat.turns(1)
    }
    const { breaks, sections } = await auditLog(chat.log.map(form))
    expect(breaks.map(({ summary }) => summary)).toEqual(Array(4).fill("oldest messages dropped"))
    expect(sections).toEqual([])
  })

  test("a summary that replaces the history is compaction, and no waste", async () => {
    const chat = new Conversation(8, { reply: () => chat.words(900) })
    chat.turns(12)
    chat.messages.splice(0, 21, { role: "user", content: `Summary: ${chat.words(200)}` })
    const report = await auditLog(chat.turns(2).log)
    expect(report).toMatchObject({ breaks: [{ cause: "compaction", expected: true }], wasteUsd: 0 })
    expect(report.expectedUsd).toBeGreaterThan(0)
  })

  test("a string for a block is a suspect only when the call also missed", async () => {
    const play = (miss) => {
      const chat = new Conversation(9).turns(3)
      chat.messages[0].content = chat.messages[0].content[0].text
      if (miss) chat.simulator = createSimulator(chat.simulatorOptions)
      return auditLog(chat.turns(2).log)
    }
    expect((await play(false)).breaks).toEqual([])
    expect((await play(true)).breaks).toMatchObject([{ cause: "unknown", suspect: "string-or-block" }])
  })

  test("context that moves to the newest message breaks the cache at the one before", async () => {
    const chat = new Conversation(10)
    for (let turn = 0; turn < 5; turn++) {
      chat.ask()
      const request = chat.request()
      request.messages.at(-1).content.push({ type: "text", text: "<context>Unsaved.</context>" })
      chat.answer(request)
    }
    const { breaks } = await auditLog(chat.log.map(withoutTime))
    expect(breaks.map(({ cause, at }) => `${cause} ${at.index}`)).toEqual([
      "history 0",
      "history 2",
      "history 4",
      "history 6",
    ])
  })

  test("an edit deep in a long history is found without listing all of it again", async () => {
    const chat = new Conversation(11).turns(60)
    chat.messages[40].content.at(-1).text += "\n"
    const { breaks } = await auditLog(chat.turns(2).log)
    expect(breaks).toMatchObject([{ call: 61, summary: "messages[40] changed (only whitespace)" }])
  })

  test("each lifetime's estimate is within 5% of a run with that lifetime", async () => {
    const play = (ttl) => {
      const chat = new Conversation(12)
      const cache_control = { ...marker, ttl }
      chat.settings = { cache_control, system: [{ type: "text", text: chat.lines.join("\n"), cache_control }] }
      for (const minutes of [0, 12, 0, 25, 0, 0, 200, 8])
        Object.assign(chat, { time: chat.time + minutes * 60_000 }).turns(2)
      return chat
    }
    const [short, long] = [play("5m"), play("1h")]
    for (const [chat, expired] of [
      [short, 4],
      [long, 1],
    ]) {
      const report = await auditLog(chat.log)
      expect(causes(report)).toEqual(Array(expired).fill("expired"))
      expect(report.costByTtl["5m"] / bill(short)).toBeCloseTo(1, 1)
      expect(report.costByTtl["1h"] / bill(long)).toBeCloseTo(1, 1)
    }
  })

  test("a change after the entry had expired is not blamed", async () => {
    const chat = new Conversation(13).turns(2)
    chat.lines[0] += "!"
    chat.time += 600_000
    expect(causes(await auditLog(chat.turns(1).log))).toEqual(["expired"])
  })

  test("a new effort misses, and a return to a live one does not", async () => {
    const chat = new Conversation(14)
    for (const effort of ["high", "high", "high", "low", "high", "low"]) {
      Object.assign(chat, { settings: { output_config: { effort } } }).turns(1)
    }
    expect((await auditLog(chat.log)).breaks).toMatchObject([{ call: 4, cause: "settings" }])
  })

  test("requests that never carry a marker, and those that mark only the system prompt", async () => {
    const never = new Conversation(15)
    never.settings = { cache_control: undefined, system: never.lines.join("\n") }
    expect(causes(await auditLog(never.turns(3).log))).toEqual(["no-marker", "no-marker"])
    const head = Object.assign(new Conversation(16), { settings: { cache_control: undefined } })
    expect(new Set(causes(await auditLog(head.turns(8).log)))).toEqual(new Set(["no-marker"]))
  })

  test("an identical request that misses is unknown, unless the provider says why", async () => {
    const chat = new Conversation(17).turns(1)
    chat.ask()
    chat.send()
    Object.assign(chat, { simulator: createSimulator(chat.simulatorOptions), time: chat.time + 3000 }).send()
    expect(causes(await auditLog(chat.log))).toEqual(["unknown"])
    chat.log[2].response.diagnostics = { cache_miss_reason: { type: "system_changed" } }
    expect((await auditLog(chat.log)).breaks).toMatchObject([{ cause: "system", diagnosis: "system_changed" }])
  })

  test("a change that lost nothing is no break", async () => {
    const chat = new Conversation(18).turns(3)
    chat.log[2].request.system[0].text += " A proxy took this out."
    expect((await auditLog(chat.log)).breaks).toEqual([])
  })

  test("an unpriced model costs null, and takes a price from the overrides", async () => {
    const chat = Object.assign(new Conversation(19), { model: "claude-next" }).turns(2)
    chat.lines[0] += "!"
    const report = await auditLog(chat.turns(1).log)
    expect(report).toMatchObject({
      costUsd: null,
      wasteUsd: null,
      unpricedModels: ["claude-next"],
      breaks: [{ costUsd: null }],
    })
    const priced = await auditLog(chat.log, { models: { "claude-next": { price: { input: 10, output: 50 } } } })
    expect(priced.wasteUsd).toBeCloseTo((report.breaks[0].lostTokens * 1.15 * 10) / 1e6, 9)
  })

  test("a thread's continuation is not read as deleted content, and can expire", async () => {
    const chat = new Conversation(20, { reply: () => "Fine." })
    const betas = ["message-threads-2026-08-12"]
    chat.ask()
    let { id } = chat.send({ ...chat.request(), betas, thread: { type: "create" } })
    for (const pause of [10, 10, 900]) {
      chat.time += pause * 1000
      const thread = { type: "continue", previous_message_id: id }
      const messages = [{ role: "user", content: chat.words(100) }]
      ;({ id } = chat.send({ model: chat.model, max_tokens: 99, betas, thread, messages, cache_control: marker }))
    }
    expect((await auditLog(chat.log)).breaks).toMatchObject([{ call: 4, cause: "expired" }])
  })

  test("compaction by the server is expected, and its pass is billed", async () => {
    const chat = new Conversation(21, { reply: () => "Fine." })
    const edits = [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 50_000 } }]
    chat.settings = { betas: ["compact-2026-01-12"], context_management: { edits } }
    for (let turn = 0; turn < 6; turn++) {
      chat.ask(chat.words(9000))
      chat.answer()
    }
    const report = await auditLog(chat.log)
    expect(new Set(causes(report))).toEqual(new Set(["compaction"]))
    expect(report.costUsd).toBeCloseTo(bill(chat), 9)
  })
})

describe.each([
  ["responses", "gpt-5.6-sol", false],
  ["responses", "gpt-5.4", true],
  ["chat", "gpt-5.6-sol", true],
  ["chat", "gpt-4o", false],
])("OpenAI %s on %s, streamed: %s", (api, model, stream) => {
  async function play(spoil) {
    const { words } = random(1)
    const state = { time: Date.UTC(2027, 0, 4), system: words(3000), items: [], extra: {} }
    const simulator = createSimulator({ now: () => state.time })
    const log = []
    const fetch = async (url, init) => {
      const response = await simulator.fetch(url, init)
      log.push({ request: JSON.parse(init.body), response: await response.clone().text(), time: state.time })
      return response
    }
    const client = new OpenAI({ apiKey: "none", fetch })
    for (let turn = 0; turn < 6; turn++) {
      state.time += 20_000
      if (turn === 4) spoil(state)
      state.items.push({ role: "user", content: words(500) })
      const items = [{ role: "developer", content: state.system }, ...state.items]
      const common = { model, stream, ...state.extra }
      if (api === "responses") await client.responses.create({ ...common, input: items })
      else
        await client.chat.completions.create({
          ...common,
          messages: items,
          ...(stream && { stream_options: { include_usage: true } }),
        })
      state.items.push({ role: "assistant", content: "Understood." })
    }
    return { report: await auditLog(log), totals: simulator.totals }
  }

  test("counts cached tokens once, and finds nothing in a healthy conversation", async () => {
    const { report, totals } = await play(() => {})
    expect(totals.usage).toMatchObject(report.usage)
    expect(report.usage.read).toBeGreaterThan(0)
    expect(report.breaks).toEqual([])
  })

  test.each([
    [{ cause: "system", only: "whitespace" }, (state) => Object.assign(state, { system: ` ${state.system}` })],
    [
      { cause: "history", at: { index: 3 } },
      (state) => Object.assign(state.items[2], { content: `So ${state.items[2].content}` }),
    ],
    [{ cause: "expired" }, (state) => Object.assign(state, { time: state.time + 90_000_000 })],
  ])("finds %o and prices it", async (finding, spoil) => {
    const [healthy, { report, totals }] = [await play(() => {}), await play(spoil)]
    expect(report.breaks).toMatchObject([{ ...finding, call: 5 }])
    expect(report.wasteUsd / (totals.costUsd - healthy.totals.costUsd)).toBeCloseTo(1, 1)
  })
})
