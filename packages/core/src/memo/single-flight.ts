import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"

/**
 * A Cloudflare Worker drops a request's timers and I/O when the request ends, and cancels a request that waits only for
 * another's. So there no turn joins another's work, and the store picks one result, as it does between processes.
 */
const canShareWork = globalThis.navigator?.userAgent !== "Cloudflare-Workers"

interface Job<A, E> {
  /** Work that finished at once needs no fiber. */
  readonly run: Exit.Exit<A, E> | Fiber.Fiber<A, E>
  readonly joinableUntil: number
  callers: number
}

/**
 * Gives the effect that waits for the job with this key, and calls `start` if there is none to join. The key must say
 * everything that the result depends on. Other callers may join for `joinableFor` milliseconds from `now`. With 0, the
 * job is this caller's alone. A caller that asks for a key again gets the same job as before.
 */
export type Join<A, E> = (
  key: string,
  now: number,
  joinableFor: number,
  start: () => Effect.Effect<A, E>,
) => Effect.Effect<A, E>

function resultOf<A, E>({ run }: Job<A, E>): Effect.Effect<A, E> {
  return Exit.isExit(run) ? (run as Exit.Exit<A, E>) : (run.pollUnsafe() ?? Fiber.join(run))
}

function hasFailed<A, E>(job: Job<A, E>): boolean {
  const result = resultOf(job)
  return Exit.isExit(result) && Exit.isFailure(result)
}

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
      const join: Join<A, E> = (key, now, joinableFor, start) => {
        const earlier = joined.get(key)
        if (earlier) return resultOf(earlier)
        const isShared = joinableFor > 0 && canShareWork
        let job = isShared ? this.#joinable.get(key) : undefined
        if (!job || now >= job.joinableUntil || hasFailed(job)) {
          const work = start()
          const run = Exit.isExit(work) ? (work as Exit.Exit<A, E>) : Effect.runForkWith(context)(work)
          job = { run, joinableUntil: now + joinableFor, callers: 0 }
          if (isShared) this.#joinable.set(key, job)
        }
        job.callers++
        joined.set(key, job)
        return resultOf(job)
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
      if (!Exit.isExit(job.run)) job.run.interruptUnsafe()
    }
  }
}
