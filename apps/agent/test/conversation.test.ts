import { spawnSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { write } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { main, project, serve, start, withModel } from "./eugene.ts"

const cached = ({ usage }) => usage.read + usage.written
const receiptIn = (screen) =>
  screen
    .match(/\[in=\d+ cache_read=(\d+) cache_create=(\d+) out=\d+/)
    .slice(1)
    .map(Number)

function expectUnbroken(calls) {
  expect(cached(calls[0])).toBeGreaterThan(0)
  for (const [index, call] of calls.slice(1).entries()) expect(call.usage.read).toBe(cached(calls[index]))
}

test("a new mode and an edited AGENTS.md arrive as notes, and the cache holds", async () => {
  const place = project({ "AGENTS.md": "Use tabs." })
  const { say, api, exit } = await withModel(place, "investigate")
  expect(receiptIn(await say("Hello."))).toEqual([0, api.calls[0].usage.written])
  const system = JSON.stringify(api.calls[0].request.system)
  for (const part of [
    "# Identity",
    "# Instructions",
    "# Output",
    "# Examples",
    "# Context",
    "Use tabs.",
    "<env>",
    "Today is",
  ]) {
    expect(system).toContain(part)
  }
  expect(JSON.stringify(api.calls[0].request.messages)).toMatch(/README\.md.*Branch: main/)

  await say("/mode implement")
  expect(await say("Next.")).toContain("notes=mode]")
  expect(JSON.stringify(api.calls[1].request.messages.at(-1))).toMatch(/"system".*Mode: implement/)
  write(place.cwd, { "AGENTS.md": "Use spaces." })
  expect(await say("Next.")).toContain("notes=git,project-instructions]")
  expectUnbroken(api.calls)

  expect(await say("/audit")).toMatch(/3 call\(s\).* in 0 break\(s\).*\nmode +1 +0 /s)
  expect(await say("/sections")).toMatch(/project-instructions +instructions +session +project +\d+ chars/)
  expect(await say("/mode root")).toContain("There is no mode named root")
  expect(await say("/help")).toContain("/clear /compact /audit /sections /mode /init /exit")
  expect(await exit()).toBe(0)
})

test("/compact reads the warm prefix, and resets nothing until it succeeds", async () => {
  const { say, api } = await withModel(project(), "investigate")
  const resets = async () => (await say("/sections")).match(/^mode .* (\w+)$/m)[1]
  await say("Remember the number 41.")
  api.replies.push(400, 400, [{ type: "tool_use", name: "list_files" }])
  expect(await say("/compact")).toContain("Error: 400")
  expect(await say("/compact")).toContain("the history is unchanged")
  await say("Still there?")
  const before = api.calls.at(-1)
  expect(before.usage.read).toBe(cached(api.calls[0]))
  expect(await resets()).toBe("new")

  api.replies.push("The number was forty-one.")
  expect(await say("/compact")).toContain("Compacted.")
  expect(api.calls.at(-1).usage.read).toBe(cached(before))
  await say("Go on.")
  expect(await resets()).toBe("compact")
  const sent = JSON.stringify(api.calls.at(-1).request.messages)
  expect(sent).toContain("forty-one")
  expect(sent).not.toContain("Remember")

  await say("/clear")
  await say("Anew.")
  expect(api.calls.at(-1).request.messages).toHaveLength(1)
  expect(await resets()).toBe("clear")
})

test("--resume keeps the history, the mode, the notes and the cache", async () => {
  const place = project()
  const api = await serve()
  const first = await start(place, [], api.env)
  api.replies.push([
    { type: "thinking", thinking: "Look first." },
    { type: "tool_use", name: "read_file", input: { path: "README.md" } },
  ])
  await first.say("Hello.")
  await first.say("/mode implement")
  await first.say("Next.")
  expect(await first.exit("\x04")).toBe(0)

  write(place.cwd, { "new.txt": "" })
  const second = await start(place, ["--resume"], api.env)
  expect(second.banner).toContain("Resumed 6 messages.\nimplement> ")
  expect(await second.say("Back.")).toContain("notes=files,git]")
  expect(api.calls).toHaveLength(4)
  expectUnbroken(api.calls)
})

test("without a key it plays a script on the simulator, and resumes there too", async () => {
  const place = project()
  write(place.home, { "script.json": '\uFEFF[[{"type":"tool_use","name":"list_files"}], "One file."]' })
  const first = await start(place, ["--script", "../script.json"])
  expect(first.banner).toContain("(simulated)")
  expect(await first.say("What is here?")).toMatch(/> list_files \{\}\n {2}ok\n.*\nOne file\./)
  expect(await first.say('call read_file {"path":"README.md"}')).toContain('"text":"Hello"')
  expect(await first.say("call read_file {")).toContain("is not JSON")
  const [read, written] = receiptIn(await first.say("Bye."))
  await first.exit()
  const second = await start(place, ["--resume"])
  expect(receiptIn(await second.say("Back."))[0]).toBe(read + written)
})

test("/init saves its draft only in implement mode, and never over a file", async () => {
  const place = project()
  const { say, api } = await withModel(place, "investigate")
  api.replies.push("# First draft", "# Second draft")
  expect(await say("/init")).toMatch(/# First draft\nNot saved/)
  expect(existsSync(join(place.cwd, "AGENTS.md"))).toBe(false)
  await say("/mode implement")
  await say("/init")
  expect(await say("/init")).toContain("AGENTS.md exists")
  expect(readFileSync(join(place.cwd, "AGENTS.md"), "utf8")).toBe("# Second draft\n")
  expect(await say("Next.")).toContain("project-instructions]")
})

test.each([
  [["--resume"], "There is no conversation to resume"],
  [["--mode", "root"], "There is no mode named root"],
  [["README.md"], "is not a directory"],
])("%j is refused with its cause", (args, cause) => {
  const { home, cwd } = project()
  const { status, stderr } = spawnSync(process.execPath, [main, ...args], {
    cwd,
    env: { HOME: home },
    encoding: "utf8",
  })
  expect(stderr).toContain(cause)
  expect(status).toBe(2)
})
