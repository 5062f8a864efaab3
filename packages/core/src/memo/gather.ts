import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type { Engine } from "../engine.ts"
import { ComputeError, type StoreError } from "../errors.ts"
import type { Entry } from "../stored.ts"
import { adoptHeld, adoptOrShare, computeEntry, type Filled, mayAdopt, sharedKey } from "./fill.ts"
import { exitOf, type Passenger, type Work } from "./flights.ts"
import type { Ctx } from "./inputs.ts"
import type { Need, Plan } from "./plan.ts"

export interface Gathered {
  /** The needs that got a value, and those values, in step. */
  readonly met: Need[]
  readonly fresh: Entry[]
  /** The last good values of sections that failed, and those of them that are served. */
  readonly lastGood: Entry[]
  readonly fallbacks: Entry[]
  readonly errors: Array<ComputeError | StoreError>
}

export interface Gathering {
  readonly engine: Engine
  readonly passenger: Passenger<Filled, ComputeError>
  readonly ctx: Ctx
  readonly turn: string | undefined
  /** The session's life. Without one the store is down, nothing is known of resets, and so nothing is shared. */
  readonly life: string | undefined
}

function flightKey(plan: Plan, need: Need): string {
  return `${plan.index.epoch} ${need.reset} ${need.invalidated} ${sharedKey(need)}`
}

function start(gathering: Gathering, plan: Plan, need: Need, now: number): Work<Filled, ComputeError> {
  const { engine, passenger, ctx, turn, life } = gathering
  const { declared, shareFor } = need.section
  const own = (): Effect.Effect<Filled, ComputeError> => computeEntry(engine, need, plan, ctx, now)
  if (life === undefined || (declared.reason !== undefined && turn === undefined)) {
    return passenger.board(need.reset + need.invalidated === 0 ? declared.name : flightKey(plan, need), now, 0, own)
  }
  if (!mayAdopt(need)) {
    const key = `${life} ${flightKey(plan, need)}${declared.reason ? `\n${turn}` : ""}`
    return passenger.board(key, now, declared.maxAge ?? Infinity, own)
  }
  const entry = adoptHeld(engine, need, plan, now)
  if (entry) return Exit.succeed({ entry })
  return passenger.board(flightKey(plan, need), now, shareFor, () => adoptOrShare(engine, need, plan, ctx))
}

function accept({ met, fresh, errors }: Gathered, need: Need, { entry, storeError }: Filled): void {
  met.push(need)
  fresh.push(entry)
  if (storeError) errors.push(storeError)
}

/** Says whether the turn can go on without the value. */
function fallBack({ lastGood, fallbacks, errors }: Gathered, { section, previous }: Need, error: unknown): boolean {
  const passing = error instanceof ComputeError && (error.reason === "threw" || error.reason === "timeout")
  if (!passing || section.onError === "fail" || (section.onError === "keep" && !previous)) return false
  errors.push(error)
  if (previous) lastGood.push(previous)
  if (previous && section.onError === "keep") fallbacks.push(previous)
  return true
}

/** Starts everything that the plan needs at once, waits for it, and applies each section's `onError`. */
export function gather(gathering: Gathering, plan: Plan, now: number): Effect.Effect<Gathered, ComputeError> {
  const gathered: Gathered = { met: [], fresh: [], lastGood: [], fallbacks: [], errors: [] }
  const started = plan.needs.map((need) => start(gathering, plan, need, now))
  const collect = (from: number): Effect.Effect<Gathered, ComputeError> => {
    for (let index = from; index < started.length; index++) {
      const work = started[index] as Work<Filled, ComputeError>
      const exit = exitOf(work)
      if (!exit) return Effect.flatMap(Fiber.await(work as Fiber.Fiber<Filled, ComputeError>), () => collect(index))
      const need = plan.needs[index] as Need
      if (exit._tag === "Success") accept(gathered, need, exit.value)
      else if (!fallBack(gathered, need, Cause.squash(exit.cause))) return Effect.failCause(exit.cause)
    }
    return Effect.succeed(gathered)
  }
  return collect(0)
}
