import { ComputeError, type StoreError } from "@warmline/errors"
import type { Entry } from "@warmline/store"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import { type Asker, adoptHeld, adoptOrShare, computeEntry, type Filled, mayAdopt, sharedKey } from "./fill.ts"
import { exitOf, type Passenger, type Work } from "./flights.ts"
import { isComputingShared } from "./nesting.ts"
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

export interface Gathering extends Asker {
  readonly passenger: Passenger<Filled, ComputeError>
  readonly turn: string | undefined
  /** The session's life. Without one the store is down, nothing is known of resets, and so nothing is shared. */
  readonly life: string | undefined
}

function flightKey(plan: Plan, need: Need): string {
  return `${plan.index.epoch} ${need.reset} ${need.invalidated} ${sharedKey(need)}`
}

function start(gathering: Gathering, plan: Plan, need: Need, now: number): Work<Filled, ComputeError> {
  const { engine, passenger, turn, life } = gathering
  const { declared, shareFor } = need.section
  const own = (): Effect.Effect<Filled, ComputeError> => computeEntry(gathering, need, plan, now)
  if (life === undefined || (declared.reason !== undefined && turn === undefined)) {
    return passenger.board(need.reset + need.invalidated === 0 ? declared.name : flightKey(plan, need), now, 0, own)
  }
  if (!mayAdopt(need)) {
    const key = `${life} ${flightKey(plan, need)}${declared.reason ? `\n${turn}` : ""}`
    return passenger.board(key, now, declared.maxAge ?? Infinity, own)
  }
  const entry = adoptHeld(engine, need, plan)
  if (entry) return Exit.succeed({ entry })
  // A turn inside this very compute would wait for itself if it joined.
  const openFor = isComputingShared(engine, sharedKey(need)) ? 0 : shareFor
  return passenger.board(flightKey(plan, need), now, openFor, () => adoptOrShare(gathering, need, plan))
}

function accept({ met, fresh, errors }: Gathered, need: Need, { entry, storeError }: Filled): void {
  met.push(need)
  fresh.push(entry)
  if (storeError) errors.push(storeError)
}

/** Whether the turn cannot go on without the value. */
function isFatal({ section, previous }: Need, cause: Cause.Cause<ComputeError>): boolean {
  const error = Cause.squash(cause)
  const passing = error instanceof ComputeError && (error.reason === "threw" || error.reason === "timeout")
  return !passing || section.onError === "fail" || (section.onError === "keep" && !previous)
}

function fallBack(gathered: Gathered, { section, previous }: Need, error: ComputeError, storeDown: boolean): void {
  gathered.errors.push(error)
  // Without the store, this worker cannot know that the session was not erased.
  if (!previous || (storeDown && previous.section.tier === "session")) return
  gathered.lastGood.push(previous)
  if (section.onError === "keep") gathered.fallbacks.push(previous)
}

/** Waits until all the work is done, or some of it has failed the turn. */
function awaitOutcome(needs: readonly Need[], started: ReadonlyArray<Work<Filled, ComputeError>>): Effect.Effect<void> {
  return Effect.callback((resume) => {
    let left = started.length
    const stops = started.map((work, index) => {
      const finished = (exit: Exit.Exit<Filled, ComputeError>): void => {
        if (--left === 0 || (exit._tag === "Failure" && isFatal(needs[index] as Need, exit.cause))) resume(Effect.void)
      }
      const exit = exitOf(work)
      if (exit) finished(exit)
      return exit ? undefined : (work as Fiber.Fiber<Filled, ComputeError>).addObserver(finished)
    })
    return Effect.sync(() => {
      for (const stop of stops) stop?.()
    })
  })
}

/** Starts everything that the plan needs at once, waits for it, and applies each section's `onError`. */
export function gather(gathering: Gathering, plan: Plan, now: number): Effect.Effect<Gathered, ComputeError> {
  const started = plan.needs.map((need) => start(gathering, plan, need, now))
  const collect = (): Effect.Effect<Gathered, ComputeError> => {
    const gathered: Gathered = { met: [], fresh: [], lastGood: [], fallbacks: [], errors: [] }
    for (const [index, need] of plan.needs.entries()) {
      const exit = exitOf(started[index] as Work<Filled, ComputeError>)
      // Work is unfinished only if other work has failed the turn.
      if (!exit) continue
      if (exit._tag === "Success") accept(gathered, need, exit.value)
      else if (isFatal(need, exit.cause)) return Effect.failCause(exit.cause)
      else fallBack(gathered, need, Cause.squash(exit.cause) as ComputeError, gathering.life === undefined)
    }
    return Effect.succeed(gathered)
  }
  return started.every(exitOf) ? collect() : Effect.flatMap(awaitOutcome(plan.needs, started), collect)
}
