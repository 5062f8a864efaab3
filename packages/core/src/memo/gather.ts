import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Engine } from "../engine.ts"
import type { ComputeError, StoreError } from "../errors.ts"
import type { Entry } from "../stored.ts"
import { adoptHeld, adoptOrShare, computeEntry, type Filled, mayAdopt, sharedKey } from "./fill.ts"
import type { Passenger } from "./flights.ts"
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

function start(gathering: Gathering, plan: Plan, need: Need, now: number): Entry | Fiber.Fiber<Filled, ComputeError> {
  const { engine, passenger, ctx, turn, life } = gathering
  const { declared, shareFor } = need.section
  const after = `${plan.index.epoch}.${need.invalidated}.`
  if (life !== undefined && mayAdopt(need)) {
    return (
      adoptHeld(engine, need, plan, now) ??
      passenger.board(after + sharedKey(need), now, shareFor, () => adoptOrShare(engine, need, plan, ctx))
    )
  }
  const alone = life === undefined || (declared.reason !== undefined && turn === undefined)
  const key = `${life}.${need.reset}.${after}${sharedKey(need)}\n${declared.reason ? turn : ""}`
  const openFor = alone ? 0 : (declared.maxAge ?? Infinity)
  return passenger.board(key, now, openFor, () => computeEntry(engine, need, plan, ctx))
}

/** Computes everything that the plan needs at once, and applies each section's `onError`. */
export const gather = Effect.fnUntraced(function* (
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
    const exit = work.pollUnsafe() ?? (yield* Fiber.await(work))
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
