import { messageOf, StoreError } from "@warmline/errors"
import * as Effect from "effect/Effect"
import { isPromiseLike } from "effect/Predicate"
import { type Awaitable, defaultTimeout } from "./store.ts"

/** For work that grows with the store, such as an erase or an audit. */
export const bulkDeadline = 60_000

function toStoreError(cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause
  return new StoreError({ reason: "unavailable", cause, message: `The store is unavailable: ${messageOf(cause)}` })
}

const slices = 10

/**
 * Waits until a store's answer is overdue. It sleeps in slices, so that a stall of this process, however long, uses up
 * only one of them.
 */
export const awaitDeadline = Effect.fnUntraced(function* (millis: number): Effect.fn.Return<void> {
  for (let slice = 0; slice < slices; slice++) yield* Effect.sleep(millis / slices)
  // An answer that came in time may still be in the socket. This lets it be read first.
  yield* Effect.yieldNow
})

/** Calls a store, and fails if it answers with a promise that is still pending after `deadline` milliseconds. */
export function callStore<A>(
  call: () => Awaitable<A>,
  deadline: number = defaultTimeout,
): Effect.Effect<A, StoreError> {
  const start = (): Effect.Effect<A, StoreError> => {
    const answer = call()
    if (!isPromiseLike(answer)) return Effect.succeed(answer)
    // The rejection is handled here and now, in case the caller is interrupted before it begins to wait.
    const outcome = Promise.resolve(answer as PromiseLike<A>).then(Effect.succeed, (cause) =>
      Effect.fail(toStoreError(cause)),
    )
    const overdue = Effect.flatMap(awaitDeadline(deadline), () => toStoreError(`no answer within ${deadline} ms`))
    return Effect.raceFirst(Effect.flatten(Effect.promise<Effect.Effect<A, StoreError>>(() => outcome)), overdue)
  }
  return Effect.flatten(Effect.try({ try: start, catch: toStoreError }))
}
