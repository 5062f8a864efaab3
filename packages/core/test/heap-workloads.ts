import { createRegistry, memoryStore } from "warmline"
import { prepare } from "warmline/anthropic"

// Run with --expose-gc. Prints the heap that a workload leaves in a memory store and its registries, in bytes.

const [name, maxBytes] = [process.argv[2], Number(process.argv[3])]
const text = (seed, length, filler = "word ") => Buffer.from(`${seed} `.padEnd(length, filler)).toString()
const own = (name, compute) => ({ name, uses: ["user"], compute: ({ user }) => compute(user) })
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at))
const resolve = (registry, user) => registry.session(["tenant", user]).resolve({ user })
const tools = many(60, (at) => ({ name: `tool_${at}`, description: text(at, 200), input_schema: { type: "object" } }))

async function call(registry, user, content, more) {
  const params = { model: "claude-sonnet-4-5", max_tokens: 1, messages: [{ role: "user", content }], ...more }
  const prepared = await prepare(registry.session(user), { user }, params)
  const usage = { input_tokens: 1, output_tokens: 1 }
  await prepared.settle({ id: "msg", role: "assistant", content: [{ type: "text", text: "Hi" }], usage })
}

const workloads = {
  "small sessions": { turns: 12_000, sections: [own("a", (user) => user)] },
  "many sections": { turns: 2_000, sections: many(30, (at) => own(`s${at}`, (user) => text(user + at, 40))) },
  "fixed sections": { turns: 4_000, sections: many(30, (at) => ({ name: `s${at}`, text: text(at, 1_000) })) },
  "two-byte text": { turns: 1_500, sections: [own("a", (user) => text(user, 10_000, "日本語"))] },
  slices: {
    turns: 4_000,
    sections: [own("a", (user) => text(user, 20_000).slice(0, 50))],
    turn: (registry, user) => resolve(registry, text(user, 20_000).slice(0, 30)),
  },
  "equal shared text": { turns: 4_000, sections: [{ ...own("a", () => text("", 20_000)), shared: true }] },
  "turn ids": {
    turns: 12_000,
    sections: [{ ...own("a", (user) => text(user, 500)), cacheBreak: "it changes" }],
    turn: (registry, user, at) => registry.session(`s${at >> 3}`).resolve({ user }, { turn: text(at, 300) }),
  },
  "two registries": { turns: 8_000, registries: 2, sections: [own("a", (user) => text(user, 1_000))] },
  prepare: {
    turns: 2_500,
    sections: many(5, (at) => own(`s${at}`, (user) => text(user + at, 1_000))),
    turn: (registry, user) => call(registry, user, "Hello", { tools }),
  },
  "one session's records": {
    turns: 2_200,
    sections: many(60, (at) => ({ name: `s${at}`, text: text(at, 100) })),
    turn: (registry, _, at) => call(registry, "ann", `Question ${at}`, { tools: tools.slice(at % 7) }),
    only: "records",
  },
}

async function heap() {
  await new Promise((done) => setTimeout(done, 150))
  globalThis.gc()
  return process.memoryUsage().heapUsed
}

const { turns, sections, registries: count = 1, turn = resolve, only } = workloads[name]
const inner = memoryStore({ maxBytes })
// With no log, what is left of a session is its records.
const store = only === "records" ? { ...inner, budget: undefined, append: () => true } : inner
const registries = many(count, (at) => createRegistry({ name: `r${at}`, store, onStoreError: "fail" }))
for (const registry of registries) for (const section of sections) registry.register(section)
for (let at = 0; at < turns; at++) await turn(registries[at % count], `user-${at}`, at)
for (const registry of registries) await registry.flush()

// What emptying the store frees is what its sessions held. Compiled code and the adapters' own caches stay.
const full = await heap()
for (const registry of registries) store.erase({ name: registry.name, now: Date.now }, "")
const sessions = full - (await heap())
console.log(sessions)
await Promise.all(registries.map((registry) => registry.close()))
