import { readFileSync } from "node:fs"
import { sourceOf } from "@warmline/test-support/processes"
import { expect, test } from "vitest"
import { project } from "./project.ts"

const fixture = (name) => readFileSync(new URL(`fixtures/format-1-${name}`, import.meta.url), "utf8")
const source = (name) => JSON.stringify(sourceOf(name))

test("a format 1 lockfile passes unchanged, and can be updated", () => {
  const user = project()
  const module = fixture("registry.txt")
    .replace('"warmline"', source("warmline"))
    .replace('"warmline/sections"', source("warmline/sections"))
  user.write("prompt.mjs", module)
  user.write("warmline.lock.json", fixture("lockfile.txt"))
  expect(user.run("check", "prompt.mjs")).toMatchObject({ status: 0, stdout: expect.stringContaining("up to date") })
  expect(user.run("check", "prompt.mjs", "--update").status).toBe(0)
}, 60_000)

test("format 1 records open whole and get the right blame, and a page of that time is replaced", () => {
  const user = project()
  user.write("records.jsonl", fixture("records.jsonl"))
  user.write("report.html", fixture("page.txt"))
  const { status, stdout, stderr } = user.run("audit", "records.jsonl", "--json", "--html", "report.html")
  expect([status, stderr]).toEqual([0, ""])
  expect(JSON.parse(stdout)).toMatchObject({
    calls: 9,
    breaks: [
      { call: 3, cause: "section", section: "git" },
      { call: 6, cause: "history", change: "dropped" },
      { call: 9, cause: "section", section: "clock", session: ["plain"] },
    ],
  })
  expect(user.read("report.html")).toContain("oldest messages dropped")
})
