import { ComputeError, kindOf, messageOf } from "@warmline/errors"
import type { Value } from "@warmline/ledger"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { isPromiseLike } from "effect/Predicate"
import { isTooLarge, type Registered, toValue } from "../registry/declare.ts"
import type { ComputeTools } from "../registry/section.ts"
import { type Ctx, pick } from "./inputs.ts"
import { type Purpose, RunningCompute } from "./nesting.ts"

type Outcome = Effect.Effect<Value, ComputeError>

/** A compute's second argument. Most computes never read `signal`, so it is made on first use. */
class Tools implements ComputeTools {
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

/** Runs an effect on a fiber that starts inside the compute, as the code after an `await` would be. */
function runInside(running: RunningCompute, effect: Effect.Effect<unknown>): Effect.Effect<unknown> {
  const fork = Effect.map(Effect.context<never>(), (context) => running.run(() => Effect.runForkWith(context)(effect)))
  return Effect.acquireUseRelease(fork, Fiber.join, Fiber.interrupt)
}

/** The effect that waits for a compute's result, or undefined if the result is neither a promise nor an effect. */
function waitFor(result: unknown, section: Registered, running: RunningCompute): Effect.Effect<unknown> | undefined {
  if (isPromiseLike(result)) return Effect.promise(() => result)
  if (!Effect.isEffect(result)) return undefined
  return runInside(running, Effect.provideContext(result as Effect.Effect<unknown>, section.services))
}

/**
 * Calls a section's compute now. If that returns at once, the outcome is an `Exit`. Otherwise it is the effect that
 * waits under the section's time limit, which must be run.
 */
export function startCompute(
  section: Registered,
  ctx: Ctx,
  now: () => number,
  purpose: Purpose,
  previous?: Value,
): Outcome {
  if (section.fixed) return Effect.succeed(section.fixed)
  const running = new RunningCompute(section.declared.name, purpose)
  const tools = new Tools(now)
  let pending: Effect.Effect<unknown> | undefined
  try {
    const result = running.run(() => section.compute(pick(section.declared.uses, ctx), tools))
    pending = waitFor(result, section, running)
    if (!pending) return accept(section, result, previous)
  } catch (cause) {
    return threw(section, cause)
  } finally {
    if (!pending) running.finish()
  }
  return pending.pipe(
    Effect.onInterrupt(() => Effect.sync(() => tools.abort())),
    Effect.matchCauseEffect({
      onFailure: (cause) => threw(section, Cause.squash(cause)),
      onSuccess: (text) => accept(section, text, previous),
    }),
    Effect.timeoutOrElse({ duration: section.timeout, orElse: () => timedOut(section) }),
    Effect.ensuring(Effect.sync(() => running.finish())),
  )
}
