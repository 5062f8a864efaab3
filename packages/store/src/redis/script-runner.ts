import { hash } from "node:crypto"
import timers from "node:timers"
import { StoreError } from "@warmline/errors"
import slotOf from "cluster-key-slot"
import type { Cluster } from "ioredis"
import { newerFormat } from "../encoded/backend.ts"
import { onDeadline } from "../store-call.ts"
import { script } from "./script.ts"

/** ioredis's `Redis`, a name that its first 5.x releases do not export. */
type Redis = ReturnType<Cluster["nodes"]>[number]

export type Client = Redis | Cluster

const sha = hash("sha1", script)
// A call blocks the server while it runs, and smaller ones let the client and the server work at the same time.
// This is 32 warm turns, and the one look at the invalidations that they share.
const maxSteps = 33
const maxChars = 2 ** 18

interface Step {
  readonly name: string
  readonly key: string
  readonly args: readonly string[]
  readonly resolve: (reply: never) => void
  readonly reject: (error: unknown) => void
}

export function isCluster(client: Client): client is Cluster {
  return client.isCluster
}

export function unavailable(why: string, cause?: unknown): StoreError {
  return new StoreError({ reason: "unavailable", message: `Redis is unavailable: ${why}`, cause })
}

/**
 * Runs the script's steps on a borrowed client. Steps asked for in one turn of the event loop go out as one command,
 * under a deadline. Nothing more is handed to a server that has missed one until it answers, so an outage fails turns
 * at once and nothing piles up in the client.
 */
export class ScriptRunner {
  /** How long one command may take, in milliseconds. */
  readonly deadline: number
  readonly #client: Client
  /** The commands past their deadline, by the address of their cluster node. A lone server's is empty. */
  readonly #overdue = new Map<string, Set<Promise<unknown>>>()
  #merge: boolean
  #steps: Step[] = []
  #chars = 0
  #reads = new Map<string, Promise<unknown>>()

  constructor(client: Client, deadline: number) {
    this.deadline = deadline
    this.#client = client
    this.#merge = !isCluster(client)
  }

  /** Whether all keys are on one server, and can be used together. */
  get isOneServer(): boolean {
    return this.#merge
  }

  run<Reply>(name: string, key: string, args: readonly string[] = []): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#steps.push({ name, key, args, resolve, reject }) === 1) timers.setImmediate(() => this.#flush())
      for (const arg of args) this.#chars += arg.length
      if (this.#steps.length >= maxSteps || this.#chars >= maxChars) this.#flush()
    })
  }

  /** Like `run`, but shares a step with the same `id` that has not left yet, whose answer is therefore as fresh. */
  read<Reply>(id: string, name: string, key: string, args?: readonly string[]): Promise<Reply> {
    const reads = this.#reads
    const reply = reads.get(id) ?? this.run(name, key, args)
    reads.set(id, reply)
    return reply as Promise<Reply>
  }

  /** Sends a command to the server at `address` under the deadline. `send` is told when the caller has given up. */
  guard<Reply>(address: string, send: (expired: () => boolean) => Promise<Reply>): Promise<Reply> {
    const client = this.#client
    const { status } = client
    if (status === "reconnecting" || status === "close" || status === "end") {
      return Promise.reject(unavailable(status === "end" ? "the client is closed." : "the client is reconnecting."))
    }
    // A cluster client learns of a failover from errors, and a frozen master gives it none.
    if (isCluster(client) && this.#overdue.has(address)) client.refreshSlotsCache()
    if (this.#overdue.has(address)) return Promise.reject(unavailable(`${address || "it"} has stopped answering.`))
    return new Promise((resolve, reject) => {
      let state: "waiting" | "settled" | "expired" = "waiting"
      const reply = send(() => state === "expired")
      const expire = (): void => {
        if (state !== "waiting") return
        state = "expired"
        this.#holdBack(address, reply)
        reject(unavailable(`no answer within ${this.deadline} ms.`))
      }
      const cancel = onDeadline(this.deadline, expire)
      const settle = (): void => {
        state = "settled"
        cancel()
      }
      reply.then(settle, settle)
      reply.then(resolve, (error: Error) => {
        // The client's error holds the command's arguments, and with them users' text.
        reject(unavailable(error.message, new Error(error.message)))
      })
    })
  }

  #holdBack(address: string, reply: Promise<unknown>): void {
    const client = this.#client
    const replies = this.#overdue.get(address) ?? new Set()
    this.#overdue.set(address, replies.add(reply))
    if (replies.size > 1) return
    const release = (): void => {
      client.off("ready", release)
      if (this.#overdue.get(address) === replies) this.#overdue.delete(address)
    }
    // A client that reconnects may drop a command without ever settling it.
    client.on("ready", release)
    reply.then(release, release)
  }

  #flush(): void {
    const steps = this.#steps
    if (steps.length === 0) return
    this.#steps = []
    this.#chars = 0
    this.#reads = new Map()
    if (this.#merge) this.#send(steps)
    else for (const step of steps) this.#send([step])
  }

  async #send(steps: readonly Step[]): Promise<void> {
    const client = this.#client
    const keys = steps.map((step) => step.key)
    const plan = steps.map((step) => step.name + step.args.length).join("")
    const args = [...keys, plan, ...steps.flatMap((step) => step.args)]
    const address = isCluster(client) ? client.slots[slotOf((client.options.keyPrefix ?? "") + keys[0])]?.[0] : ""
    try {
      const replies = await this.guard(address ?? "", (expired) =>
        client.call("evalsha", [sha, keys.length, ...args]).catch((error: Error) => {
          if (!error.message.startsWith("NOSCRIPT") || expired()) throw error
          return client.call("eval", [script, keys.length, ...args])
        }),
      )
      for (const [at, step] of steps.entries()) answer(step, (replies as unknown[])[at])
    } catch (error) {
      if (steps.length > 1 && String(error).includes("CROSSSLOT")) {
        // A plain client on a server in cluster mode, as some managed services are.
        this.#merge = false
        for (const step of steps) this.#send([step])
        return
      }
      for (const step of steps) step.reject(error)
    }
  }
}

function answer(step: Step, reply: unknown): void {
  const failure: string | undefined = Array.isArray(reply) && reply[0] === "!" ? reply[1] : undefined
  const newer = failure?.match(/NEWERFORMAT (\S+)/)?.[1]
  if (newer) step.reject(newerFormat(`The Redis key ${step.key}`, newer))
  else if (failure) step.reject(unavailable(failure))
  else step.resolve(reply as never)
}
