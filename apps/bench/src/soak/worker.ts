import { connect } from "@warmline/test-support/processes"
import { Redis } from "ioredis"
import { buildPrompt, createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import type { ContentBlock, SimulatedCall, SimulatedMessage, WireRequest } from "warmline/testing"
import type { Ask } from "./chat.ts"
import type { Id, Name } from "./model.ts"

// One worker of the soak. Its sections read their text from the parent process, which also plays the provider.

/** What a worker can ask of the parent process. */
export type Host = {
  read(name: Name, owner: string): string
  send(params: object, reply: ContentBlock[]): Pick<SimulatedCall, "response" | "offeredTools" | "usage">
}

const { port, version } = JSON.parse(process.argv[2] ?? "") as { port: number; version: number }
const client = new Redis({ host: "127.0.0.1", port, retryStrategy: () => 50 }).on("error", () => {})
const contextOf = ([tenant, user]: Id) => ({ tenant, user })
const registry = createRegistry<ReturnType<typeof contextOf>>({
  name: "soak",
  store: redisStore(client),
  onError: () => {},
})

const handlers = {
  ping: () => client.ping(),
  async resolve(id: Id, speaker: Id) {
    const resolved = await registry.session(id).resolve(contextOf(speaker))
    return { told: buildPrompt(resolved).text, degraded: resolved.degraded }
  },
  async converse(id: Id, speaker: Id, { params, trim }: Ask, reply: ContentBlock[]) {
    const call = await prepare(registry.session(id), contextOf(speaker), params, trim && { trim })
    const { response, offeredTools, usage } = await host.send(call.params, reply)
    const { rewriteCause, deliveries, degraded } = await call.settle(response as SimulatedMessage)
    return {
      call: { request: call.params as unknown as WireRequest, offeredTools, usage },
      receipt: { rewriteCause, deliveries },
      degraded,
      content: (response as SimulatedMessage).content,
    }
  },
  event: (id: Id, name: string) => registry.session(id).emit(name),
  invalidate: (tenant: string) => registry.invalidate("policy", { tenant }),
  erase: (id: Id) => registry.erase(id.slice(0, 2)),
  heap() {
    globalThis.gc?.()
    return process.memoryUsage().heapUsed
  },
}
export type Worker = typeof handlers

const host = connect<Host>(process, handlers)
registry.register({ name: "rules", layer: "instructions", text: "Answer with care. ".repeat(300) })
registry.register({ name: "notice", text: `[[notice all ${version}]]` })
registry.register({ name: `offer-${version}`, text: `Offer of release ${version}.` })
registry.register({ name: "release", shared: true, version, compute: () => `[[release all ${version}]]` })
registry.register({
  name: "policy",
  uses: ["tenant"],
  shared: true,
  compute: ({ tenant }) => host.read("policy", tenant),
})
registry.register({
  name: "memory",
  uses: ["tenant", "user"],
  refreshOn: ["saved"],
  compute: ({ tenant, user }) => host.read("memory", `${tenant}/${user}`),
})
for (const name of ["status", "draft", "passage"] as const) {
  registry.register({
    name,
    uses: ["tenant", "user"],
    placement: name === "passage" ? "user" : "system",
    cacheBreak: "it may change on any turn",
    compute: ({ tenant, user }) => host.read(name, `${tenant}/${user}`),
  })
}
process.on("disconnect", () => process.exit())
