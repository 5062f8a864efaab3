import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"

interface Flight<A, E> {
  readonly key: string
  readonly fiber: Fiber.Fiber<A, E>
  readonly expires: number
  passengers: number
}

/** The work under way in a registry, by a key that says everything its result depends on. */
export type Flights<A, E> = Map<string, Flight<A, E>>

/**
 * The flights that one turn is on. A finished flight can be joined until its last passenger leaves, which is after
 * the result is stored; an unfinished one is interrupted then.
 */
export class Passenger<A, E> {
  readonly #all: Flights<A, E>
  readonly #context: Context.Context<never>
  readonly #boarded = new Map<string, Flight<A, E>>()

  constructor(all: Flights<A, E>, context: Context.Context<never>) {
    this.#all = all
    this.#context = context
  }

  /** Joins or starts the flight. Others may join it for `openFor` milliseconds; with 0 it is this turn's alone. */
  board(key: string, now: number, openFor: number, work: () => Effect.Effect<A, E>): Fiber.Fiber<A, E> {
    let flight = this.#boarded.get(key)
    if (flight) return flight.fiber
    flight = openFor > 0 ? this.#all.get(key) : undefined
    if (!flight || now >= flight.expires || flight.fiber.pollUnsafe()?._tag === "Failure") {
      flight = { key, fiber: Effect.runForkWith(this.#context)(work()), expires: now + openFor, passengers: 0 }
      if (openFor > 0) this.#all.set(key, flight)
    }
    flight.passengers++
    this.#boarded.set(key, flight)
    return flight.fiber
  }

  leave(): void {
    for (const flight of this.#boarded.values()) {
      if (--flight.passengers > 0) continue
      if (this.#all.get(flight.key) === flight) this.#all.delete(flight.key)
      flight.fiber.interruptUnsafe()
    }
  }
}
