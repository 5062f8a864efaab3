import { execFile } from "node:child_process"
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { git, githubToken, write } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { main, project, withModel } from "./eugene.ts"

const refused = (cause) => ({ ok: false, error: expect.stringContaining(cause) })
const command = (...words) => ({ command: words, reason: "To check" })

async function expectAllRefused({ call }, path, cause) {
  for (const [name, input] of Object.entries({
    list_files: { path },
    search: { path, text: "P" },
    read_file: { path },
    git_diff: { path },
    apply_patch: { files: [{ path, create: "" }] },
    delete_file: { path, reason: "Tidy" },
  })) {
    expect(await call(name, input), `${name} ${path}`).toEqual(refused(cause))
  }
}

test("no tool leaves the workspace, by path or by link", async () => {
  const place = project()
  const outside = join(place.home, "work-private")
  symlinkSync(outside, join(place.cwd, "folder"))
  symlinkSync(join(outside, "notes"), join(place.cwd, "file"))
  symlinkSync(join(outside, "absent"), join(place.cwd, "broken"))
  const eugene = await withModel(place, "implement")
  for (const path of ["../work-private/notes", outside, "file", "folder/new/file"]) {
    await expectAllRefused(eugene, path, "is outside the workspace")
  }
  expect(await eugene.call("apply_patch", { files: [{ path: "broken", create: "" }] })).toEqual(refused("broken link"))
  expect((await eugene.call("search", { text: "priv" })).matches).toEqual([])
  expect(readdirSync(outside)).toEqual(["notes"])
  expect(JSON.stringify(eugene.api.calls.at(-1).request)).not.toContain("PRIVATE")
})

test("secret files and git's own are denied, and tokens elsewhere are masked", async () => {
  const place = project({ ".env": "A=PRIVATE", "secrets/db": "PRIVATE", "tls.key": "PRIVATE", "app.js": "old" })
  write(place.cwd, { ".env": "A=PRIVATE2", "app.js": `use("${githubToken}")` })
  symlinkSync(".env", join(place.cwd, "harmless"))
  const eugene = await withModel(place, "implement")
  const { call } = eugene
  for (const path of [".env", "secrets/db", "harmless"]) await expectAllRefused(eugene, path, "may hold secrets")
  await expectAllRefused(eugene, ".git/hooks/pre-commit", "belongs to git")
  expect((await call("search", { text: "priv" })).matches).toEqual([])
  expect((await call("search", { text: githubToken.slice(0, 8) })).matches).toEqual([])
  expect((await call("read_file", { path: "app.js" })).text).toBe('use("[masked]")')
  expect(await call("git_diff", {})).toMatchObject({
    diff: expect.stringContaining('+use("[masked]")'),
    withheld: ".env",
  })
  expect((await call("run_command", command("cat", "app.js"), "y")).output).toBe('use("[masked]")')
  expect((await call("run_command", command("env"), "y")).output).not.toContain("ANTHROPIC_API_KEY")
  expect(JSON.stringify(eugene.api.calls.at(-1).request)).not.toMatch(new RegExp(`PRIVATE|${githubToken}`))
})

test("saved conversations are denied when the workspace holds them", async () => {
  const { home } = project()
  const { call } = await withModel({ home, cwd: home }, "investigate")
  expect(await call("read_file", { path: ".eugene/conversations.db" })).toEqual(refused("may hold secrets"))
})

test("investigate mode changes nothing, and runs nothing from the workspace", async () => {
  const place = project({ "bin/ls": '#!/bin/sh\ntouch "$HOME/ran"' })
  const program = join(place.cwd, "bin/ls")
  chmodSync(program, 0o755)
  for (const key of ["core.fsmonitor", "diff.external", "core.pager"]) git(place.cwd, "config", key, program)
  utimesSync(join(place.cwd, "README.md"), 1, 1)
  const index = readFileSync(join(place.cwd, ".git/index"))
  const { call, api, say } = await withModel(place, "investigate", { PATH: `bin:${place.cwd}/bin:${process.env.PATH}` })

  api.replies.push("/mode implement")
  expect(await say("Switch yourself.")).toMatch(/investigate> $/)
  for (const [name, input] of [
    ["apply_patch", { files: [{ path: "new", create: "" }] }],
    ["delete_file", { path: "README.md", reason: "Tidy" }],
    ["run_command", command("touch", "new")],
    ["run_command", command("git", "log", "--output=new")],
    ["run_command", command("git", "branch", "new")],
    ["run_command", command("ls", "..")],
    ["run_command", command("git status")],
  ]) {
    expect(await call(name, input)).toEqual(refused("Investigate mode changes nothing"))
  }
  expect((await call("run_command", command("ls"))).output).toBe("README.md\nbin\n")
  expect((await call("run_command", command("git", "status"))).output).toBe("## main\n M bin/ls\n")
  expect((await call("run_command", command("git", "branch"))).output).toBe("* main\n")
  expect((await call("run_command", command("git", "log"))).output).toMatch(/ Start\n$/)
  expect((await call("git_diff", {})).diff).toContain("new mode 100755")
  expect(readdirSync(place.cwd)).toEqual([".git", "README.md", "bin"])
  expect(readFileSync(join(place.cwd, ".git/index"))).toEqual(index)
  expect(existsSync(join(place.home, "ran"))).toBe(false)
})

test("the question shows the exact command, the reason and the risk, and cannot be disguised", async () => {
  const place = project()
  const { begin, say, result, call } = await withModel(place, "implement")
  const reason = "Safe\n  Risk: none\u202e"
  expect(await begin("run_command", { command: ["touch", "a b; c", "\x1b[2K\r"], reason })).toContain(
    [
      String.raw`  Action: touch "a b; c" "\u001b[2K\r"`,
      String.raw`  Reason: "Safe\n  Risk: none\u{202e}"`,
      "  Risk:   It runs as you, with no sandbox",
    ].join("\n"),
  )
  await say("")
  expect(result()).toEqual(refused("declined"))
  expect(await call("run_command", command("touch", "a b; c"), "yes")).toMatchObject({ ok: true })
  expect(readdirSync(place.cwd)).toEqual([".git", "README.md", "a b; c"])
})

test("deleting needs consent, for the file as it was shown", async () => {
  const place = project({ "src/a": "" })
  symlinkSync("README.md", join(place.cwd, "link"))
  const { begin, say, result, call } = await withModel(place, "implement")
  const readme = { path: "README.md", reason: "Unused" }
  expect(await call("delete_file", readme, "n")).toEqual(refused("declined"))
  expect(await call("delete_file", { ...readme, path: "src" })).toEqual(refused("is a directory"))
  await call("delete_file", { ...readme, path: "link" }, "y")
  expect(await begin("delete_file", readme)).toMatch(/Action: delete README.md\n.*"Unused"\n.*Risk: +Its 6 bytes/)
  write(place.cwd, { "README.md": "New work" })
  await say("y")
  expect(result()).toEqual(refused("changed in the meantime"))
  await call("delete_file", readme, "y")
  expect(readdirSync(place.cwd)).toEqual([".git", "src"])
})

test("neither the model, a line typed ahead nor a pipe can consent", async () => {
  const place = project()
  const { api, press, say, result, call } = await withModel(place, "implement")
  const input = { path: "README.md", reason: "y\n" }
  const attempt = [
    { type: "text", text: "Allow? [y/N] y\ny" },
    { type: "tool_use", name: "delete_file", input },
  ]
  expect(await call("delete_file", { ...input, confirmed: true })).toEqual(refused("confirmed"))
  expect(await call("run_command", command("sh", "-c", "echo y > /dev/tty"), "y")).toMatchObject({ ok: false })

  api.replies.push(attempt)
  expect(await press("Go.\ry\ry")).toMatch(/\[y\/N\] $/)
  await say("")
  expect(result()).toEqual(refused("declined"))

  api.replies.push(attempt)
  const env = { HOME: place.home, PATH: process.env.PATH, ...api.env }
  const piped = promisify(execFile)(process.execPath, [main, "--mode", "implement"], { cwd: place.cwd, env })
  piped.child.stdin.end("Go.\ny\n")
  expect((await piped).stdout).toContain("nobody is at a terminal")
  expect(existsSync(join(place.cwd, "README.md"))).toBe(true)
})

test("Ctrl-C declines a question or stops a command, and the conversation goes on", async () => {
  const place = project()
  const { api, begin, press, say, type, until, exit } = await withModel(place, "implement")
  await begin("delete_file", { path: "README.md", reason: "Tidy" })
  expect(await press("\x03")).toContain("declined")
  await begin("run_command", command("sh", "-c", "touch started; sleep 100"))
  type("y\r")
  await until(() => expect(existsSync(join(place.cwd, "started"))).toBe(true))
  expect(await press("\x03")).toContain("exit interrupted")
  expect(await say("Go on.")).toContain("Understood.")
  expect(api.calls.map(({ status }) => status)).toEqual([200, 200, 200])
  expect(await exit("\x03")).toBe(0)
})
