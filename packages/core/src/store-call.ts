import * as Effect from "effect/Effect"
import { StoreError } from "./errors.ts"
import type { Awaitable } from "./store.ts"
import { messageOf } from "./validate.ts"

/** A turn makes no further store calls once one has failed, so an outage delays it by this much at most. */
export const turnDeadline = 1_000
/** For work that grows with the store, such as an erase or an audit. */
export const bulkDeadline = 60_000

function toStoreError(cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause
  return new StoreError({ reason: "unavailable", cause, message: `The store is unavailable: ${messageOf(cause)}` })
}

/** Calls a store now. One that answers at once, as the memory store does, gives an `Exit` and costs no timer. */
export function callStore<A>(call: () => Awaitable<A>, deadline: number): Effect.Effect<A, StoreError> {
  let result: Awaitable<A>
  try {
    result = call()
  } catch (cause) {
    return Effect.fail(toStoreError(cause))
  }
  if (typeof (result as PromiseLike<A> | undefined)?.then !== "function") return Effect.succeed(result as A)
  // A query builder's result may start its work on each `then`, so that is called once.
  const answer = Promise.resolve(result).then(Effect.succeed, (cause) => Effect.fail(toStoreError(cause)))
  return Effect.callback<A, StoreError>((resume) => {
    const late = (): void => resume(Effect.fail(toStoreError(`no answer within ${deadline} ms`)))
    // A busy process can reach the timer before it reads an answer that came in time, so let it read first.
    const timer = setTimeout(() => setImmediate(late), deadline)
    answer.then((outcome) => {
      clearTimeout(timer)
      resume(outcome)
    })
  })
}
