import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { onSources, startChild } from "@warmline/test-support/processes"
import { startCluster, startRedis, until } from "@warmline/test-support/redis-server"
import { onTestFinished } from "vitest"

export const policy = { name: "policy", uses: ["tenant"], shared: true }
export const memory = { name: "memory", uses: ["tenant", "user"], refreshOn: ["saved"] }
export const ann = ["acme", "ann", "chat"]

export function address({ port }) {
  return { host: "127.0.0.1", port }
}

/** Each way to keep sessions: a worker's `settings` for it, and everything it holds as one string. */
export const places = {
  async Redis(options) {
    const server = await startRedis(options)
    return { server, settings: { redis: address(server) }, dump: () => dump([server]), stop: () => server.stop() }
  },
  async Cluster(options) {
    const cluster = await startCluster(options)
    const settings = { cluster: cluster.nodes.map(address), options: { keyPrefix: "app:" } }
    return { cluster, settings, dump: () => dump(cluster.nodes), stop: () => cluster.stop() }
  },
  async SQLite() {
    const folder = mkdtempSync(join(tmpdir(), "warmline-"))
    return {
      settings: { sqlite: join(folder, "store.db") },
      dump: () => readdirSync(folder).reduce((all, file) => all + readFileSync(join(folder, file), "latin1"), ""),
      stop: () => rmSync(folder, { recursive: true }),
    }
  },
}

async function dump(servers) {
  const found = []
  for (const { admin } of servers) {
    for (const key of await admin.keys("*")) {
      const read = {
        hash: () => admin.hgetall(key),
        zset: () => admin.zrange(key, 0, -1),
        string: () => admin.get(key),
      }
      found.push([key, await read[await admin.type(key)]?.()])
    }
  }
  return JSON.stringify(found)
}

/** Workers in processes of their own, and the source that their sections read. */
export class Fleet {
  /** What `text` gives changes when this does. */
  edition = 1
  computes = 0
  text = (name, input) => `${name} ${this.edition} for ${Object.values(input).join("/")}`
  #children = []
  #stall = null

  constructor(settings) {
    this.settings = settings
  }

  async start(settings = {}) {
    const compute = async (name, input, version) => {
      this.computes++
      const text = this.text(name, input, version)
      const stall = name === this.#stall?.name && this.#stall
      if (!stall) return text
      this.#stall = null
      return new Promise((resolve) => stall.reached(() => resolve(text)))
    }
    const all = { sections: [policy, memory], ...this.settings, ...settings }
    const child = startChild(new URL("worker.ts", import.meta.url), all, { compute }, onSources)
    this.#children.push(child)
    await child.call.ready()
    return new Proxy(child.call, { get: (call, name) => (name === "kill" ? child.kill : call[name]) })
  }

  startMany(count, settings) {
    return Promise.all(Array.from({ length: count }, () => this.start(settings)))
  }

  /** Holds this section's next compute after it has read the source. Resolves to the function that lets it go. */
  stall(name) {
    return new Promise((reached) => {
      this.#stall = { name, reached }
    })
  }

  async stop() {
    await Promise.all(this.#children.map((child) => child.kill()))
  }
}

/** A place and a fleet on it that end with the test. */
export async function setUp(place, options) {
  const made = await places[place](options)
  const fleet = new Fleet(made.settings)
  onTestFinished(async () => {
    await fleet.stop()
    await made.stop()
  })
  return { ...made, fleet }
}

/** The first turn that is not degraded. */
export function recovered(worker, id = ann) {
  return until(async () => {
    const turn = await worker.turn(id)
    return !turn.degraded && turn
  })
}
