// `registry.audit()` and `warmline audit --store` on many Redis sessions: time, peak memory and the longest stall.
// Usage: node apps/bench/src/audit-store.ts [sessions]
import { spawnSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { fileURLToPath } from "node:url"
import { startRedis } from "@warmline/test-support/redis-server"
import { chunksOf, makeBy } from "effect/Array"
import { type AuditRecord, createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"
import { printTable } from "./measure.ts"

const sessions = Number(process.argv[2] ?? 100_000)
const tenants = 100
const start = Date.UTC(2027, 0, 4)
const cli = fileURLToPath(new URL("cli.js", import.meta.resolve("warmline")))

/** The records of a simulated conversation of three calls. With `breaks`, its last call rewrites a section. */
async function conversation(breaks: boolean): Promise<AuditRecord[]> {
  const records: AuditRecord[] = []
  const simulator = createSimulator()
  const registry = createRegistry({ name: "bench", onRecord: (record) => records.push(record) })
  const messages: Array<{ role: "user" | "assistant"; content: string }> = []
  registry.register({ name: "rules", text: "Read a file before you change it. ".repeat(400) })
  const compute = (): string => (breaks && messages.length > 3 ? "dirty" : "clean")
  registry.register({ name: "git", cacheBreak: "the tree changes", onChange: "rewrite", compute })
  for (let turn = 0; turn < 3; turn++) {
    messages.push({ role: "user", content: `Question ${turn}. `.repeat(100) })
    const call = await prepare(registry.session("chat"), {}, { model: "claude-opus-4-8", max_tokens: 99, messages })
    await call.settle(simulator.send(call.params) as never)
    messages.push({ role: "assistant", content: "Done." })
  }
  await registry.close()
  return records
}

/** Runs in a process of its own, which reports on itself through descriptor 3. */
const watch = `
import { writeSync } from "node:fs"
import { monitorEventLoopDelay } from "node:perf_hooks"
const delay = (globalThis.delay = monitorEventLoopDelay({ resolution: 1 }))
process.on("exit", () => writeSync(3, JSON.stringify([process.resourceUsage().maxRSS / 1024, delay.max / 1e6])))`

const registryAudit = `
import { Redis } from ${JSON.stringify(import.meta.resolve("ioredis"))}
import { createRegistry } from ${JSON.stringify(import.meta.resolve("warmline"))}
import { redisStore } from ${JSON.stringify(import.meta.resolve("warmline/redis"))}
const client = new Redis(process.argv[1])
const registry = createRegistry({ name: "bench", store: redisStore(client) })
await client.ping()
delay.enable()
const { calls } = await registry.audit(JSON.parse(process.argv[2]))
await new Promise((resolve) => setTimeout(resolve, 5))
console.log(calls)
client.disconnect()`

function measure(name: string, args: readonly string[]): Array<string | number> {
  const began = performance.now()
  const flags = ["--import", `data:text/javascript,${encodeURIComponent(watch)}`]
  const run = spawnSync(process.execPath, [...flags, ...args], { stdio: ["ignore", "pipe", "inherit", "pipe"] })
  if (run.status !== 0) throw new Error(`${name} failed.`)
  const [megabytes, stall] = JSON.parse(String(run.output[3])) as [number, number]
  const calls = /^[\d,]+/.exec(String(run.stdout))?.[0] ?? "0"
  return [name, calls, (performance.now() - began) / 1000, megabytes, stall || ""]
}

const server = await startRedis()
try {
  const store = redisStore(server.client())
  const namespace = { name: "bench", sessionTtl: 86_400_000, now: Date.now, timeout: 60_000 }
  const [healthy, broken] = [await conversation(false), await conversation(true)]
  const write = async (index: number): Promise<void> => {
    const session = [`tenant-${index % tenants}`, randomUUID()]
    const key = `${session.join("/")}/`
    const { state } = await store.open(namespace, key, { state: undefined, epoch: "", seq: 0 })
    const records = (index % 10 === 0 ? broken : healthy).map((record, turn) => {
      const time = start + index * 2000 + turn * 20_000
      return { ...record, session, time, ...(record.kind === "call" && { answered: time + 500 }) }
    })
    await store.record(namespace, [{ session: key, incarnationId: state.incarnationId, records }])
  }
  for (const indexes of chunksOf(
    makeBy(sessions, (index) => index),
    200,
  ))
    await Promise.all(indexes.map(write))

  const url = `redis://127.0.0.1:${server.port}`
  const audit = (options: object): string[] => [
    "--input-type=module",
    "-e",
    registryAudit,
    url,
    JSON.stringify(options),
  ]
  printTable(
    `Auditing ${sessions.toLocaleString("en-US")} Redis sessions of three calls, one in ten with a break`,
    ["Run", "Calls", "Seconds", "Peak MB", "Longest stall, ms"],
    [
      measure("registry.audit()", audit({})),
      measure("the same, with a 128 MB heap", ["--max-old-space-size=128", "--max-semi-space-size=16", ...audit({})]),
      measure("since: the last 1%", audit({ since: start + sessions * 0.99 * 2000 })),
      measure("prefix: 1% of the sessions", audit({ prefix: ["tenant-0"] })),
      measure("warmline audit --store", [cli, "audit", "--store", url, "--registry", "bench"]),
    ],
  )
} finally {
  await server.stop()
}
