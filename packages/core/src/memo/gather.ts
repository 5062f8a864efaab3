import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Engine } from "../engine.ts"
import type { ComputeError, StoreError } from "../errors.ts"
import type { Entry } from "../stored.ts"
import { adoptHeld, adoptOrShare, computeEntry, type Filled, mayAdopt, sharedKey } from "./fill.ts"
import { exitOf, type Passenger, type Work } from "./flights.ts"
import type { Ctx } from "./inputs.ts"
import type { Need, Plan } from "./plan.ts"

export interface Gathered {
  /** A value for each need that got one. */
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

function start(gathering: Gathering, plan: Plan, need: Need, now: number): Entry | Work<Filled, ComputeError> {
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
  return (
    adoptHeld(engine, need, plan, now) ??
    passenger.board(flightKey(plan, need), now, shareFor, () => adoptOrShare(engine, need, plan, ctx))
  )
}

/** Starts everything that the plan needs at once, waits for it, and applies each section's `onError`. */
export const gather = Effect.fnUntracedEager(function* (
  gathering: Gathering,
  plan: Plan,
  now: number,
): Effect.fn.Return<Gathered, ComputeError> {
  const gathered: Gathered = { fresh: [], lastGood: [], fallbacks: [], errors: [] }
  const started = plan.needs.map((need) => start(gathering, plan, need, now))
  for (let index = 0; index < started.length; index++) {
    const work = started[index] as (typeof started)[number]
    if ("digest" in work) {
      gathered.fresh.push(work)
      continue
    }
    const exit = exitOf(work) ?? (yield* Fiber.await(work as Fiber.Fiber<Filled, ComputeError>))
    if (exit._tag === "Success") {
      gathered.fresh.push(exit.value.entry)
      if (exit.value.storeError) gathered.errors.push(exit.value.storeError)
      continue
    }
    const error = yield* Effect.orDie(Effect.flip(exit))
    const { section, previous } = plan.needs[index] as Need
    const passing = error.reason === "threw" || error.reason === "timeout"
    if (!passing || section.onError === "fail" || (section.onError === "keep" && !previous)) return yield* error
    gathered.errors.push(error)
    if (previous) gathered.lastGood.push(previous)
    if (previous && section.onError === "keep") gathered.fallbacks.push(previous)
  }
  return gathered
})
