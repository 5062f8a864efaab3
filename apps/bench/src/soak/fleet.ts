import { setTimeout as sleep } from "node:timers/promises"
import { type Child, startChild } from "@warmline/test-support/processes"
import { type RedisServer, until } from "@warmline/test-support/redis-server"
import { type ContentBlock, createSimulator, type SimulatedCall } from "warmline/testing"
import { Source } from "./model.ts"
import type { Host, Worker } from "./worker.ts"

export interface Member extends Child<Worker> {
  readonly version: number
}

export const faults = ["freeze", "roll back", "flush", "flush scripts", "fill", "evict", "deploy"] as const
export type Fault = (typeof faults)[number]

/** Four workers on one Redis, the simulated provider that they call, and the things that go wrong. */
export class Fleet {
  readonly source = new Source()
  readonly simulator = createSimulator({ log: 1, reply: () => this.#reply })
  readonly server: RedisServer
  readonly workers: Member[]
  /** Odd while a fault lasts. If it is even and the same as before, there has been no fault since. */
  weather = 0
  readonly #execArgv: string[]
  readonly #stopped = new Map<number, number>()
  #version = 0
  #evictedAt = Number.NEGATIVE_INFINITY
  #reply: ContentBlock[] = []

  constructor(server: RedisServer, execArgv: readonly string[]) {
    this.server = server
    this.#execArgv = [...execArgv, "--expose-gc"]
    this.workers = Array.from({ length: 4 }, () => this.#start())
  }

  /** Resolves when every worker has had an answer, so that none of its earlier commands is still on its way. */
  async settled(): Promise<void> {
    await Promise.all(this.workers.map(({ call }) => until(() => call.ping())))
  }

  /** `pick(n)` gives a whole number below n. */
  async inflict(fault: Fault, pick: (below: number) => number): Promise<void> {
    const { server } = this
    const { admin } = server
    const actions: Record<Fault, () => Promise<unknown>> = {
      async freeze() {
        server.freeze()
        await sleep(1200)
        server.thaw()
      },
      // The writes that were acknowledged after the snapshot are lost, as in a failover.
      async "roll back"() {
        await admin.save()
        await sleep(200)
        await server.kill()
        await server.start()
      },
      flush: () => admin.flushall(),
      "flush scripts": () => admin.script("FLUSH"),
      async fill() {
        await admin.config("SET", "maxmemory", "1")
        await sleep(200)
        await admin.config("SET", "maxmemory", "0")
      },
      async evict() {
        const keys = await admin.keys("warmline:soak/[eit]*")
        for (const key of keys) if (pick(3) === 0) await admin.del(key)
      },
      // The first worker stays on the old code throughout, which also makes its heap worth watching.
      deploy: async () => {
        this.#version++
        const next = this.#start()
        await next.call.ping()
        const [old] = this.workers.splice(1 + pick(3), 1, next) as [Member]
        await old.kill()
        if (old.version > 0) this.#stopped.set(old.version, Date.now())
      },
    }
    this.weather++
    await actions[fault]()
    await this.settled()
    if (fault === "evict") this.#evictedAt = Date.now()
    this.weather++
  }

  /** An evicted shared text is put back after a minute. Until then, a worker that has no copy uses its own values. */
  get mayLackTexts(): boolean {
    return Date.now() - this.#evictedAt < 70_000
  }

  /** The milliseconds since a release's last worker was killed, or 0. */
  stoppedFor(release: number): number {
    return Date.now() - (this.#stopped.get(release) ?? Date.now())
  }

  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.kill()))
  }

  #start(): Member {
    const host: Host = {
      read: (name, owner) => this.source.read(name, owner),
      send: (params, reply) => {
        this.#reply = reply
        const response = this.simulator.send(params)
        const { offeredTools, usage } = this.simulator.calls[0] as SimulatedCall
        return { response, offeredTools, usage }
      },
    }
    const settings = { port: this.server.port, version: this.#version }
    const child = startChild<Worker>(new URL("worker.ts", import.meta.url), settings, host, this.#execArgv)
    return { ...child, version: this.#version }
  }
}
