import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { git, repository, scratch, write } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { project, withModel } from "./eugene.ts"

const edit = (path, find, replace) => ({ path, edits: [{ find, replace }] })

test("it lists, searches, reads and diffs, within bounds", async () => {
  const long = Array.from({ length: 900 }, (_, index) => `line ${index + 1}`).join("\n")
  const place = project({ "src/long.txt": long, ".gitignore": "out", "out/a": "line 900", "image.png": "\0" })
  const { call } = await withModel(place, "investigate")
  expect((await call("list_files", { path: "src" })).entries).toEqual([{ path: "long.txt", kind: "file", omitted: 0 }])
  expect(await call("search", { text: "LINE 900" })).toMatchObject({
    matches: ["src/long.txt:900: line 900"],
    more: false,
  })
  expect(await call("search", { text: "line" })).toMatchObject({ matches: { length: 100 }, more: true })
  expect(await call("read_file", { path: "src/long.txt" })).toMatchObject({ from: 1, to: 200, totalLines: 900 })
  expect((await call("read_file", { path: "src/long.txt", from: 899, lines: 5 })).text).toBe("line 899\nline 900")
  write(place.cwd, { "README.md": "Goodbye\n" })
  expect((await call("git_diff", {})).diff).toContain("-Hello\n+Goodbye\n")
  expect((await call("git_diff", { path: "src" })).diff).toBe("")

  for (const [name, input, error] of [
    ["read_file", { path: "src/long.txt", lines: 501 }, "between 1 and 500"],
    ["read_file", { path: "src/long.txt", from: 901 }, "ends at line 900"],
    ["read_file", { path: "image.png" }, "is not UTF-8 text"],
    ["read_file", { path: "gone" }, "no such file"],
    ["browse", {}, "There is no tool named browse"],
  ]) {
    expect(await call(name, input)).toEqual({ ok: false, error: expect.stringContaining(error) })
  }
})

test("the diff works before the first commit, and shows only a workspace that is part of a repository", async () => {
  const root = repository({ "app/a": "inside\n", b: "outside\n" })
  git(root, "add", "-A")
  const { call } = await withModel({ home: scratch(), cwd: join(root, "app") }, "investigate")
  const { diff } = await call("git_diff", {})
  expect(diff).toContain("+++ b/a\n@@ -0,0 +1 @@\n+inside")
  expect(diff).not.toContain("outside")
})

test("a patch keeps line ends, the byte-order mark and permissions", async () => {
  const place = project({ "run.sh": "\uFEFFone\r\ntwo\r\nthree\nfour" })
  const file = join(place.cwd, "run.sh")
  chmodSync(file, 0o773)
  const { call } = await withModel(place, "implement")
  await call("read_file", { path: "run.sh" })
  const files = [edit("run.sh", "one\ntwo", "1\n$&\n2"), { path: "new/b", create: "b" }]
  expect(await call("apply_patch", { files })).toEqual({ ok: true, changed: ["run.sh", "new/b"] })
  await call("apply_patch", { files: [edit("run.sh", "three", "3\n3")] })
  expect(readFileSync(file, "utf8")).toBe("\uFEFF1\r\n$&\r\n2\r\n3\n3\nfour")
  expect(statSync(file).mode & 0o777).toBe(0o773)
  expect(readFileSync(join(place.cwd, "new/b"), "utf8")).toBe("b")
})

test("a patch that fails in any part changes nothing", async () => {
  const place = project({ a: "one", unread: "x", stale: "x", twice: "xxx" })
  const { call } = await withModel(place, "implement")
  for (const path of ["a", "stale", "twice"]) await call("read_file", { path })
  write(place.cwd, { stale: "x, by the person" })
  const names = readdirSync(place.cwd)
  for (const [error, ...rest] of [
    ["Read unread before", edit("unread", "x", "y")],
    ["stale has changed since you read it", edit("stale", "x", "y")],
    ["more than once", edit("twice", "xx", "y")],
    ["does not contain", edit("twice", "z", "y")],
    ["unread exists", { path: "unread", create: "" }],
    ["only once", edit("./a", "one", "three")],
    // This one fails only once the files before it have been written.
    ["EEXIST", { path: "new/file", create: "" }, { path: "new/file/under", create: "" }],
  ]) {
    const result = await call("apply_patch", { files: [edit("a", "one", "two"), ...rest] })
    expect(result).toEqual({ ok: false, error: expect.stringContaining(error) })
    expect(git(place.cwd, "status", "--short")).toBe(" M stale\n")
    expect(readdirSync(place.cwd)).toEqual(names)
  }
})

test("a command that fails is a failure, and long output is cut", async () => {
  const { call } = await withModel(project(), "implement")
  const run = (...command) => call("run_command", { command, reason: "Check" }, "y")
  expect(await run("sh", "-c", "echo passed; exit 3")).toEqual({ ok: false, exit: 3, output: "passed\n" })
  expect(await run("no-such-program")).toEqual({ ok: false, error: expect.stringContaining("ENOENT") })
  expect((await run("seq", "200000")).output).toMatch(/^\[cut\]\n.{20000}(?<=\n200000\n)$/s)
})
