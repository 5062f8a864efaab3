import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"

/** Runs an effect for a Promise caller. It rejects with the effect's own error, or with the signal's reason. */
export function run<A, E>(effect: Effect.Effect<A, E>, signal?: AbortSignal | null): Promise<A> {
  if (signal?.aborted) return Promise.reject(signal.reason)
  const fiber = Effect.runFork(effect, signal ? { signal } : undefined)
  const done = fiber.pollUnsafe()
  if (done?._tag === "Success") return Promise.resolve(done.value)
  return new Promise((resolve, reject) => {
    fiber.addObserver((exit: Exit.Exit<A, E>) => {
      if (exit._tag === "Success") resolve(exit.value)
      else reject(signal?.aborted ? signal.reason : Cause.squash(exit.cause))
    })
  })
}
