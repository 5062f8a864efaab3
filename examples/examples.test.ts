import { spawn } from "node:child_process"
import { once } from "node:events"
import { startRedis, until } from "@warmline/test-support/redis-server"
import { Effect } from "effect"
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { createSimulator } from "warmline/testing"
import { root, run, userEnv } from "../test/repository.ts"
import { createChatServer } from "./chat-server.ts"
import { program } from "./effect-program.ts"
import { converse, steps } from "./migration.ts"

const offline = { ...userEnv, ANTHROPIC_API_KEY: "", OPENAI_API_KEY: "" }

function simulated(options) {
  const simulator = createSimulator(options)
  const last = () => simulator.calls.at(-1)
  return {
    simulator,
    last,
    sent: () => JSON.stringify(last().request),
    provider: { apiKey: "key", fetch: simulator.fetch },
  }
}

describe("the chat server", () => {
  let redis: Awaited<ReturnType<typeof startRedis>>
  beforeAll(async () => {
    redis = await startRedis()
  })
  afterAll(() => redis?.stop())

  const requester = (port) => (token, route, body) => {
    const [method, path] = route.split(" ")
    return fetch(`http://127.0.0.1:${port}${path}`, { method, body, headers: { authorization: `Bearer ${token}` } })
  }
  async function start(provider) {
    const server = createChatServer(redis.client(), provider, () => {}).listen(0, "127.0.0.1")
    await once(server, "listening")
    onTestFinished(() => void server.close())
    const request = requester(server.address().port)
    return { request, say: async (token, id, text) => (await request(token, `POST /chats/${id}`, text)).text() }
  }

  it("tells an open chat on another worker of a new policy, keeps its cache, and keeps tenants apart", async () => {
    const { provider, last, sent } = simulated()
    const [first, second] = [await start(provider), await start(provider)]
    await first.request("acme-admin", "PUT /policy", "Refunds take five days.")
    expect(await first.say("acme-ada", "1", "Where is my refund?")).toBe("Understood.\n")
    const opening = last()

    await first.request("acme-admin", "PUT /policy", "Refunds take two days.")
    await second.say("acme-ada", "1", "And now?")
    expect(last().request.messages.at(-1).content[0].text).toContain("two days")
    expect(last().usage.read).toBe(opening.usage.read + opening.usage.written)

    await second.say("globex-ada", "1", "Hello.")
    expect(sent()).not.toMatch(/refund/i)
    expect(last().usage.read).toBeGreaterThan(2000)
    const audit = async () => (await second.request("acme-admin", "GET /audit")).json()
    await until(async () => (await audit()).calls === 2)
    expect((await audit()).breaks).toEqual([])
  })

  it("gives a saved fact to that user's chats only, as user text", async () => {
    const saving = [{ type: "tool_use", name: "remember", input: { fact: "Lives in Tromsø." } }]
    const { provider, last, sent } = simulated({ reply: (_, { index }) => (index === 0 ? saving : undefined) })
    const { say } = await start(provider)
    await say("acme-ada", "2", "Remember where I live.")
    await say("acme-ada", "2", "Thanks.")
    expect(last().request.messages).toHaveLength(5)
    await say("acme-ada", "3", "Where do I live?")
    expect(JSON.stringify(last().request.messages[0])).toContain("Tromsø")
    expect(JSON.stringify(last().request.system)).not.toContain("Tromsø")
    await say("globex-ada", "3", "Where do I live?")
    expect(sent()).not.toContain("Tromsø")
  })

  it.each([
    [401, "nobody", "POST /chats/4", "Hello."],
    [403, "acme-ada", "PUT /policy", "Anything goes."],
    [400, "acme-ada", "POST /chats/4", " "],
    [413, "acme-ada", "POST /chats/4", "x".repeat(100_001)],
    [404, "acme-ada", "GET /chats", undefined],
    [502, "acme-ada", "POST /chats/4", "The provider refuses this."],
  ])("answers %i", async (status, ...call) => {
    const { request } = await start(simulated({ reply: () => 400 }).provider)
    expect((await request(...call)).status).toBe(status)
  })

  it("runs as a program", async () => {
    const env = { ...offline, REDIS_URL: redis.url, PORT: "0", NO_COLOR: "1" }
    const child = spawn(process.execPath, ["examples/chat-server.ts"], { cwd: root, env })
    onTestFinished(() => void child.kill())
    let output = ""
    child.stdout.on("data", (chunk) => (output += chunk))
    const port = await until(() => /port: (\d+)/.exec(output)?.[1])
    expect(await (await requester(port)("acme-ada", "POST /chats/5", "Hello.")).text()).toBe("Understood.\n")
  })
})

it("the migration breaks the cache until the changing line moves, and is fresh at every step", async () => {
  const causes = []
  for (const step of Object.values(steps)) {
    const { provider, sent } = simulated()
    causes.push((await converse(step, provider)).breaks.map(({ cause }) => cause).join())
    expect(sent()).toContain("8 tickets are open.")
  }
  expect(causes).toEqual(["system,system,system", "", ""])
})

it("the Effect program tells the model of the new plan in a note", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  const { provider, last } = simulated()
  await Effect.runPromise(program(provider))
  expect(last().request.input.at(-1)).toMatchObject({
    role: "developer",
    content: [{ text: expect.stringContaining("Pro") }],
  })
  expect(last().usage.read).toBeGreaterThan(2000)
})

it.each([
  ["migration", /line 122\n[\s\S]*3\. Move the rest: read [1-9]/],
  ["effect-program", /cache_read=[1-9].*notes=plan\]\n2 calls, 0 cache breaks/],
  ["openai-calls", /(?:.*cache_read=[1-9].*\n){3}observe: in=[1-9]/],
])("%s runs as a program", async (name, expected) => {
  expect(await run(process.execPath, [`examples/${name}.ts`], { env: offline })).toMatch(expected)
})
