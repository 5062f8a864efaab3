import { createRegistry, memoryStore } from "warmline"

export { counter, read, texts } from "@warmline/test-support/sections"

export const tick = () => new Promise((resolve) => setImmediate(resolve))

/** A compute whose runs finish when the test says. */
export function gated() {
  const compute = (_, { signal }) => {
    const run = { ...Promise.withResolvers(), signal }
    compute.runs.push(run)
    return run.promise
  }
  compute.runs = []
  compute.started = async (count) => {
    while (compute.runs.length < count) await tick()
  }
  return compute
}

/** A memory store that answers a turn of the event loop later, as a server does, and can be taken down. */
export function remoteStore(now) {
  const inner = memoryStore()
  const store = { down: false, calls: [] }
  for (const [name, method] of Object.entries(inner)) {
    if (typeof method !== "function") continue
    store[name] = async (space, ...args) => {
      store.calls.push(name)
      await tick()
      if (store.down) throw new Error("connection refused")
      const result = structuredClone(method({ ...space, now: now ?? space.now }, ...args))
      await tick()
      return result
    }
  }
  return store
}

/** Makes workers that share a store and a clock. */
export function cluster(store = memoryStore()) {
  const clock = { now: 1_000 }
  const errors = []
  const worker = (sections, options) => {
    const registry = createRegistry({
      name: "test",
      store,
      now: () => clock.now,
      onError: (error) => errors.push(error),
      ...options,
    })
    for (const section of sections) registry.register(section)
    return registry
  }
  return { clock, errors, store, worker }
}
