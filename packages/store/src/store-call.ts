import { messageOf, StoreError } from "@warmline/errors"
import * as Effect from "effect/Effect"
import { type Awaitable, defaultTimeout } from "./store.ts"

/** For work that grows with the store, such as an erase or an audit. */
export const bulkDeadline = 60_000

function toStoreError(cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause
  return new StoreError({ reason: "unavailable", cause, message: `The store is unavailable: ${messageOf(cause)}` })
}

const slices = 10

type Timers = Pick<typeof globalThis, "setTimeout" | "clearTimeout" | "setImmediate">

/**
 * Calls `late` after `millis`, unless the function that it returns is called first. It waits in slices, so that a stall
 * of this process, however long, uses up only one of them.
 */
export function startDeadline(millis: number, late: () => void, timers: Timers = globalThis): () => void {
  const slice = Math.min(millis / slices, 2 ** 31 - 1)
  let left = slices
  const next = (): void => {
    if (--left > 0) timer = timers.setTimeout(next, slice)
    // An answer that came in time may still be in the socket, and is read before an immediate runs.
    else timers.setImmediate(late)
  }
  let timer = timers.setTimeout(next, slice)
  return () => timers.clearTimeout(timer)
}

/** Calls a store now. One that answers at once, as the memory store does, gives an `Exit` and costs no timer. */
export function callStore<A>(
  call: () => Awaitable<A>,
  deadline: number = defaultTimeout,
): Effect.Effect<A, StoreError> {
  let result: Awaitable<A>
  try {
    result = call()
  } catch (cause) {
    return Effect.fail(toStoreError(cause))
  }
  if (typeof (result as PromiseLike<A> | undefined)?.then !== "function") return Effect.succeed(result as A)
  // A query builder's result may start its work on each `then`, so that is called once.
  const answer = Promise.resolve(result).then(Effect.succeed, (cause) => Effect.fail(toStoreError(cause)))
  const { promise, resolve } = Promise.withResolvers<Effect.Effect<A, StoreError>>()
  const late = (): void => resolve(Effect.fail(toStoreError(`no answer within ${deadline} ms`)))
  const cancel = startDeadline(deadline, late)
  answer.then((outcome) => {
    cancel()
    resolve(outcome)
  })
  return Effect.callback<A, StoreError>((resume) => void promise.then(resume))
}
