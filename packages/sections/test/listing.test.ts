import { rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { git, githubToken, repository, scratch, write } from "@warmline/test-support/scratch"
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { directoryListing, listFiles } from "warmline/sections"
import { age, turns } from "./turns.ts"

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]))
const linesOf = (text) => text.split("\n").slice(1)
const list = async (cwd, options) => linesOf(await turns(directoryListing(options), cwd)())

test("names are sorted by code unit, quoted if odd, and masked", async () => {
  const cwd = scratch(empty("b", "a/z", "Z", "ä", "a10", "a9", "new\nline", "x [link]", githubToken))
  expect(await list(cwd)).toEqual(["Z", "a/", "a/z", "a10", "a9", "b", "[masked]", '"new\\nline"', '"x [link]"', "ä"])
})

test("links and secret folders are not opened", async () => {
  const cwd = repository(empty("secrets/prod", ".ssh/id_rsa"))
  symlinkSync(scratch(empty("private")), join(cwd, "out"))
  symlinkSync(".", join(cwd, "loop"))
  expect(await list(cwd)).toEqual([".ssh/ [not opened]", "loop [link]", "out [link]", "secrets/ [not opened]"])
})

test("a large folder does not crowd out the rest, and every cut is stated", async () => {
  const cwd = scratch(empty("a/1", "a/2", "a/3", "a/4", "a/5", "b/c/d", "e"))
  expect(await list(cwd, { maxEntries: 6 })).toEqual([
    ...["a/ [3 not shown]", "a/1", "a/2"],
    ...["b/", "b/c/ [not opened]", "e"],
  ])
  expect(await list(cwd, { maxEntries: 1 })).toEqual(["a/ [not opened]", "[2 more not shown]"])
  expect(await list(cwd, { maxDepth: 1 })).toEqual(["a/ [not opened]", "b/ [not opened]", "e"])
  expect(() => directoryListing({ maxEntries: 0 })).toThrow("maxEntries")
})

test("ignore files above the directory apply, however they were saved", async () => {
  const cwd = repository({ ...empty("app/a.log", "app/b.tmp", "app/c.bak", "app/d"), ".ignore": "*.tmp" })
  write(cwd, { ".gitignore": "\uFEFF*.log\r\n\r\n", ".git/info/exclude": "*.bak" })
  expect(await list(join(cwd, "app"))).toEqual(["d"])
})

test("each change shows on the next turn", async () => {
  const cwd = repository({ ...empty("a/b/one"), "a/.gitignore": "two" })
  const turn = turns(directoryListing(), join(cwd, "a"))
  const after = async (change) => {
    await age()
    await turn()
    change()
    return linesOf(await turn())
  }
  expect(await after(() => write(cwd, empty("a/b/two", "a/b/six")))).toEqual([".gitignore", "b/", "b/one", "b/six"])
  expect(await after(() => write(cwd, { "a/.gitignore": "one" }))).toEqual([".gitignore", "b/", "b/six", "b/two"])
  expect(await after(() => write(cwd, { ".gitignore": "six" }))).toEqual([".gitignore", "b/", "b/two"])
  expect(await after(() => rmSync(join(cwd, "a/b"), { recursive: true }))).toEqual([".gitignore"])
})

test("a nearer ignore file can let a folder back in", async () => {
  const cwd = repository({
    ...empty("a/build/x", "a/build/y.log"),
    ".gitignore": "build/\n*.log",
    "a/.gitignore": "!build",
  })
  expect(await list(join(cwd, "a"))).toEqual([".gitignore", "build/", "build/x"])
})

test("it ignores exactly what git does", async () => {
  const folders = ["", "a/", "a/b/", "a/b/a/", "b/", "b/[c]/"]
  const cwd = repository(empty(...folders.flatMap((folder) => [`${folder}x.log`, `${folder}X`, `${folder}y`])))
  const pattern = fc.constantFrom(
    "a",
    "b/",
    "/a",
    "a/b",
    "*.log",
    "x",
    "/y",
    "**/y",
    "a/**",
    "b/*",
    "*",
    "*/",
    "\\[c\\]",
  )
  const rules = fc.array(fc.tuple(fc.constantFrom("", "", "!"), pattern), { maxLength: 3 })
  const property = fc.asyncProperty(fc.array(rules, { minLength: 6, maxLength: 6 }), async (files) => {
    for (const [index, folder] of folders.entries()) {
      write(cwd, { [`${folder}.gitignore`]: files[index].map((rule) => rule.join("")).join("\n") })
    }
    const { entries } = await listFiles(cwd, { maxDepth: 10 })
    const expected = git(cwd, "ls-files", "-z", "--others", "--exclude-standard").split("\0").filter(Boolean)
    expect(entries.filter(({ kind }) => kind === "file").map(({ path }) => path)).toEqual(expected.sort())
  })
  await fc.assert(property, { seed: 7, numRuns: 200 })
})
