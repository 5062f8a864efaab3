import { hash } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { LRUCache } from "lru-cache"
import { buildPrompt, createRegistry, type Section } from "warmline"
import { makeRegistry } from "warmline/effect"

export interface Shape {
  readonly sections: number
  readonly volatile: number
}

/** A turn gives something read from the prompt's text, so that lazy work is paid for. */
export interface Contender {
  turn(user: string): Promise<number>
  clear(user: string): Promise<unknown>
}

type Ctx = { user: string }

let serial = 0
const filler = "Some words about the task at hand. ".repeat(30)

/** A new, flat string of 1 KB, as a database or a file would give. */
function load(label: string): string {
  return [label, filler.slice(label.length + 1, 1024)].join(" ")
}

/** Four fifths of the sections are shared, and the rest are the user's, the volatile ones among them. */
function sectionsOf({ sections, volatile }: Shape) {
  return Array.from({ length: sections }, (_, index) => {
    const name = `section-${String(index).padStart(4, "0")}`
    const kind = index >= sections - volatile ? "volatile" : index < sections * 0.8 ? "shared" : "private"
    const compute = ({ user = "" }: Partial<Ctx>): string =>
      load(kind === "volatile" ? `${++serial}` : kind === "shared" ? name : name + user)
    return { name, kind, compute }
  })
}

function definitions(shape: Shape): Array<Section<Ctx, "user">> {
  return sectionsOf(shape).map(({ name, kind, compute }) => {
    if (kind === "shared") return { name, shared: true, compute }
    return kind === "private" ? { name, uses: ["user"], compute } : { name, cacheBreak: "it changes", compute }
  })
}

const read = ({ text, fingerprint }: { text: string; fingerprint: string }): number =>
  text.charCodeAt(text.length >> 1) + fingerprint.length

export function promiseApi(shape: Shape): Contender {
  const registry = createRegistry<Ctx>({ name: "bench" })
  for (const section of definitions(shape)) registry.register(section)
  return {
    turn: async (user) => read(buildPrompt(await registry.session(user).resolve({ user }))),
    clear: (user) => registry.session(user).clear(),
  }
}

export function effectApi(shape: Shape): Contender {
  const registry = Effect.runSync(Scope.provide(makeRegistry<Ctx>({ name: "bench" }), Scope.makeUnsafe()))
  for (const section of definitions(shape)) Effect.runSync(registry.register(section))
  const resolve = (user: string) => Effect.flatMap(registry.session(user), (session) => session.resolve({ user }))
  return {
    turn: (user) => Effect.runPromise(Effect.map(resolve(user), (resolved) => read(buildPrompt(resolved)))),
    clear: (user) => Effect.runPromise(Effect.flatMap(registry.session(user), (session) => session.clear())),
  }
}

/** One `fetch` for each section of each session, then a join and a hash. */
export function lruCache(shape: Shape): Contender {
  const sections = sectionsOf(shape)
  const cache = new LRUCache<string, string, () => string>({
    maxSize: 512_000_000,
    sizeCalculation: (text) => text.length,
    fetchMethod: async (_key, _stale, { context }) => context(),
  })
  return {
    async turn(user) {
      const values = sections.map(({ name, kind, compute }) =>
        kind === "volatile" ? compute({}) : cache.fetch(`${user}:${name}`, { context: () => compute({ user }) }),
      )
      const text = (await Promise.all(values)).join("\n\n")
      return read({ text, fingerprint: hash("sha256", text) })
    },
    clear: async (user) => sections.map(({ name }) => cache.delete(`${user}:${name}`)),
  }
}

/** The floor: texts that are already at hand, joined. */
export function join(shape: Shape): Contender {
  const texts = sectionsOf(shape).map(({ compute }) => compute({}))
  return { turn: async () => read({ text: texts.join("\n\n"), fingerprint: "" }), clear: async () => {} }
}
