import { connect } from "@warmline/test-support/processes"
import { Redis } from "ioredis"
import { buildPrompt, createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import type { SimulatedCall, SimulatedMessage } from "warmline/testing"
import type { Ask } from "./chat.ts"
import { type Editions, type Id, type Name, rules, textOf } from "./model.ts"

// One worker of the soak. Its sections ask the parent process for their editions, and the parent plays the provider.

/** What a worker can ask of the parent process. */
export type Host = { edition(name: Name, owner: string): number }

/** What a worker is given with each turn. */
export interface Situation {
  readonly id: Id
  readonly speaker: Id
  readonly now: number
  /** The editions of the volatile sections, for a user whose computes answer at once. */
  readonly editions: Partial<Editions> | undefined
}

const { port, version } = JSON.parse(process.argv[2] ?? "") as { port: number; version: number }
const client = new Redis({ host: "127.0.0.1", port, retryStrategy: () => 50 }).on("error", () => {})
let clock = 0
const givenEditions = new Map<string, Situation["editions"]>()
const unsettled = new Map<string, Pick<Awaited<ReturnType<typeof prepare>>, "settle">>()

function begin({
  id: [, owner],
  speaker: [tenant, user],
  now,
  editions,
}: Situation): Record<"tenant" | "user" | "owner", string> {
  clock = Math.max(clock, now)
  for (const name of [user, owner]) givenEditions.set(`${tenant}/${name}`, editions)
  return { tenant, user, owner }
}

function read(name: Name, owner: string): string | null | Promise<string | null> {
  const given = givenEditions.get(owner)?.[name]
  const text = (edition: number): string | null => textOf(name, owner, edition)
  return given === undefined ? host.edition(name, owner).then(text) : text(given)
}

const registry = createRegistry<ReturnType<typeof begin>>({
  name: "soak",
  store: redisStore(client),
  now: () => clock,
  onError: () => {},
})

const handlers = {
  ping: () => client.ping(),
  async resolve(situation: Situation) {
    const resolved = await registry.session(situation.id).resolve(begin(situation))
    return { told: buildPrompt(resolved).text, degraded: resolved.degraded }
  },
  async prepare(situation: Situation, { params, trim }: Ask): Promise<object> {
    const call = await prepare(registry.session(situation.id), begin(situation), params, trim && { trim })
    unsettled.set(String(situation.id), call)
    return call.params
  },
  async settle(id: Id, response: SimulatedCall["response"]) {
    const call = unsettled.get(String(id))
    if (!call) throw new Error(`No call of ${id} has been prepared.`)
    unsettled.delete(String(id))
    const { rewriteCause, deliveries, ttl, degraded } = await call.settle(response as SimulatedMessage)
    return { rewriteCause, deliveries, ttl, degraded }
  },
  /** The size of the notes that a session's stored ledger holds. */
  async ledgerChars(id: Id) {
    const notes = (await registry.session(id).told()).flatMap((turn) => turn.notes.filter(({ isNew }) => isNew))
    return notes.reduce((sum, { text }) => sum + text.length, 0)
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
registry.register({ name: "rules", layer: "instructions", text: rules })
registry.register({ name: "notice", text: `[[notice all ${version}]]` })
registry.register({ name: `offer-${version}`, text: `Offer of release ${version}.` })
registry.register({ name: "release", shared: true, version, compute: () => `[[release all ${version}]]` })
registry.register({
  name: "policy",
  uses: ["tenant"],
  shared: true,
  compute: ({ tenant }) => read("policy", tenant),
})
for (const [name, event] of [
  ["memory", "saved"],
  ["ticket", "ticket"],
] as const) {
  registry.register({
    name,
    uses: ["tenant", "user"],
    refreshOn: [event],
    compute: ({ tenant, user }) => read(name, `${tenant}/${user}`),
  })
}
// The secret stays when the chat is handed over.
registry.register({
  name: "secret",
  uses: ["tenant", "owner"],
  onChange: "rewrite",
  cacheBreak: "it may change on any turn",
  compute: ({ tenant, owner }) => read("secret", `${tenant}/${owner}`),
})
for (const name of ["status", "draft", "passage"] as const) {
  registry.register({
    name,
    uses: ["tenant", "user"],
    placement: name === "passage" ? "user" : "system",
    cacheBreak: "it may change on any turn",
    compute: ({ tenant, user }) => read(name, `${tenant}/${user}`),
  })
}
process.on("disconnect", () => process.exit())
