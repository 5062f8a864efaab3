import { join } from "node:path"
import { Conversation } from "@warmline/test-support/conversations"
import { startRedis } from "@warmline/test-support/redis-server"
import { describe, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import { jsonLines, workbench } from "./audit-command.ts"

const { folder, write, run } = workbench()

const chat = new Conversation(1).turns(2)
chat.lines[4] += " Secret\u200b"
chat.turns(6).time += 600_000
write("logs/calls.jsonl", chat.turns(1).log)

describe("audit", () => {
  test("prints the breaks worst first, and prompt text only when asked", () => {
    write("logs/deep/other.jsonl", [{ level: "info" }])
    const { code, out, err } = run(["audit", "logs", "logs/calls.jsonl"])
    expect([code, err]).toEqual([0, `${join("logs/deep/other.jsonl")}: skipped: not a log that warmline reads\n`])
    expect(out).toMatch(/^9 call.*expired after.*at calls\.jsonl:9.*system\[0\] line 5 changed.*at calls\.jsonl:3/s)
    expect(out).not.toContain("Secret")
    expect(run(["audit", "logs/calls.jsonl", "--text"]).out).toContain("·Secret\\u{200b}\\n")
  })

  test("--json prints the report alone, while a cut-off line goes to standard error", () => {
    const { code, out, err } = run(["audit", "-", "--json"], jsonLines(chat.log).slice(0, -50))
    expect([code, err]).toEqual([0, "stdin:9: skipped: broken or cut-off JSON\n"])
    expect(JSON.parse(out)).toMatchObject({ calls: 8, breaks: [{ cause: "system" }] })
  })

  test("--max-waste sets the exit code, and unpriced waste never passes", () => {
    const codes = (file, ...limits) => limits.map((limit) => run(["audit", file, "--max-waste", limit]).code)
    expect(codes("logs/calls.jsonl", "5", "0.01", "90%", "1%", "lots")).toEqual([0, 1, 0, 1, 2])
    write("unpriced.jsonl", jsonLines(chat.log).replaceAll("claude-opus-4-8", "claude-next"))
    expect(codes("unpriced.jsonl", "5", "0")).toEqual([2, 1])
    const unpricedCall = {
      ...chat.log[0],
      request: { ...chat.log[0].request, model: "claude-next" },
      conversation: "new",
    }
    write("mixed.jsonl", [...chat.log, { ...unpricedCall, response: { usage: chat.log[0].response.usage } }])
    expect(codes("mixed.jsonl", "5", "0.01", "90%", "1%")).toEqual([0, 1, 0, 2])
    write("models.json", [{ "claude-next": { price: { input: 1, output: 5 } } }])
    expect(run(["audit", "unpriced.jsonl", "--max-waste", "5", "--models", "models.json"]).code).toBe(0)
  })

  test.each([
    [[write("notes.md", "# Notes\n")], /notes\.md is not a log.*Accepted are/],
    [[write("empty.jsonl", "")], /Found no calls/],
    [["absent.jsonl"], /no file or folder absent\.jsonl/],
    [["logs", "--since", "01/02/2027"], /Give a time/],
    [[], /Give files/],
  ])("refuses %j with the way out", (args, message) => {
    expect(run(["audit", ...args])).toEqual({ code: 2, out: "", err: expect.stringMatching(message) })
  })

  const stores = {
    SQLite: () => ({ location: "store.db", store: sqliteStore(join(folder, "store.db")) }),
    async Redis() {
      const server = await startRedis()
      onTestFinished(() => server.stop())
      return { location: `redis://127.0.0.1:${server.port}`, store: redisStore(server.client()) }
    },
  }

  test.each(Object.keys(stores))(
    "%s and exported records give the registry's own report, as plain text",
    async (kind) => {
      const { location, store } = await stores[kind]()
      const records = []
      let now = Date.now()
      const options = { name: "support", now: () => now, onRecord: (record) => records.push(record) }
      const registry = createRegistry({ ...options, store })
      registry.register({ name: "clock", cacheBreak: "it ticks \u001b[2J", compute: () => String(now) })
      for (const tenant of ["acme", "acme", "acme", "other", "other"]) {
        now += 1000
        await registry.session([tenant, "chat"]).resolve()
      }
      const report = await registry.audit()
      await registry.close()
      const json = (...args) => JSON.parse(run(["audit", "--json", ...args]).out)
      expect(report.breaks).toHaveLength(3)
      expect(json("--store", location, "--registry", "support")).toEqual({
        ...report,
        sources: [{ file: location, format: "registry support", skippedLines: 0 }],
      })
      expect(json(write("records.jsonl", records))).toEqual({
        ...report,
        sources: [expect.objectContaining({ file: "records.jsonl", calls: 5 })],
      })
      expect(json("--store", location, "--prefix", "acme").breaks).toHaveLength(2)
      expect(json("records.jsonl", "--since", new Date(now).toISOString())).toMatchObject({
        calls: 1,
        breaks: [{ section: "clock" }],
      })
      expect(run(["audit", "--store", location]).out).toContain("it ticks \\u001b[2J")
    },
  )
})

describe("diff", () => {
  const base = chat.log[1].request
  const diff = (change, ...flags) => {
    const other = structuredClone(base)
    change(other)
    return run([
      "diff",
      write("a.json", `\ufeff${JSON.stringify(base, null, 2)}`),
      write("b.json", [{ request: other }]),
      ...flags,
    ])
  }

  test("shows where two requests part, with invisible characters spelled out", () => {
    const request = (system) => [{ model: "claude-opus-4-8", system, messages: [] }]
    const { code, out } = run([
      "diff",
      write("x.json", request("One\nTwo three")),
      write("y.json", request("One\nTwo\u00a0three\r")),
    ])
    expect([code, out]).toEqual([
      1,
      "The requests part at system[0], line 2, column 4 (only whitespace)\n- One\\nTwo·three\n+ One\\nTwo\\u{a0}three\\r\n          ^\n",
    ])
  })

  test.each([
    [(request) => request.tools.reverse(), { path: "tools[0].name", only: "reordered" }],
    [(request) => request.tools.pop(), { path: "tools[2]", b: null }],
    [(request) => Object.assign(request, { tool_choice: { type: "any" } }), { path: "tool_choice", a: null }],
    [
      ({ messages: [, { content }] }) => Object.assign(content[1], { input: { limit: 5, ...content[1].input } }),
      { path: "messages[1].content[1].input", only: "key-order" },
    ],
  ])("finds difference %#", (change, difference) => {
    expect(JSON.parse(diff(change, "--json").out)).toMatchObject({ difference })
  })

  test("markers, a string for a block and new messages do not count", () => {
    const { code, out } = diff((request) => {
      request.system = request.system[0].text
      request.messages[0].content = request.messages[0].content[0].text
      request.messages.push({ role: "assistant", content: "More" })
    })
    expect([code, out]).toEqual([0, expect.stringContaining("extends the first by 1")])
  })

  test("names a file that is no request", () => {
    expect(run(["diff", "notes.md", "notes.md"])).toMatchObject({
      code: 2,
      err: expect.stringContaining("notes.md as a request"),
    })
  })
})
