import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { build } from "rolldown"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { createApp, pack, root, scratchFolder, startSimulator } from "./repository.ts"

const workerd = createRequire(join(root, "tools/package.json"))("workerd").default
const scratch = scratchFolder()
const patience = 600_000
let tarball: string

beforeAll(async () => {
  tarball = await pack(scratch)
}, patience)

/** Every `fetch` of the worker goes to the simulator, whatever its address. */
const configuration = (simulator) => `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "simulator", external = (address = "${simulator}", http = ())),
    (name = "app", worker = (
      modules = [(name = "worker", esModule = embed "bundle.js")],
      compatibilityDate = "2026-01-01",
      compatibilityFlags = ["nodejs_compat"],
      globalOutbound = "simulator",
    )),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "app")],
);`

describe.each(["0.71.0", "1.25.0"])("a Cloudflare Worker on @anthropic-ai/sdk %s", (version) => {
  const cwd = join(scratch, version)
  let simulator: Awaited<ReturnType<typeof startSimulator>>
  let server: ReturnType<typeof spawn>
  let address: string
  let log = ""

  async function ask(body?: object) {
    const response = await fetch(address, body && { method: "POST", body: JSON.stringify(body) })
    expect(response.status, log).toBe(200)
    return response.json()
  }
  const hello = [{ role: "user", content: "Hello" }]

  beforeAll(async () => {
    await createApp(cwd, [tarball, `@anthropic-ai/sdk@${version}`])
    cpSync(join(root, "test/worker"), cwd, { recursive: true })
    const output = { file: join(cwd, "bundle.js"), codeSplitting: false }
    const resolve = { conditionNames: ["workerd", "worker", "browser", "import", "default"] }
    await build({ cwd, input: "worker.js", platform: "browser", external: /^node:/, resolve, output })
    simulator = await startSimulator()
    writeFileSync(join(cwd, "config.capnp"), configuration(new URL(simulator.env.ANTHROPIC_BASE_URL).host))
    const args = ["serve", "config.capnp", "--control-fd=3", "--verbose"]
    server = spawn(workerd, args, { cwd, env: {}, stdio: ["ignore", "ignore", "pipe", "pipe"] })
    server.stderr.on("data", (chunk) => {
      log += chunk
    })
    const crashed = once(server, "close").then(() => Promise.reject(new Error(log)))
    address = `http://127.0.0.1:${JSON.parse(await Promise.race([once(server.stdio[3], "data"), crashed])).port}`
  }, patience)

  afterAll(() => {
    server?.kill("SIGKILL")
    simulator?.stop()
  })

  it("holds several conversations at once, each turn in a request of its own", async () => {
    const converse = async (user) => {
      const messages = []
      for (let depot = 1; depot <= 4; depot++) {
        messages.push({ role: "user", content: `Question ${depot}` })
        const { reply, receipt, sent } = await ask({ user, depot, messages, streamed: depot % 2 === 0 })
        messages.push({ role: "assistant", content: reply.content })
        expect(sent.match(/talking to \w+/g)).toEqual([`talking to ${user}`])
        expect(sent).toContain(`Parcel at depot ${depot}.`)
        expect(receipt).toMatchObject({ degraded: false, usage: { read: reply.usage.cache_read_input_tokens } })
        if (depot > 1) expect(receipt.usage.read).toBeGreaterThan(3000)
      }
    }
    await Promise.all(["Ann", "Bob", "Cy"].map(converse))
    expect(await ask()).toEqual({ errors: [], computes: { Ann: 1, Bob: 1, Cy: 1 }, calls: 12 })
  })

  it("prices a model that only the catalog lists", async () => {
    const { receipt } = await ask({ user: "Flo", depot: 1, messages: hello, model: "claude-opus-4-1" })
    expect(receipt.costUsd).toBeGreaterThan(0)
  })

  it("gives one value to requests that come together", async () => {
    const answers = await Promise.all([1, 2, 3, 4].map((depot) => ask({ user: "Di", depot, messages: hello })))
    const values = new Set(answers.flatMap(({ sent }) => sent.match(/talking to Di, as of run \d/g)))
    expect([...values]).toEqual([expect.stringContaining("Di")])
    expect(await ask()).toMatchObject({ errors: [] })
  })

  it("goes on after a request has ended in the middle of a compute", async () => {
    expect(await ask({ user: "Ed", depot: 1, messages: hello, giveUpAfter: 10 })).toEqual({})
    expect((await ask({ user: "Ed", depot: 1, messages: hello })).sent).toContain("talking to Ed")
  })

  it("gives workerd nothing to warn of", () => expect(log).toBe(""))
})
