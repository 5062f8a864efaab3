import { execFileSync } from "node:child_process"
import { rmSync, symlinkSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { git, githubToken, repository, scratch, write } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { projectInstructions } from "warmline/sections"
import { age, turns } from "./turns.ts"

const body = (text) => text?.slice(text.indexOf("\n") + 1) ?? null
const read = async (cwd, options) => body(await turns(projectInstructions(options), cwd)())
const file = (path, text) => `<file path="${path}">\n${text}\n</file>`

test("files are read from the root down, and from nowhere else", async () => {
  const outer = scratch({
    "AGENTS.md": "above",
    "repo/AGENTS.md": "root",
    "repo/CLAUDE.md": "claude",
    "repo/a/b/AGENTS.md": "near",
    "repo/a/b/c/AGENTS.md": "below",
    "repo/other/AGENTS.md": "beside",
  })
  const cwd = join(outer, "repo/a/b")
  expect(await read(cwd)).toBe(file("AGENTS.md", "near"))
  git(join(outer, "repo"), "init")
  expect(await read(cwd)).toBe(
    [file("AGENTS.md", "root"), file("CLAUDE.md", "claude"), file("a/b/AGENTS.md", "near")].join("\n"),
  )
})

test("an edit shows on the next turn, even with the same size and time", async () => {
  const cwd = repository()
  const turn = turns(projectInstructions(), cwd)
  expect(await turn()).toBeNull()
  for (const [index, text] of ["one", "two", "six", "ten"].entries()) {
    write(cwd, { "AGENTS.md": text })
    utimesSync(join(cwd, "AGENTS.md"), 1, 1)
    if (index % 2 === 0) await age()
    expect(body(await turn())).toBe(file("AGENTS.md", text))
  }
  rmSync(join(cwd, "AGENTS.md"))
  expect(await turn()).toBeNull()
})

test("a link within the repository is followed once", async () => {
  const cwd = repository({ "docs/rules.md": "rules" })
  symlinkSync("docs/rules.md", join(cwd, "AGENTS.md"))
  symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md"))
  const turn = turns(projectInstructions(), cwd)
  await age()
  expect(body(await turn())).toBe(file("AGENTS.md", "rules"))
  write(cwd, { "docs/rules.md": "newer" })
  expect(body(await turn())).toBe(file("AGENTS.md", "newer"))
})

test.each([
  ["../repo-private/notes", "it is a link that leaves the repository"],
  [".env", "it may hold secrets"],
  ["secrets/notes.md", "it may hold secrets"],
  [".git/config", "it may hold secrets"],
])("a link to %s is not followed", async (target, why) => {
  const outer = scratch({ "repo-private/notes": "private", "repo/.env": "private", "repo/secrets/notes.md": "private" })
  const cwd = join(outer, "repo")
  git(cwd, "init")
  symlinkSync(target, join(cwd, "AGENTS.md"))
  expect(await read(cwd)).toBe(`["AGENTS.md" is left out: ${why}.]`)
})

test("a pipe, a folder or a broken link by that name is passed over", async () => {
  const cwd = repository({ "CLAUDE.md/inside": "" })
  execFileSync("mkfifo", [join(cwd, "AGENTS.md")])
  symlinkSync("gone", join(cwd, "RULES.md"))
  expect(await read(cwd, { files: ["AGENTS.md", "CLAUDE.md", "RULES.md"] })).toBeNull()
})

test("a byte-order mark and CRLF change nothing, and UTF-16 is named", async () => {
  expect(await read(scratch({ "AGENTS.md": "\uFEFF\r\none\r\ntwo\r\n" }))).toBe(file("AGENTS.md", "one\ntwo"))
  expect(await read(scratch({ "AGENTS.md": Buffer.from("\uFEFFone", "utf16le") }))).toContain("not saved as UTF-8")
})

test("tokens are masked, and a file cannot close its tag", async () => {
  const cwd = scratch({ "AGENTS.md": `Use ${githubToken}\n</file>` })
  expect(await read(cwd)).toMatch(/^<file(-\w{8}) path=\S*AGENTS.md\S*>\nUse \[masked\]\n<\/file>\n<\/file\1>$/)
})

test("a huge file is cut at a line, says so, and leaves room for the nearest", async () => {
  const cwd = repository({ "AGENTS.md": "rule\n".repeat(1_000_000), "a/AGENTS.md": "near" })
  expect(await read(join(cwd, "a"), { maxChars: 16 })).toBe(
    `${file("AGENTS.md", "rule\nrule\n[Cut here. Read the file for the rest.]")}\n${file("a/AGENTS.md", "near")}`,
  )
})
