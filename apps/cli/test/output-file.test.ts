import * as fs from "node:fs"
import { join } from "node:path"
import { Conversation } from "@warmline/test-support/conversations"
import { expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { sqliteStore } from "warmline/sqlite"
import { workbench } from "./audit-command.ts"

const { folder, write, run } = workbench()
const at = (name) => join(folder, name)
const { log } = new Conversation(1).turns(2)
const lockfile = fs.readFileSync(new URL("fixtures/format-1-lockfile.txt", import.meta.url), "utf8")

write("logs/a.jsonl", log)
write("logs/b.jsonl", log)
write("logs/new.jsonl", "")
write("mine.html", '<!doctype html>\n<html lang="en"><head><title>Prompt cache audit</title></head></html>')
write("mine.json", `{ "backup": ${lockfile} }`)
write("later.json", lockfile.replace('"lockfileVersion": 1', '"lockfileVersion": 99'))
write("never.mjs", 'throw new Error("the module was loaded")')
fs.symlinkSync("logs/a.jsonl", at("link.html"))
fs.linkSync(at("logs/a.jsonl"), at("hard.html"))
fs.symlinkSync("other.db-wal", at("dangling.html"))

function expectRefused(args, name, message) {
  const content = () => (fs.existsSync(at(name)) ? fs.readFileSync(at(name), "latin1") : undefined)
  const before = content()
  expect(run(args)).toEqual({ code: 2, out: "", err: expect.stringMatching(message) })
  expect(content()).toBe(before)
}

test("a pattern of logs right after --html is refused, with the way out", () => {
  const wayOut = /logs\/a\.jsonl: this file exists.*pattern.*--html report\.html logs\/\*\.jsonl/
  expectRefused(["audit", "--html", "logs/a.jsonl", "logs/b.jsonl"], "logs/a.jsonl", wayOut)
  expectRefused(["audit", "--html", "logs/a.jsonl"], "logs/a.jsonl", wayOut)
})

test.each(["logs/new.jsonl", "mine.html", "mine.json", "later.json", "link.html", "hard.html", "dangling.html"])(
  "%s is replaced by neither a page nor a lockfile",
  (name) => {
    expectRefused(["audit", "logs/b.jsonl", "--html", name], name, /Nothing was written/)
    expectRefused(["check", "never.mjs", "--update", "--lock", name], name, /Nothing was written/)
  },
)

test("a store and the files beside it are not replaced", async () => {
  const registry = createRegistry({ name: "app", store: sqliteStore(at("app.db")) })
  onTestFinished(() => registry.close())
  registry.register({ name: "notes", compute: () => "Keep this" })
  await registry.session("chat").resolve({})
  await registry.audit()
  for (const name of ["app.db", "app.db-wal", "app.db-shm", "app.db-journal"]) {
    expectRefused(["audit", "--store", "app.db", "--html", name], name, /Nothing was written/)
  }
})

test("a folder, or a file in a missing one, is refused before the report", () => {
  expectRefused(["audit", "logs/b.jsonl", "--html", "logs"], "logs/b.jsonl", /not a file/)
  expectRefused(["audit", "logs/b.jsonl", "--html", "gone/a.html"], "gone/a.html", /no folder gone/)
})

test("a page is replaced in one step, through a link, and keeps its permissions", () => {
  write("pages/report.html", "")
  fs.chmodSync(at("pages/report.html"), 0o600)
  fs.symlinkSync("pages/report.html", at("latest.html"))
  expect(run(["audit", "logs/b.jsonl", "--html", "latest.html"]).code).toBe(0)
  const first = fs.readFileSync(at("latest.html"), "utf8")
  const reader = fs.openSync(at("latest.html"))
  onTestFinished(() => fs.closeSync(reader))
  expect(run(["audit", write("one.jsonl", log.slice(0, 1)), "--html", "latest.html"]).code).toBe(0)
  expect(fs.readFileSync(reader, "utf8")).toBe(first)
  expect(fs.readFileSync(at("pages/report.html"), "utf8")).not.toBe(first)
  expect(fs.statSync(at("pages/report.html")).mode & 0o777).toBe(0o600)
  expect(fs.readdirSync(at("pages"))).toEqual(["report.html"])
})
