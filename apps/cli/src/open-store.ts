import { existsSync } from "node:fs"
import type { PersistentStore } from "@warmline/store"
import { redisStore } from "@warmline/store/redis"
import { sqliteStore } from "@warmline/store/sqlite"
import type { Cluster, Redis } from "ioredis"

// A location may hold a password, in any spelling and in any place. No message here repeats more than its host.

const usage = "Give a SQLite file, or a URL such as redis://host:6379/0?keyPrefix=app: (rediss:// for TLS)."
const connectWithin = 5000

/**
 * Opens a store that exists, given a Redis URL or the path of a SQLite file. A cluster is found from any of its nodes.
 * `close()` ends the connection, and `registries()` lists the names that have data there.
 */
export async function openStore(location: string): Promise<PersistentStore> {
  if (/^rediss?:\/\//i.test(location)) return openRedis(location)
  if (existsSync(location)) return sqliteStore(location, { create: false })
  const what = /[@?=,]|:\/\//.test(location) ? "at that location" : `at ${location}`
  throw new Error(`There is no store ${what}. ${usage}`)
}

/** The registry that a command is about: the one that was named, or else the only one in the store. */
export async function chooseRegistry(store: PersistentStore, name: string | undefined): Promise<string> {
  const names = await store.registries()
  const chosen = name ?? (names.length === 1 ? names[0] : undefined)
  if (chosen !== undefined && names.includes(chosen)) return chosen
  if (names.length === 0) throw new Error("The store is empty. If your client has a keyPrefix, add ?keyPrefix=...")
  const problem = name === undefined ? "several registries" : `no registry named ${JSON.stringify(name)}`
  throw new Error(`The store has ${problem}. Choose with --registry: ${names.join(", ")}.`)
}

async function openRedis(location: string): Promise<PersistentStore> {
  const url = URL.parse(location)
  // An unescaped / ? or # in a password would make part of it pass for the host.
  if (!url?.hostname || /@/.test(url.pathname + url.search + url.hash) || !/^(\/\d*)?$/.test(url.pathname)) {
    throw new Error(`The Redis URL is not valid. Percent-encode any / ? # or @ in its password. ${usage}`)
  }
  // The first releases of ioredis 5 have no export named Redis. The module itself is that class.
  const { default: ioredis } = await import("ioredis").catch((cause) => {
    throw new Error("A Redis store needs ioredis. Install it beside warmline: npm install ioredis", { cause })
  })
  const node = new (ioredis as unknown as typeof Redis)(location, {
    lazyConnect: true,
    retryStrategy: null,
    disconnectTimeout: 0,
  })
  let client: Redis | Cluster = node
  const clustered = await connect(node, url.host, () => node.info("cluster").catch(() => ""))
  if (clustered.includes("cluster_enabled:1")) {
    const { host, port, username, password, tls, keyPrefix } = node.options
    node.disconnect()
    const options = { lazyConnect: true, clusterRetryStrategy: null, keyPrefix }
    const cluster = new ioredis.Cluster([{ host, port }], { ...options, redisOptions: { username, password, tls } })
    await connect(cluster, url.host, () => cluster.ping())
    client = cluster
  }
  return Object.assign(redisStore(client), { close: async () => client.disconnect() })
}

/** Connects and asks a first question. The client gives the reason for a failure in an event, not in its rejection. */
async function connect(client: Redis | Cluster, host: string, ask: () => Promise<string>): Promise<string> {
  const { promise: failed, reject } = Promise.withResolvers<never>()
  const timer = setTimeout(() => reject(new Error(`no answer within ${connectWithin} ms`)), connectWithin)
  client.on("error", reject)
  try {
    return await Promise.race([failed, client.connect().then(ask)])
  } catch (error) {
    client.disconnect()
    const { message, code } = error as NodeJS.ErrnoException
    throw new Error(`Cannot use Redis at ${host}: ${message || code}`)
  } finally {
    clearTimeout(timer)
  }
}
