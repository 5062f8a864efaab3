import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { Cluster, type ClusterOptions, Redis, type RedisOptions } from "ioredis"

const host = "127.0.0.1"

/** `redis-server` from PATH, and each program that WARMLINE_REDIS_SERVERS lists. */
export const serverPrograms = ["redis-server", ...(process.env.WARMLINE_REDIS_SERVERS ?? "").split(delimiter)].filter(
  Boolean,
)

const running = new Set<ChildProcess>()
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL")
})

async function freePort(): Promise<number> {
  const server = createServer().listen(0, host)
  await once(server, "listening")
  const { port } = server.address() as AddressInfo
  await once(server.close(), "close")
  return port
}

/** Polls until `check` gives something truthy without throwing. */
export async function until<T>(check: () => T | Promise<T>, patience = 30_000): Promise<T> {
  const end = Date.now() + patience
  for (let cause: unknown; ; await sleep(20)) {
    try {
      const result = await check()
      if (result) return result
    } catch (error) {
      cause = error
    }
    if (Date.now() > end) throw new Error(`Gave up waiting for ${check}`, { cause })
  }
}

export interface ServerOptions {
  readonly program?: string
  readonly args?: readonly string[]
  readonly cluster?: boolean
  /** Runs it as a Sentinel with this configuration. */
  readonly sentinel?: string
}

/** A real server on a free loopback port, with a folder of its own. It saves only when told to. */
export class RedisServer {
  port = 0
  readonly #options: ServerOptions
  readonly #folder = mkdtempSync(join(tmpdir(), "warmline-redis-"))
  readonly #clients: Redis[] = []
  #child: ChildProcess | undefined
  #admin: Redis | undefined
  busPort = 0

  constructor(options: ServerOptions) {
    this.#options = options
  }

  get url(): string {
    return `redis://${host}:${this.port}`
  }

  /** A client for the test's own commands. */
  get admin(): Redis {
    this.#admin ??= this.client({ retryStrategy: () => 20, maxRetriesPerRequest: null })
    return this.#admin
  }

  /** A new client, which `stop` disconnects. */
  client(options: RedisOptions = {}): Redis {
    const client = new Redis({ host, port: this.port, ...options }).on("error", () => {})
    this.#clients.push(client)
    return client
  }

  /** Starts it, or starts it again on the same port from its last snapshot. */
  async start(): Promise<void> {
    const { program = "redis-server", args = [], cluster, sentinel } = this.#options
    const clustered = cluster ? ["--cluster-enabled", "yes", "--cluster-port", String(this.busPort)] : []
    const common = ["--port", String(this.port), "--bind", host, "--dir", this.#folder, "--save", ""]
    const file = join(this.#folder, "sentinel.conf")
    if (sentinel) writeFileSync(file, sentinel)
    const role = sentinel ? [file, "--sentinel"] : ["--repl-diskless-sync-delay", "0", ...clustered]
    const child = spawn(program, [...role, ...common, ...args])
    this.#child = child
    running.add(child)
    child.on("exit", () => running.delete(child))
    let log = ""
    await new Promise<void>((resolve, reject) => {
      child.on("error", reject).on("close", () => reject(new Error(`${program} did not start:\n${log}`)))
      child.stdout.on("data", (chunk) => {
        log = (log + chunk).slice(-2000)
        if (/Ready to accept connections|Sentinel ID is/.test(log)) resolve()
      })
    })
  }

  freeze(): void {
    this.#child?.kill("SIGSTOP")
  }

  thaw(): void {
    this.#child?.kill("SIGCONT")
  }

  async kill(): Promise<void> {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit")
    this.#child = undefined
  }

  async stop(): Promise<void> {
    for (const client of this.#clients) client.disconnect()
    await this.kill()
    rmSync(this.#folder, { recursive: true, force: true })
  }
}

export async function startRedis(options: ServerOptions = {}): Promise<RedisServer> {
  const server = new RedisServer(options)
  // Another process may take a port between the look and the start.
  for (let attempt = 1; ; attempt++) {
    server.port = await freePort()
    server.busPort = await freePort()
    try {
      await server.start()
      return server
    } catch (error) {
      if (attempt === 3) throw error
    }
  }
}

/** A Sentinel that watches this master, as "main", and knows of its replica. */
export async function startSentinel(master: RedisServer): Promise<RedisServer> {
  const lines = [
    `monitor main ${host} ${master.port} 1`,
    "down-after-milliseconds main 1000",
    "failover-timeout main 2000",
  ]
  const server = await startRedis({ sentinel: lines.map((line) => `sentinel ${line}\n`).join("") })
  await until(async () => String(await server.admin.call("SENTINEL", "REPLICAS", "main")).includes("status,ok"))
  return server
}

export interface RedisCluster {
  readonly nodes: readonly RedisServer[]
  /** A new client, which `stop` disconnects. */
  client(options?: ClusterOptions): Cluster
  /** Adds a replica of this master, and waits until it has caught up. */
  addReplica(master: RedisServer): Promise<RedisServer>
  stop(): Promise<void>
}

/** A real cluster of masters that share the slots evenly. */
export async function startCluster({ masters = 3, ...options }: ServerOptions & { masters?: number } = {}) {
  const start = () => startRedis({ ...options, cluster: true })
  const nodes = await Promise.all(Array.from({ length: masters }, start))
  const clients: Cluster[] = []
  const meet = (node: RedisServer) =>
    Promise.all(
      nodes.map((other) => other !== node && node.admin.call("CLUSTER", "MEET", host, other.port, other.busPort)),
    )
  for (const [at, { admin }] of nodes.entries()) {
    const [first, next] = [at, at + 1].map((share) => Math.floor((16_384 * share) / masters)) as [number, number]
    await admin.call("CLUSTER", "ADDSLOTSRANGE", first, next - 1)
    await admin.call("CLUSTER", "SET-CONFIG-EPOCH", at + 1)
    await admin.config("SET", "cluster-announce-ip", host)
  }
  await Promise.all(nodes.map(meet))
  for (const { admin } of nodes) await until(async () => (await admin.cluster("INFO")).includes("cluster_state:ok"))

  const cluster: RedisCluster = {
    nodes,
    client(settings) {
      const seeds = nodes.map(({ port }) => ({ host, port }))
      const client = new Cluster(seeds, settings).on("error", () => {})
      clients.push(client)
      return client
    },
    async addReplica(master) {
      const replica = await start()
      nodes.push(replica)
      await meet(replica)
      const id = await master.admin.cluster("MYID")
      await until(() => replica.admin.cluster("REPLICATE", id))
      await until(async () => (await replica.admin.info("replication")).includes("master_link_status:up"))
      for (const { admin } of nodes)
        await until(async () => String(await admin.cluster("NODES")).includes(`slave ${id}`))
      return replica
    },
    async stop() {
      for (const client of clients) client.disconnect()
      await Promise.all(nodes.map((node) => node.stop()))
    },
  }
  return cluster
}
