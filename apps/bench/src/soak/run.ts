import { hash } from "node:crypto"
import { startRedis, until } from "@warmline/test-support/redis-server"
import { type Bill, Bills, judgeBills } from "./bills.ts"
import { openAccount, ways } from "./expert.ts"
import { Fleet, faults } from "./fleet.ts"
import { archive } from "./model.ts"
import { User } from "./user.ts"
import type { World } from "./world.ts"

export interface SoakOptions {
  readonly turns: number
  /** It fixes each lane's choices. How the lanes and the faults interleave is up to the machine. */
  readonly seed: number
  /** Turns from the end of one fault to the start of the next. */
  readonly faultEvery: number
  /** Ends the run early. */
  readonly signal?: AbortSignal
  /** Hears of each problem at once, with the requests or the prompt that showed it. */
  readonly onProblem?: (problem: string, evidence: object | undefined) => void
  /** The run ends after this many. Default 20. */
  readonly maxProblems?: number
  /** Node's arguments for the workers. */
  readonly execArgv?: readonly string[]
}

export interface SoakResult {
  readonly counts: Readonly<Record<string, number>>
  readonly problems: readonly string[]
  /** The heap of the worker that is never replaced, in bytes, after each hundredth of the turns. */
  readonly heap: readonly number[]
  /** The share of input tokens that the simulated provider read from its cache. */
  readonly cacheRead: number
  readonly bills: readonly Bill[]
}

/** Each flush makes the heap fall, so a few samples could all meet it high, or all low. */
const heapSamples = 100
const lanes = 16
const usersPerLane = 8
/** A chat then has a request about every minute, and a stopped release is gone after 3,000 turns. */
const millisPerTurn = 200

function picker(seed: string): (below: number) => number {
  let drawn = 0
  return (below) => hash("sha256", `${seed} ${drawn++}`, "buffer").readUInt32BE() % below
}

/** Runs four workers on a Redis of its own, and checks every turn against what was promised. */
export async function soak(options: SoakOptions): Promise<SoakResult> {
  const { turns, seed, faultEvery, signal, onProblem, maxProblems = 20, execArgv = [] } = options
  const server = await startRedis()
  const fleet = new Fleet(server, execArgv)
  const counts: Record<string, number> = {}
  const problems: string[] = []
  const heap: number[] = []
  const world: World = {
    fleet,
    policies: new Map(),
    accounts: ways.map(() => openAccount(() => fleet.now)),
    bills: new Bills(),
    count(what) {
      counts[what] = (counts[what] ?? 0) + 1
    },
    report(problem, evidence) {
      problems.push(problem)
      onProblem?.(problem, evidence)
    },
  }
  const done = (): number => counts.turns ?? 0
  const over = (): boolean => done() >= turns || problems.length >= maxProblems || signal?.aborted === true
  const reach = (turn: number): Promise<boolean> => until(() => over() || done() >= turn, 600_000)

  const serve = async (users: readonly User[], pick: (below: number) => number): Promise<void> => {
    while (!over()) {
      fleet.now += millisPerTurn
      await users[pick(users.length)]?.step()
    }
  }
  const lane = async (at: number): Promise<void> => {
    const pick = picker(`${seed} lane ${at}`)
    // Every tenant has users of the same names, and every user a chat of the same name.
    const users = Array.from(
      { length: usersPerLane },
      (_, n) => new User(world, [`tenant${n % 4}`, `user${at}.${n >> 2}`, "chat"], pick),
    )
    await serve(users, pick)
  }
  const archiveLane = (): Promise<void> => {
    const pick = picker(`${seed} archive`)
    return serve([new User(world, [archive, "reader", "chat"], pick)], pick)
  }
  const weather = async (): Promise<void> => {
    const pick = picker(`${seed} faults`)
    for (let next = pick(faults.length); (await reach(done() + faultEvery)) && !over(); next++) {
      const fault = faults[next % faults.length] ?? "deploy"
      await fleet.inflict(fault, pick)
      world.count(`fault: ${fault}`)
    }
  }
  const watch = async (): Promise<void> => {
    for (let part = 1; part <= heapSamples; part++) {
      await reach((turns * part) / heapSamples)
      if (done() < (turns * part) / heapSamples) return
      heap.push((await fleet.workers[0]?.call.heap()) ?? 0)
    }
  }

  try {
    await fleet.settled()
    await Promise.all([weather(), watch(), archiveLane(), ...Array.from({ length: lanes }, (_, at) => lane(at))])
  } finally {
    await fleet.stop()
    await server.stop()
  }
  const { read, written, uncached } = fleet.simulator.totals.usage
  const bills = world.bills.list()
  return {
    counts,
    problems: [...problems, ...judgeBills(bills)],
    heap,
    bills,
    cacheRead: read / (read + written + uncached),
  }
}
