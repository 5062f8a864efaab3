import { type RedisServer, startCluster } from "@warmline/test-support/redis-server"
import { measureWaits } from "@warmline/test-support/round-trips"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"
import { printTable } from "../measure.ts"
import { registryFor, workload } from "./contenders.ts"

const latency = 20

/** The scripts that each node runs for 600 calls through an adapter, one at a time. */
async function scriptsByNode(cluster: Awaited<ReturnType<typeof startCluster>>): Promise<string[]> {
  const registry = registryFor(workload(30, 2), redisStore(cluster.client()))
  const simulator = createSimulator({ log: false })
  for (const { admin } of cluster.nodes) await admin.config("RESETSTAT")
  for (let chat = 0; chat < 120; chat++) {
    const [user, messages] = [`user-${chat}`, [] as object[]]
    for (let turn = 0; turn < 5; turn++) {
      messages.push({ role: "user", content: "And then?" })
      const call = await prepare(
        registry.session(user),
        { user },
        { model: "claude-opus-5-6", max_tokens: 9, messages },
      )
      const response = simulator.send(call.params)
      await call.settle(response)
      messages.push({ role: "assistant", content: response.content })
    }
  }
  await registry.close()
  const stats = await Promise.all(cluster.nodes.map(({ admin }) => admin.info("commandstats")))
  return stats.map((text) => text.match(/evalsha:calls=(\d+)/)?.[1] ?? "0")
}

export async function printWaits(server: RedisServer): Promise<void> {
  const cluster = await startCluster()
  try {
    const columns: Array<Awaited<ReturnType<typeof measureWaits>>> = []
    for (const nodes of [[server], cluster.nodes]) {
      for (const api of ["prepare", "resolve"] as const) columns.push(await measureWaits(nodes, api, latency))
    }
    const rows = Object.keys(columns[0] ?? {}).map((turn) => [
      turn,
      ...columns.map((waits) => `${waits[turn]?.roundTrips} (${waits[turn]?.millis.toFixed()} ms)`),
    ])
    const head = ["Turn", "prepare", "resolve", "prepare, cluster", "resolve, cluster"]
    printTable(`Round trips before the request leaves, through a proxy that adds ${latency} ms`, head, rows)
    const scripts = await scriptsByNode(cluster)
    printTable(
      "Scripts that a cluster runs for 600 calls",
      scripts.map((_, at) => `Node ${at + 1}`),
      [scripts],
    )
  } finally {
    await cluster.stop()
  }
}
