import { hash, randomBytes } from "node:crypto"
import type { RedisServer } from "@warmline/test-support/redis-server"
import type { Redis } from "ioredis"
import { buildPrompt, createRegistry, type Registry, type Store } from "warmline"
import { peer } from "../peers.ts"

export interface Section {
  readonly name: string
  readonly kind: "shared" | "private" | "volatile"
  compute(session: string): string
}

type Prompt = { readonly text: string; readonly fingerprint: string }

/** One way to keep a session's sections. `turn` gives the whole prompt and a fingerprint of it. */
export interface Contender {
  turn(session: string): Promise<Prompt>
  clear(session: string): Promise<unknown>
  flush?(): Promise<unknown>
  close(): Promise<unknown> | undefined
}

const week = 7 * 86_400_000

/** Sections of 1,024 bytes that do not compress well, four fifths of them shared. Computing one costs nearly nothing. */
export function workload(count: number, volatile = 0): Section[] {
  let computes = 0
  return Array.from({ length: count }, (_, at): Section => {
    const body = randomBytes(768).toString("base64")
    const name = `section-${at}`
    if (at >= count - volatile) return { name, kind: "volatile", compute: () => `${++computes} ${body}`.slice(0, 1024) }
    if (at < count * 0.8) return { name, kind: "shared", compute: () => body }
    return { name, kind: "private", compute: (session) => `${session} ${body}`.slice(0, 1024) }
  })
}

export function registryFor(sections: readonly Section[], store: Store): Registry<{ user: string }> {
  const registry = createRegistry<{ user: string }>({ name: "support", store, onStoreError: "fail" })
  for (const { name, kind, compute } of sections) {
    const own = { name, uses: ["user"], compute: ({ user }: { user: string }) => compute(user) } as const
    if (kind === "shared") registry.register({ name, shared: true, compute: () => compute("") })
    else if (kind === "private") registry.register(own)
    else registry.register({ ...own, cacheBreak: "it changes on every turn" })
  }
  return registry
}

/** With default settings, so the audit is on. */
export function warmline(sections: readonly Section[], store: Store): Contender {
  const registry = registryFor(sections, store)
  return {
    turn: async (user) => buildPrompt(await registry.session(user).resolve({ user })),
    clear: (user) => registry.session(user).clear(),
    flush: () => registry.flush(),
    close: () => registry.close(),
  }
}

function promptOf(texts: readonly unknown[]): Prompt {
  const text = texts.join("\n\n")
  return { text, fingerprint: hash("sha256", text) }
}

/** Fills the gaps in what a cache held, and says which values to store. */
function fill(sections: readonly Section[], session: string, held: (section: Section, at: number) => unknown) {
  const missing: Array<[name: string, text: string]> = []
  const texts = sections.map((section, at) => {
    const found = section.kind === "volatile" ? undefined : held(section, at)
    if (typeof found === "string") return found
    const text = section.compute(session)
    if (section.kind !== "volatile") missing.push([section.name, text])
    return text
  })
  return { prompt: promptOf(texts), missing }
}

/** One hash for each session, and one HGETALL for each turn. */
export function handWritten(sections: readonly Section[], client: Redis): Contender {
  return {
    async turn(session) {
      const key = `prompt:${session}`
      const held = await client.hgetall(key)
      const { prompt, missing } = fill(sections, session, ({ name }) => held[name])
      if (missing.length > 0) await client.pipeline().hset(key, Object.fromEntries(missing)).pexpire(key, week).exec()
      return prompt
    },
    clear: (session) => client.del(`prompt:${session}`),
    close: () => undefined,
  }
}

/** A key for each section, read with one `mget`, which is its fastest way. */
export async function cacheManager(sections: readonly Section[], server: RedisServer): Promise<Contender> {
  const [{ createCache }, { createKeyv }] = [await peer("cache-manager"), await peer("@keyv/redis")]
  const cache = createCache({ stores: [createKeyv(server.url)], ttl: week })
  const keys = (session: string): string[] => sections.map(({ name }) => `manager:${session}:${name}`)
  return {
    async turn(session) {
      const held = await cache.mget(keys(session))
      const { prompt, missing } = fill(sections, session, (_, at) => held[at])
      const writes = missing.map(([name, value]) => ({ key: `manager:${session}:${name}`, value }))
      if (writes.length > 0) await cache.mset(writes)
      return prompt
    },
    clear: (session) => cache.mdel(keys(session)),
    close: () => cache.disconnect(),
  }
}

/** `getOrSet` for each section. With `local` it has a memory tier too, and a warm turn does not ask Redis at all. */
export async function bentocache(
  sections: readonly Section[],
  server: RedisServer,
  local: boolean,
): Promise<Contender> {
  const { BentoCache, bentostore } = await peer("bentocache")
  const { redisDriver, redisBusDriver } = await peer("bentocache/drivers/redis")
  const { memoryDriver } = await peer("bentocache/drivers/memory")
  const connection = { host: "127.0.0.1", port: server.port }
  const store = bentostore({ prefix: local ? "tiers" : "bento" }).useL2Layer(redisDriver({ connection }))
  if (local) store.useL1Layer(memoryDriver({ maxItems: 200_000 })).useBus(redisBusDriver({ connection }))
  const cache = new BentoCache({ default: "main", stores: { main: store }, ttl: week })
  const get = (session: string, { name, kind, compute }: Section): unknown =>
    kind === "volatile"
      ? compute(session)
      : cache.getOrSet({ key: `${session}:${name}`, factory: () => compute(session) })
  return {
    turn: async (session) => promptOf(await Promise.all(sections.map((section) => get(session, section)))),
    clear: (session) => cache.deleteMany({ keys: sections.map(({ name }) => `${session}:${name}`) }),
    close: () => cache.disconnectAll(),
  }
}
