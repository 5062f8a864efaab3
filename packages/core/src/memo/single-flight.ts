import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"

/**
 * A Cloudflare Worker drops a request's timers and I/O when the request ends, and cancels a request that waits only for
 * another's. So there no turn joins another's work, and the store picks one result, as it does between processes.
 */
const canShareWork = globalThis.navigator?.userAgent !== "Cloudflare-Workers"

interface Job<A, E> {
  readonly fiber: Fiber.Fiber<A, E>
  readonly joinableUntil: number
  callers: number
}

/**
 * Gives the fiber of the job with this key, and starts `work` if there is none to join. The key must say everything
 * that the result depends on. Other callers may join for `joinableFor` milliseconds from `now`. With 0, the job is
 * this caller's alone. A caller that asks for a key again gets the same fiber as before.
 */
export type Join<A, E> = (key: string, now: number, joinableFor: number, work: Effect.Effect<A, E>) => Fiber.Fiber<A, E>

/** Lets callers that need the same thing at the same time share one run of the work. */
export class SingleFlight<A, E> {
  readonly #joinable = new Map<string, Job<A, E>>()

  /**
   * Runs one caller. A finished job can be joined until its last caller ends, which gives that caller time to store the
   * result. An unfinished job is interrupted then.
   */
  withCaller<B, E2>(caller: (join: Join<A, E>) => Effect.Effect<B, E2>): Effect.Effect<B, E2> {
    return Effect.contextWith((context: Context.Context<never>) => {
      const joined = new Map<string, Job<A, E>>()
      const fork = Effect.runForkWith(context)
      const join: Join<A, E> = (key, now, joinableFor, work) => {
        const earlier = joined.get(key)
        if (earlier) return earlier.fiber
        const isShared = joinableFor > 0 && canShareWork
        let job = isShared ? this.#joinable.get(key) : undefined
        if (!job || now >= job.joinableUntil || job.fiber.pollUnsafe()?._tag === "Failure") {
          job = { fiber: fork(work), joinableUntil: now + joinableFor, callers: 0 }
          if (isShared) this.#joinable.set(key, job)
        }
        job.callers++
        joined.set(key, job)
        return job.fiber
      }
      return Effect.ensuring(
        caller(join),
        Effect.sync(() => this.#leave(joined)),
      )
    })
  }

  #leave(joined: ReadonlyMap<string, Job<A, E>>): void {
    for (const [key, job] of joined) {
      if (--job.callers > 0) continue
      if (this.#joinable.get(key) === job) this.#joinable.delete(key)
      job.fiber.interruptUnsafe()
    }
  }
}
