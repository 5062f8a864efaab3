import { spawnSync } from "node:child_process"
import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { gzipSync, zstdCompressSync } from "node:zlib"
import { replyLine, requestLine, usage } from "@warmline/test-support/logs"
import { scratch } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { sqliteStore } from "warmline/sqlite"
import { jsonLines } from "./audit-command.ts"

/** The folder is also the home folder, and none of the agents' variables is inherited. */
function audit(folder, args, { env, input } = {}) {
  const command = [join(import.meta.dirname, "../src/main.ts"), "audit", "--json", ...args]
  const options = { cwd: folder, input, encoding: "utf8", env: { HOME: folder, USERPROFILE: folder, ...env } }
  const { status, stdout, stderr } = spawnSync(process.execPath, command, options)
  return { code: status, report: stdout && JSON.parse(stdout), err: stderr }
}

const transcript = (id) => jsonLines([replyLine(id, 0, usage(5000, 0))])
const tokens = (write) => ({ input: 1, output: 1, reasoning: 0, cache: { read: 0, write } })
const message = { role: "assistant", modelID: "claude-sonnet-4-5", time: { created: 1.8e12 }, tokens: tokens(200) }
const steps = [100, 200].map((write) => ({ type: "step-finish", tokens: tokens(write) }))
const opencodeFiles = (folder) => ({
  [`${folder}/message/ses_a/msg_a.json`]: JSON.stringify({ ...message, id: "msg_a", sessionID: "ses_a" }, null, 2),
  [`${folder}/part/msg_a/prt_a.json`]: JSON.stringify(steps[0], null, 2),
  [`${folder}/part/msg_a/prt_b.json`]: JSON.stringify(steps[1], null, 2),
})

function writeDatabase(path) {
  const database = new DatabaseSync(path)
  database.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    CREATE TABLE session_message (id, session_id, type, seq, data)`)
  database.prepare("INSERT INTO message VALUES ('msg_a', 'ses_a', 1, ?)").run(JSON.stringify(message))
  for (const [index, step] of steps.entries())
    database.prepare("INSERT INTO part VALUES (?, 'msg_a', ?)").run(`prt_${index}`, JSON.stringify(step))
  const newer = { model: { id: "claude-sonnet-4-5" }, time: { created: 1.9e12 }, tokens: tokens(400) }
  database
    .prepare("INSERT INTO session_message VALUES ('msg_b', 'ses_b', 'assistant', 1, ?)")
    .run(JSON.stringify(newer))
  return database
}

test("a folder stands for its logs, packed or not, and a damaged or foreign file stops nothing", () => {
  const folder = scratch({
    "logs/a.json.gz": gzipSync(transcript("a")),
    "logs/deep/b.jsonl.zst": zstdCompressSync(transcript("b")),
    "logs/c.json": `\ufeff${JSON.stringify([replyLine("c", 0, usage(5000, 0))], null, 2).replaceAll("\n", "\r\n")}`,
    "logs/damaged.gz": Buffer.of(0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
    "logs/package.json": '{ "name": "app" }',
    "logs/node_modules/d.jsonl": transcript("d"),
  })
  const { report, err } = audit(folder, ["logs", "-"], { input: gzipSync(transcript("e")) })
  expect(report.calls).toBe(4)
  expect(err).toMatch(/Cannot read logs.damaged\.gz: .*\n.*package\.json: skipped/)
})

test("opencode's database is read while opencode has it open, and its older files repeat nothing", () => {
  const folder = scratch(opencodeFiles("storage"))
  const database = writeDatabase(join(folder, "opencode.db"))
  const reports = [["storage"], ["opencode.db"], ["."]].map((args) => audit(folder, args).report)
  database.close()
  expect(reports.map(({ calls, usage }) => [calls, usage.written])).toEqual([
    [2, 300],
    [3, 700],
    [3, 700],
  ])
})

test("a document that was cut off is refused with the cause", () => {
  const folder = scratch({ "a.har": '\n{\n  "log": { "entries": [' })
  expect(audit(folder, ["a.har"])).toMatchObject({ code: 2, err: expect.stringMatching(/line 2.*cut-off JSON/) })
})

test("the prices that a registry was given hold for its receipts and for its store", async () => {
  const folder = scratch()
  const models = { "claude-next": { price: { input: 1000, output: 0 } } }
  const registry = createRegistry({ name: "app", models, store: sqliteStore(join(folder, "store.db")) })
  registry.register({ name: "rules", text: "Be brief." })
  const costs = []
  for (const model of ["claude-next", "claude-opus-4-1"]) {
    const call = await prepare(
      registry.session(model),
      {},
      { model, max_tokens: 9, messages: [{ role: "user", content: "Hi" }] },
    )
    costs.push((await call.settle({ model, content: [], usage: { input_tokens: 1000, output_tokens: 0 } })).costUsd)
  }
  await registry.close()
  expect(costs).toEqual([1, 0.015])
  expect(audit(folder, ["--store", "store.db"]).report.costUsd).toBeCloseTo(1.015, 9)
})

test("another database is refused with the way out", () => {
  const folder = scratch()
  new DatabaseSync(join(folder, "other.db")).exec("CREATE TABLE other (id)")
  expect(audit(folder, ["other.db"])).toMatchObject({ code: 2, err: expect.stringContaining("--store") })
})

test("with no arguments it reads the agents' usual folders, or those that their variables name, and says which", () => {
  const rollout = {
    type: "event_msg",
    payload: { type: "token_count", info: { last_token_usage: { input_tokens: 9 } } },
  }
  const folder = scratch({
    ".claude/projects/app/a.jsonl": transcript("a"),
    ".claude/projects/app/notes.json": "{}",
    ".claude/elsewhere.jsonl": transcript("b"),
    ".codex/sessions/unused.jsonl": jsonLines([rollout, rollout]),
    "moved/sessions/2027/01/04/rollout-a.jsonl": jsonLines([rollout]),
    ".pi/agent/sessions/app/a.jsonl": jsonLines([
      { type: "message", message: { role: "assistant", usage: { input: 9 } } },
    ]),
    ".gemini/tmp/app/chats/a.jsonl": jsonLines([{ type: "gemini", tokens: { input: 9 } }]),
    ...opencodeFiles(".local/share/opencode/storage"),
  })
  const { report, err } = audit(folder, [], { env: { CODEX_HOME: join(folder, "moved") } })
  const agents = ["Claude Code", "Codex", "pi", "opencode", "Gemini CLI"]
  expect([report.calls, report.sources.map(({ format }) => format)]).toEqual([6, agents])
  expect(
    err
      .trim()
      .split("\n")
      .map((line) => /^Reading ([\w ]+):/.exec(line)?.[1]),
  ).toEqual(agents)
})

test("with no arguments and no logs it says what to give", () => {
  const folder = scratch()
  mkdirSync(join(folder, ".claude"))
  expect(audit(folder, [])).toMatchObject({ code: 2, err: expect.stringMatching(/Found no logs.*Give files/) })
})

test("--text quotes the requests of a packed archive", () => {
  const entries = ["Monday", "Friday"].map((day, index) => {
    const { request, response } = requestLine(index + 1, `It is ${day}`, usage(5000 + index, 0))
    return {
      request: { url: "/v1/messages", postData: { text: JSON.stringify(request) } },
      response: { content: { text: JSON.stringify(response) } },
    }
  })
  const folder = scratch({ "a.har.gz": gzipSync(JSON.stringify({ log: { entries } })) })
  expect(audit(folder, ["a.har.gz", "--text"]).report.breaks).toMatchObject([{ difference: { b: "It·is·Friday" } }])
})
