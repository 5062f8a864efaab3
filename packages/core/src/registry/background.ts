import * as Effect from "effect/Effect"

/** Like `Effect.sleep`, but it does not keep the process alive. */
export function sleepInBackground(millis: number): Effect.Effect<void> {
  return Effect.callback((resume) => {
    const timer = setTimeout(() => resume(Effect.void), Math.max(0, millis))
    // In a Cloudflare Worker a timer can be a plain number.
    timer.unref?.()
    return Effect.sync(() => clearTimeout(timer))
  })
}
