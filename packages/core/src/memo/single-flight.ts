import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import { none } from "../none.ts"

/**
 * A Cloudflare Worker drops a request's timers and I/O when the request ends, and cancels a request that waits only for
 * another's. So there no turn joins another's work, and the store picks one result, as it does between processes.
 */
const canShareWork = globalThis.navigator?.userAgent !== "Cloudflare-Workers"

/** Says everything that a job's result depends on. It has parts, since one long string is slow to build and look up. */
export interface JobKey {
  /** What the callers that may share the job have in common, such as their session. */
  readonly scope: string
  readonly name: string
  /** The rest, compared one by one. */
  readonly terms: readonly unknown[]
}

interface Job<A, E> {
  readonly key: JobKey
  /** Work that finished at once needs no fiber. */
  readonly run: Exit.Exit<A, E> | Fiber.Fiber<A, E>
  readonly joinableUntil: number
  callers: number
}

/** The jobs that one caller has started or joined, by name. */
type Caller<A, E> = Map<string, ReadonlyArray<Job<A, E>>>

/**
 * Gives the effect that waits for the job with this key, and calls `start` if there is none to join. Other callers may
 * join for `joinableFor` milliseconds from `now`. With 0, the job is this caller's alone. A caller that asks for a key
 * again gets the same job as before.
 */
export type Join<A, E> = (
  key: JobKey,
  now: number,
  joinableFor: number,
  start: () => Effect.Effect<A, E>,
) => Effect.Effect<A, E>

function find<A, E>(caller: Caller<A, E>, { scope, name, terms }: JobKey): Job<A, E> | undefined {
  return caller.get(name)?.find(({ key }) => key.scope === scope && key.terms.every((term, at) => term === terms[at]))
}

function resultOf<A, E>({ run }: Job<A, E>): Effect.Effect<A, E> {
  return Exit.isExit(run) ? (run as Exit.Exit<A, E>) : (run.pollUnsafe() ?? Fiber.join(run))
}

function hasFailed<A, E>(job: Job<A, E>): boolean {
  const result = resultOf(job)
  return Exit.isExit(result) && Exit.isFailure(result)
}

/** Lets callers that need the same thing at the same time share one run of the work. */
export class SingleFlight<A, E> {
  /** By scope, the running callers that have a job in it which others may join. */
  readonly #callers = new Map<string, Set<Caller<A, E>>>()

  /**
   * Runs one caller. A finished job can be joined until its last caller ends, which gives that caller time to store the
   * result. An unfinished job is interrupted then.
   */
  withCaller<B, E2>(run: (join: Join<A, E>) => Effect.Effect<B, E2>): Effect.Effect<B, E2> {
    return Effect.contextWith((context: Context.Context<never>) => {
      const caller: Caller<A, E> = new Map()
      const scopes = new Set<string>()
      const join: Join<A, E> = (key, now, joinableFor, start) => {
        const earlier = find(caller, key)
        if (earlier) return resultOf(earlier)
        const isShared = joinableFor > 0 && canShareWork
        let job = isShared ? this.#joinable(key, now) : undefined
        if (!job) {
          const work = start()
          const run = Exit.isExit(work) ? (work as Exit.Exit<A, E>) : Effect.runForkWith(context)(work)
          job = { key, run, joinableUntil: isShared ? now + joinableFor : -Infinity, callers: 0 }
        }
        job.callers++
        caller.set(key.name, caller.get(key.name)?.concat(job) ?? [job])
        if (isShared && !scopes.has(key.scope)) {
          scopes.add(key.scope)
          this.#callers.set(key.scope, (this.#callers.get(key.scope) ?? new Set()).add(caller))
        }
        return resultOf(job)
      }
      return Effect.ensuring(
        run(join),
        Effect.sync(() => this.#leave(caller, scopes)),
      )
    })
  }

  #joinable(key: JobKey, now: number): Job<A, E> | undefined {
    for (const caller of this.#callers.get(key.scope) ?? none) {
      const job = find(caller, key)
      if (job && now < job.joinableUntil && !hasFailed(job)) return job
    }
    return undefined
  }

  #leave(caller: Caller<A, E>, scopes: ReadonlySet<string>): void {
    for (const scope of scopes) {
      const others = this.#callers.get(scope)
      others?.delete(caller)
      if (others?.size === 0) this.#callers.delete(scope)
    }
    for (const jobs of caller.values()) {
      for (const job of jobs) if (--job.callers === 0 && !Exit.isExit(job.run)) job.run.interruptUnsafe()
    }
  }
}
