import { randomUUID } from "node:crypto"
import { setTimeout as sleep } from "node:timers/promises"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"
import type { RedisServer } from "./redis-server.ts"
import { slowLink } from "./slow-link.ts"

export interface Wait {
  readonly roundTrips: number
  readonly millis: number
}

async function startWorker(nodes: readonly RedisServer[], name: string, latency: number) {
  const link = await slowLink(nodes, latency)
  const registry = createRegistry({ name, store: redisStore(link.client), onStoreError: "fail", storeTimeout: 10_000 })
  registry.register({ name: "identity", text: "Be kind." })
  registry.register({ name: "policy", shared: true, compute: () => "Refund within 30 days." })
  registry.register({ name: "memory", compute: () => "Ann likes tea." })
  registry.register({ name: "clock", cacheBreak: "time passes", compute: async () => `It is ${performance.now()}.` })
  return { link, registry }
}
type Worker = Awaited<ReturnType<typeof startWorker>>

/** What each kind of turn waits for before its request can leave, with shared sections and a clock. */
export async function measureWaits(
  nodes: readonly RedisServer[],
  api: "prepare" | "resolve",
  latency: number,
): Promise<Record<string, Wait>> {
  const [name, simulator, histories] = [randomUUID(), createSimulator({ log: false }), new Map<string, object[]>()]
  const start = (registry: string) => startWorker(nodes, registry, latency)
  const [other, first, second] = await Promise.all([start(randomUUID()), start(name), start(name)])

  async function turn({ link, registry }: Worker, id: string): Promise<Wait> {
    const messages = [...(histories.get(id) ?? []), { role: "user", content: "And then?" }]
    const params = { model: "claude-opus-5-6", max_tokens: 10, messages }
    const begin = () => prepare(registry.session(id), {}, params)
    let call: Awaited<ReturnType<typeof begin>> | undefined
    const began = performance.now()
    const roundTrips = await link.roundTrips(async () => {
      if (api === "prepare") call = await begin()
      else await registry.session(id).resolve()
    })
    const millis = performance.now() - began
    if (call) {
      const response = simulator.send(call.params)
      await call.settle(response)
      histories.set(id, [...messages, { role: "assistant", content: response.content }])
    }
    // What is written in the background is not to be counted for the next turn.
    await registry.flush()
    await sleep(3 * latency)
    return { roundTrips, millis }
  }
  const after = async (event: Promise<unknown>, worker: Worker): Promise<Wait> => event.then(() => turn(worker, "chat"))

  try {
    // A server is sent the script once in its life. Enough keys reach every node of a cluster.
    await Promise.all(Array.from({ length: 40 }, (_, at) => other.registry.session(`${at}`).resolve()))
    return {
      "a registry's first turn ever": await turn(first, "chat"),
      "the next turn on the same worker": await turn(first, "chat"),
      "a new session": await turn(first, "other"),
      "after a clear": await after(first.registry.session("chat").clear(), first),
      "a new process on a known session": await turn(second, "chat"),
      "after a turn on another worker": await turn(first, "chat"),
      "after a clear on another worker": await after(second.registry.session("chat").clear(), first),
    }
  } finally {
    for (const { registry, link } of [other, first, second]) await registry.close().finally(link.close)
  }
}
