import { setTimeout as sleep } from "node:timers/promises"
import { type Child, startChild } from "@warmline/test-support/processes"
import { type RedisServer, until } from "@warmline/test-support/redis-server"
import { type ContentBlock, createSimulator, type SimulatedCall } from "warmline/testing"
import { Source } from "./model.ts"
import type { Host, Worker } from "./worker.ts"

export interface Member extends Child<Worker> {
  readonly version: number
}

/** Those that follow a deploy lose no data, so the stopped release's text has to go by itself. */
export const faults = ["freeze", "flush scripts", "fill", "roll back", "flush", "evict", "deploy"] as const
export type Fault = (typeof faults)[number]

/** Four workers on one Redis, each of another release, the simulated provider that they call, and the things that go wrong. */
export class Fleet {
  /** The time for the workers and the provider. Turns move it, so that it does not depend on the machine. */
  now: number = Date.now()
  readonly source = new Source()
  readonly simulator = createSimulator({ log: 1, now: () => this.now, reply: () => this.#reply })
  readonly server: RedisServer
  readonly workers: Member[]
  /** Odd while a fault lasts. If it is even and the same as before, there has been no fault since. */
  weather = 0
  readonly #execArgv: string[]
  readonly #stopped = new Map<number, number>()
  /** By release, the time of the latest turn that its worker answered. */
  readonly #answered = new Map<number, number>()
  #version = -1
  /** The shared texts that have been evicted, and the keys of those that have not been seen since. */
  readonly #evicted = new Set<string>()
  readonly #absent = new Map<string, string>()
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
      evict: async () => {
        for (const key of await admin.keys("warmline:soak/[eit]*")) {
          if (pick(3) > 0) continue
          const text = key.startsWith("warmline:soak/t/") ? await admin.get(key) : null
          if (text !== null) this.#evicted.add(text)
          if (text !== null) this.#absent.set(text, key)
          await admin.del(key)
        }
      },
      // The first worker stays on the old code throughout, which also makes its heap worth watching.
      deploy: async () => {
        const next = this.#start()
        await next.call.ping()
        const [old] = this.workers.splice(1 + pick(3), 1, next) as [Member]
        await old.kill()
        this.#stopped.set(old.version, this.now)
      },
    }
    this.weather++
    await actions[fault]()
    await this.settled()
    this.weather++
  }

  isCalmSince(weather: number): boolean {
    return weather % 2 === 0 && weather === this.weather
  }

  hasEvicted(text: string): boolean {
    return this.#evicted.has(text)
  }

  /** Whether Redis has evicted this shared text, and no worker has put it back yet. */
  async lacks(text: string): Promise<boolean> {
    const key = this.#absent.get(text)
    if (key && (await this.server.admin.exists(key).catch(() => 0))) this.#absent.delete(text)
    return this.#absent.has(text)
  }

  /** How long before `time` a release's last worker was killed, or 0. */
  stoppedFor(release: number, time: number): number {
    return Math.max(0, time - (this.#stopped.get(release) ?? time))
  }

  noteAnswer({ version }: Member, time: number): void {
    this.#answered.set(version, Math.max(time, this.#answered.get(version) ?? time))
  }

  /** How long ago a stopped release answered its last turn, or 0. Turns move the clock while a worker is being killed. */
  silentFor(release: number): number {
    return this.#stopped.has(release) ? this.now - (this.#answered.get(release) ?? this.now) : 0
  }

  /** Sends a request to the provider, which gives `reply`. Throws if it is refused. */
  send(params: object, reply: ContentBlock[]): SimulatedCall {
    this.#reply = reply
    this.simulator.send(params)
    return this.simulator.calls[0] as SimulatedCall
  }

  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.kill()))
  }

  #start(): Member {
    this.#version++
    const host: Host = { edition: (name, owner) => this.source.edition(name, owner) }
    const settings = { port: this.server.port, version: this.#version }
    const child = startChild<Worker>(new URL("worker.ts", import.meta.url), settings, host, this.#execArgv)
    return { ...child, version: this.#version }
  }
}
