import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"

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

/** By name, oldest first. */
type Jobs<A, E> = Map<string, ReadonlyArray<Job<A, E>>>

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

function find<A, E>(jobs: Jobs<A, E> | undefined, { scope, name, terms }: JobKey): Job<A, E> | undefined {
  return jobs
    ?.get(name)
    ?.findLast(({ key }) => key.scope === scope && key.terms.every((term, at) => term === terms[at]))
}

function add<A, E>(jobs: Jobs<A, E>, job: Job<A, E>): void {
  const others = jobs.get(job.key.name)
  jobs.set(job.key.name, others ? [...others, job] : [job])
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
  /** By scope. */
  readonly #joinable = new Map<string, Jobs<A, E>>()

  /**
   * Runs one caller. A finished job can be joined until its last caller ends, which gives that caller time to store the
   * result. An unfinished job is interrupted then.
   */
  withCaller<B, E2>(caller: (join: Join<A, E>) => Effect.Effect<B, E2>): Effect.Effect<B, E2> {
    return Effect.contextWith((context: Context.Context<never>) => {
      const joined: Jobs<A, E> = new Map()
      const join: Join<A, E> = (key, now, joinableFor, start) => {
        const earlier = find(joined, key)
        if (earlier) return resultOf(earlier)
        const isShared = joinableFor > 0 && canShareWork
        let job = isShared ? find(this.#joinable.get(key.scope), key) : undefined
        if (!job || now >= job.joinableUntil || hasFailed(job)) {
          const work = start()
          const run = Exit.isExit(work) ? (work as Exit.Exit<A, E>) : Effect.runForkWith(context)(work)
          job = { key, run, joinableUntil: now + joinableFor, callers: 0 }
          if (isShared) this.#offer(job)
        }
        job.callers++
        add(joined, job)
        return resultOf(job)
      }
      return Effect.ensuring(
        caller(join),
        Effect.sync(() => this.#leave(joined)),
      )
    })
  }

  #offer(job: Job<A, E>): void {
    const jobs = this.#joinable.get(job.key.scope) ?? new Map()
    if (jobs.size === 0) this.#joinable.set(job.key.scope, jobs)
    add(jobs, job)
  }

  #withdraw(job: Job<A, E>): void {
    const { scope, name } = job.key
    const jobs = this.#joinable.get(scope)
    const others = jobs?.get(name)?.filter((other) => other !== job)
    if (others?.length) jobs?.set(name, others)
    else jobs?.delete(name)
    if (jobs?.size === 0) this.#joinable.delete(scope)
  }

  #leave(joined: Jobs<A, E>): void {
    for (const jobs of joined.values()) {
      for (const job of jobs) {
        if (--job.callers > 0) continue
        this.#withdraw(job)
        if (!Exit.isExit(job.run)) job.run.interruptUnsafe()
      }
    }
  }
}
