import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { isTooLarge, type Registered, toValue } from "../declare.ts"
import { ComputeError } from "../errors.ts"
import type { ComputeTools } from "../section.ts"
import type { Value } from "../stored.ts"
import { kindOf, messageOf } from "../validate.ts"
import { type Ctx, pick } from "./inputs.ts"

/** An AbortController costs more than most computes, so it is made only if the signal is read. */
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

function failure(
  { declared: { name } }: Registered,
  reason: ComputeError["reason"],
  what: string,
  cause?: unknown,
): Effect.Effect<never, ComputeError> {
  const message = `Section ${JSON.stringify(name)} ${what}`
  return Effect.fail(new ComputeError({ section: name, reason, message, ...(cause !== undefined && { cause }) }))
}

function threw(section: Registered, cause: unknown): Effect.Effect<never, ComputeError> {
  const what = `failed: ${messageOf(cause)} (to go on without it, set its onError to "keep" or "omit")`
  return failure(section, "threw", what, cause)
}

function accept(section: Registered, result: unknown): Effect.Effect<Value, ComputeError> {
  if (typeof result !== "string" && result !== null) {
    return failure(section, "wrong-type", `returned ${kindOf(result)}. Return a string, or null to leave it out.`)
  }
  if (result !== null && isTooLarge(result)) {
    return failure(section, "too-large", "returned over 1 MB. Shorten it, or give it to the model through a tool.")
  }
  return Effect.succeed(toValue(section.declared, result))
}

/** Runs a section's compute under its time limit, and checks what it gives. */
export function compute(section: Registered, ctx: Ctx, now: () => number): Effect.Effect<Value, ComputeError> {
  return Effect.suspend(() => {
    if (section.fixed) return Effect.succeed(section.fixed)
    const tools = new Tools(now)
    let result: unknown
    try {
      result = section.compute(pick(section.declared.uses, ctx), tools)
    } catch (cause) {
      return threw(section, cause)
    }
    let pending: Effect.Effect<unknown, unknown>
    if (Effect.isEffect(result)) pending = Effect.provideContext(result as Effect.Effect<unknown>, section.services)
    else if (typeof (result as PromiseLike<unknown> | null)?.then !== "function") return accept(section, result)
    else pending = Effect.promise(() => result as PromiseLike<unknown>)
    return pending.pipe(
      Effect.onInterrupt(() => Effect.sync(() => tools.abort())),
      Effect.matchCauseEffect({
        onFailure: (cause) => threw(section, Cause.squash(cause)),
        onSuccess: (text) => accept(section, text),
      }),
      Effect.timeoutOrElse({
        duration: section.timeout,
        orElse: () =>
          failure(section, "timeout", `took over ${section.timeout} ms. Raise its timeout, or set onError.`),
      }),
    )
  })
}
