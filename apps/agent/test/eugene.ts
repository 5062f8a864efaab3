// Drives the agent as a person does, in a pseudo-terminal. It runs on the built package, so build first.
import { once } from "node:events"
import { createServer } from "node:http"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { stripVTControlCharacters } from "node:util"
import { spawn } from "@lydell/node-pty"
import { commit, git, scratch } from "@warmline/test-support/scratch"
import { expect, onTestFinished, vi } from "vitest"
import { createSimulator } from "warmline/testing"

export const main = fileURLToPath(new URL("../src/main.ts", import.meta.url))

/** A home folder with a committed repository in `work`. */
export function project(files = {}) {
  const inWork = Object.entries({ "README.md": "Hello\n", ...files }).map(([path, text]) => [`work/${path}`, text])
  const home = scratch({ "work-private/notes": "PRIVATE", ...Object.fromEntries(inWork) })
  const cwd = join(home, "work")
  git(cwd, "init", "-b", "main")
  commit(cwd)
  return { home, cwd }
}

/** The simulator behind a local port, so that a test sees what the agent sends. It gives `replies` in order. */
export async function serve() {
  const replies = []
  const simulator = createSimulator({ reply: () => replies.shift() })
  const server = createServer(async (request, response) => {
    const { method, headers } = request
    const answer = await simulator.fetch(`http://api${request.url}`, { method, headers, body: await text(request) })
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text())
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close())
  const env = { ANTHROPIC_API_KEY: "test-key", ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` }
  return { replies, calls: simulator.calls, env }
}

export async function start({ home, cwd }, args = [], env = {}) {
  const child = spawn(process.execPath, [main, ...args], {
    cwd,
    cols: 500,
    env: { HOME: home, PATH: process.env.PATH, ...env },
  })
  let screen = ""
  let exitCode = null
  child.onData((data) => (screen += data))
  child.onExit((exit) => (exitCode = exit.exitCode))
  onTestFinished(() => void (exitCode === null && child.kill("SIGKILL")))
  const shown = () => stripVTControlCharacters(screen).replaceAll("\r", "")
  const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 })

  /** Types, and gives what is shown until the next prompt or question. */
  async function press(keys) {
    screen = ""
    child.write(keys)
    await until(() => expect(shown()).toMatch(/\n(investigate> |implement> |Allow\? \[y\/N\] )$/))
    return shown()
  }
  async function exit(keys = "/exit\r") {
    child.write(keys)
    await until(() => expect(exitCode).not.toBeNull())
    return exitCode
  }
  const banner = await press("")
  return { banner, press, exit, until, type: (keys) => child.write(keys), say: (line) => press(`${line}\r`) }
}

/** An agent on a served simulator, and the means to have its model call a tool. */
export async function withModel(place, mode, env = {}) {
  const api = await serve()
  const eugene = await start(place, ["--mode", mode], { ...api.env, ...env })
  const result = () => {
    const block = api.calls.at(-1).request.messages.findLast(({ role }) => role === "user").content[0]
    const value = JSON.parse(block.content)
    expect(block.is_error).toBe(!value.ok)
    return value
  }
  const begin = (name, input) => {
    api.replies.push([{ type: "tool_use", name, input }])
    return eugene.say("Go.")
  }
  /** Without an `answer`, the call must ask nothing. */
  async function call(name, input, answer) {
    expect((await begin(name, input)).endsWith("[y/N] ")).toBe(answer !== undefined)
    if (answer !== undefined) await eugene.say(answer)
    return result()
  }
  return { ...eugene, api, begin, result, call }
}
