import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"

/** Work that has finished at once, or the fiber that is doing it. */
export type Work<A, E> = Exit.Exit<A, E> | Fiber.Fiber<A, E>

interface Flight<A, E> {
  readonly key: string
  readonly work: Work<A, E>
  readonly expires: number
  passengers: number
}

/** The work under way in a registry, by a key that says everything its result depends on. */
export type Flights<A, E> = Map<string, Flight<A, E>>

/**
 * A Cloudflare Worker drops a request's timers and I/O when the request ends, and cancels a request that waits only for
 * another's. So there no turn joins another's work, and the store picks one result, as it does between processes.
 */
const canShare = globalThis.navigator?.userAgent !== "Cloudflare-Workers"

export function exitOf<A, E>(work: Work<A, E>): Exit.Exit<A, E> | undefined {
  return "pollUnsafe" in work ? work.pollUnsafe() : work
}

/**
 * The flights that one turn is on. A finished flight can be joined until its last passenger leaves, which is after
 * the result is stored; an unfinished one is interrupted then.
 */
export class Passenger<A, E> {
  readonly #all: Flights<A, E>
  readonly #context: Context.Context<never>
  readonly #boarded: Array<Flight<A, E>> = []
  /** The flights of earlier attempts at this turn, whose results may still be good. */
  #earlier: Flights<A, E> | undefined

  constructor(all: Flights<A, E>, context: Context.Context<never>) {
    this.#all = all
    this.#context = context
  }

  /** Joins or starts the flight. Others may join it for `openFor` milliseconds; with 0 it is this turn's alone. */
  board(key: string, now: number, openFor: number, start: () => Effect.Effect<A, E>): Work<A, E> {
    let flight = this.#earlier?.get(key)
    if (flight) return flight.work
    flight = openFor > 0 ? this.#all.get(key) : undefined
    if (!flight || now >= flight.expires || exitOf(flight.work)?._tag === "Failure") {
      const effect = start()
      const work = Exit.isExit(effect) ? (effect as Exit.Exit<A, E>) : Effect.runForkWith(this.#context)(effect)
      flight = { key, work, expires: now + openFor, passengers: 0 }
      if (openFor > 0 && canShare) this.#all.set(key, flight)
    }
    flight.passengers++
    this.#boarded.push(flight)
    return flight.work
  }

  /** Call this before another attempt at the turn. */
  retry(): void {
    this.#earlier = new Map(this.#boarded.map((flight) => [flight.key, flight]))
  }

  leave(): void {
    for (const flight of this.#boarded) {
      if (--flight.passengers > 0) continue
      if (this.#all.size > 0 && this.#all.get(flight.key) === flight) this.#all.delete(flight.key)
      if ("interruptUnsafe" in flight.work) flight.work.interruptUnsafe()
    }
  }
}
