import { messageOf, StoreError } from "@warmline/errors"
import * as Context from "effect/Context"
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

/** It sleeps in slices, so that a stall of this process, however long, uses up only one of them. */
const awaitDeadline = Effect.fnUntraced(function* (millis: number, expire: () => void): Effect.fn.Return<void> {
  for (let slice = 0; slice < slices; slice++) yield* Effect.sleep(millis / slices)
  // An answer that came in time may still be in the socket. This lets it be read first.
  yield* Effect.yieldNow
  expire()
})

/** Calls `expire` once a store's answer is overdue, on the clock of `context`. It gives the function that cancels this. */
export function onDeadline(millis: number, expire: () => void, context = Context.empty()): () => void {
  const fiber = Effect.runForkWith(context)(awaitDeadline(millis, expire))
  return () => fiber.interruptUnsafe()
}

function awaitAnswer<A>(answer: PromiseLike<A>, deadline: number): Effect.Effect<A, StoreError> {
  // The rejection is handled here and now, in case the caller is interrupted before it begins to wait.
  const outcome = Promise.resolve(answer).then(Effect.succeed, (cause) => Effect.fail(toStoreError(cause)))
  return Effect.contextWith((context: Context.Context<never>) =>
    Effect.callback<A, StoreError>((resume) => {
      const cancel = onDeadline(deadline, () => resume(toStoreError(`no answer within ${deadline} ms`)), context)
      outcome.then((result) => {
        cancel()
        resume(result)
      })
      return Effect.sync(cancel)
    }),
  )
}

/** Calls a store, and fails if it answers with a promise that is still pending after `deadline` milliseconds. */
export function callStore<A>(
  call: () => Awaitable<A>,
  deadline: number = defaultTimeout,
): Effect.Effect<A, StoreError> {
  return Effect.suspend(() => {
    try {
      const answer = call()
      return isPromiseLike(answer) ? awaitAnswer(answer as PromiseLike<A>, deadline) : Effect.succeed(answer)
    } catch (cause) {
      return toStoreError(cause)
    }
  })
}
