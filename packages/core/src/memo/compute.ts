import { ComputeError, kindOf, messageOf } from "@warmline/errors"
import type { Value } from "@warmline/ledger"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import { isTooLarge, type Registered, toValue } from "../registry/declare.ts"
import type { ComputeTools } from "../registry/section.ts"
import { type Ctx, pick } from "./inputs.ts"
import { Computing, type Purpose } from "./nesting.ts"

type Outcome = Effect.Effect<Value, ComputeError>

/** One run of a compute. An AbortController costs more than most computes, so it is made only if it is needed. */
class Run implements ComputeTools {
  readonly now: () => number
  #controller: AbortController | undefined

  constructor(now: () => number) {
    this.now = now
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    return this.#controller.signal
  }

  abort(): void {
    this.#controller ??= new AbortController()
    this.#controller.abort()
  }
}

function failure(section: Registered, reason: ComputeError["reason"], what: string, cause?: unknown): Outcome {
  const { name } = section.declared
  const message = `Section ${JSON.stringify(name)} ${what}`
  return Effect.fail(new ComputeError({ section: name, reason, message, ...(cause !== undefined && { cause }) }))
}

function threw(section: Registered, cause: unknown): Outcome {
  const advice = section.onError === "fail" ? ' (to go on without it, set its onError to "keep" or "omit")' : ""
  return failure(section, "threw", `failed: ${messageOf(cause)}${advice}`, cause)
}

function timedOut(section: Registered): Outcome {
  return failure(section, "timeout", `took over ${section.timeout} ms. Raise its timeout, or set its onError.`)
}

function accept(section: Registered, result: unknown, previous: Value | undefined): Outcome {
  if (typeof result !== "string" && result !== null) {
    return failure(section, "wrong-type", `returned ${kindOf(result)}. Return a string, or null to leave it out.`)
  }
  // Equal text keeps the string that other sessions may already point to, and needs no second digest.
  if (result === previous?.text) return Effect.succeed(previous)
  if (result !== null && isTooLarge(result)) {
    return failure(section, "too-large", "returned over 1 MB. Shorten it, or give it to the model through a tool.")
  }
  return Effect.succeed(toValue(section.declared, result))
}

const nextTick = Promise.resolve()

/** Effect's own time-out costs several times a quick compute. This sets a timer only for a promise that is pending. */
function awaitPromise(section: Registered, promise: PromiseLike<unknown>, run: Run, previous?: Value): Outcome {
  return Effect.callback((resume) => {
    let timer: NodeJS.Timeout | undefined
    let done = false
    const finish = (outcome?: Outcome): void => {
      if (done) return
      done = true
      clearTimeout(timer)
      if (outcome) resume(outcome)
    }
    const giveUp = (outcome?: Outcome): void => {
      finish(outcome)
      run.abort()
    }
    promise.then(
      (text) => finish(accept(section, text, previous)),
      (cause) => finish(threw(section, cause)),
    )
    nextTick.then(() => {
      if (!done) timer = setTimeout(() => giveUp(timedOut(section)), Math.min(section.timeout, 2 ** 31 - 1))
    })
    return Effect.sync(giveUp)
  })
}

/** Runs an effect on a fiber that starts inside the compute, as the code after an `await` would be. */
function inside(computing: Computing, effect: Effect.Effect<unknown>): Effect.Effect<unknown> {
  const fork = Effect.map(Effect.context<never>(), (context) =>
    computing.run(() => Effect.runForkWith(context)(effect)),
  )
  return Effect.acquireUseRelease(fork, Fiber.join, Fiber.interrupt)
}

/**
 * Calls a section's compute at once, and gives the effect that waits for it under its time limit and checks its
 * result. For a compute that returns directly, that is an `Exit`.
 */
export function compute(section: Registered, ctx: Ctx, now: () => number, purpose: Purpose, previous?: Value): Outcome {
  if (section.fixed) return Effect.succeed(section.fixed)
  const computing = new Computing(section.declared.name, purpose)
  const outcome = begin(section, ctx, new Run(now), computing, previous)
  const finish = (): void => {
    computing.finished = true
  }
  const done = Boolean(Exit.isExit(outcome))
  if (done) finish()
  return done ? outcome : Effect.ensuring(outcome, Effect.sync(finish))
}

function begin(section: Registered, ctx: Ctx, run: Run, computing: Computing, previous?: Value): Outcome {
  let result: unknown
  try {
    result = computing.run(() => section.compute(pick(section.declared.uses, ctx), run))
  } catch (cause) {
    return threw(section, cause)
  }
  if (typeof result !== "object" && typeof result !== "function") return accept(section, result, previous)
  if (typeof (result as PromiseLike<unknown> | null)?.then === "function") {
    return awaitPromise(section, result as PromiseLike<unknown>, run, previous)
  }
  if (!Effect.isEffect(result)) return accept(section, result, previous)
  return inside(computing, Effect.provideContext(result as Effect.Effect<unknown>, section.services)).pipe(
    Effect.onInterrupt(() => Effect.sync(() => run.abort())),
    Effect.matchCauseEffect({
      onFailure: (cause) => threw(section, Cause.squash(cause)),
      onSuccess: (text) => accept(section, text, previous),
    }),
    Effect.timeoutOrElse({ duration: section.timeout, orElse: () => timedOut(section) }),
  )
}
