import { connect } from "@warmline/test-support/processes"
import { Cluster, Redis } from "ioredis"
import { buildPrompt, createRegistry } from "warmline"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"

// An agent's worker. Its sections ask the test's process for their text, so a test can change, count and stall them.

const { sqlite, redis, cluster, options, name = "agent", sections } = JSON.parse(process.argv[2])
const client = sqlite ? undefined : cluster ? new Cluster(cluster, options) : new Redis({ ...redis, ...options })
client?.on("error", () => {})
const errors = []
const store = client ? redisStore(client) : sqliteStore(sqlite)
const registry = createRegistry({ name, store, onError: ({ reason, message }) => errors.push({ reason, message }) })
const contextOf = ([tenant, user]) => ({ tenant, user })
const calls = new Map()

const test = connect(process, {
  ready: () => client?.ping(),
  async turn(id) {
    const start = performance.now()
    const resolved = await registry.session(id).resolve(contextOf(id))
    const values = Object.fromEntries(resolved.sections.map(({ name, text }) => [name, text]))
    return { ...values, text: buildPrompt(resolved).text, degraded: resolved.degraded, took: performance.now() - start }
  },
  async prepare(id, params) {
    const { prepare } = await import("warmline/anthropic")
    const call = await prepare(registry.session(id), contextOf(id), params)
    calls.set(String(id), call)
    return call.params
  },
  settle: (id, response) => calls.get(String(id)).settle(response),
  session: (id, method, ...args) => registry.session(id)[method](...args),
  registry: (method, ...args) => registry[method](...args),
  errors: () => errors.splice(0),
  queued: () => client.offlineQueue.length + client.commandQueue.length,
})

for (const section of sections) {
  const compute = (input) => test.compute(section.name, input, section.version)
  registry.register("text" in section ? section : { ...section, compute })
}
process.on("disconnect", () => process.exit())
