import { createRegistry, memoryStore } from "warmline"

export function deepFreeze(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    for (const item of Object.values(Object.freeze(value))) deepFreeze(item)
  }
  return value
}

/** The same data with every object's keys reversed, as a database might return it. */
export function reorderKeys(value) {
  if (Array.isArray(value)) return value.map(reorderKeys)
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, item]) => [key, reorderKeys(item)]),
  )
}

/** What a model that reads these texts in order believes each section to hold. */
export function believed(texts) {
  const values = {}
  const section = /<section name="([^"]+)"([^>]*)>(?:\n([\s\S]*?)\n)?<\/section>/g
  for (const text of texts) {
    for (const [, name, attributes, body] of text.matchAll(section)) {
      if (attributes.includes('change="removed"')) delete values[name]
      else values[name] = body
    }
  }
  return values
}

/** Two workers on one store, with a section of every kind, and the truth that those sections report. */
export function createWorld() {
  const truth = { identity: "You are careful. ".repeat(400), policy: "policy 0", memory: "memory 0", git: "git 0" }
  Object.assign(truth, { docs: "docs 0", secret: "secret 0", optional: null })
  const clock = { now: 0 }
  const errors = []
  const ctx = { tenant: "acme" }
  let store = memoryStore()
  let release = 0
  let changes = 0

  const worker = () => {
    const registry = createRegistry({
      name: "world",
      store,
      now: () => clock.now,
      onError: (error) => errors.push(error),
    })
    const live = (name, rest) => registry.register({ name, compute: async () => truth[name], ...rest })
    registry.register({ name: "identity", layer: "identity", text: truth.identity })
    registry.register({ name: "release", text: `release ${release}`, version: release })
    live("policy", { uses: ["tenant"], shared: true })
    live("memory", { refreshOn: ["saved"] })
    live("git", { cacheBreak: "the tree changes" })
    live("optional", { cacheBreak: "it comes and goes" })
    live("docs", { cacheBreak: "retrieved each turn", placement: "user" })
    live("secret", { refreshOn: ["saved"], onChange: "rewrite" })
    return { registry, release }
  }
  const workers = [worker(), worker()]
  let id = ["acme", "chat"]
  let newest = 0
  let active = 0
  const announced = new Map()
  const session = () => workers[active].registry.session(id)

  return {
    clock,
    ctx,
    errors,
    session,
    /** The session of the worker that takes the next request. */
    serve(index) {
      active = index
      const serving = workers[index]
      // A worker announces its release once a minute, and one that is silent for ten counts as stopped.
      if (clock.now - (serving.announced ?? -Infinity) >= 60_000) {
        serving.announced = clock.now
        announced.set(serving.release, clock.now)
      }
      if (clock.now - announced.get(newest) >= 600_000) newest = 0
      newest = Math.max(newest, serving.release)
      return session()
    },
    expected: () =>
      Object.fromEntries(Object.entries({ ...truth, release: `release ${newest}` }).filter(([, text]) => text)),
    async change(name) {
      truth[name] = name === "optional" && truth.optional ? null : `${name} ${++changes}`
      if (name === "memory" || name === "secret") await session().emit("saved")
      if (name === "policy") await workers[active].registry.invalidate("policy", ctx)
    },
    async compact() {
      await session().compact()
      newest = 0
    },
    /** The server compacted, which resets the memo too. */
    compacted() {
      newest = 0
    },
    deploy(index) {
      release++
      workers[index] = worker()
    },
    async fork() {
      id = (await session().fork(`f${++changes}`)).id
    },
    loseState() {
      store = memoryStore()
      workers.splice(0, 2, worker(), worker())
      newest = 0
    },
  }
}
