import type { ComputeError, StoreError } from "@warmline/errors"
import { type Awaitable, bulkDeadline, callStore, type Namespace, type Store } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "./settings.ts"

export type StoreCall<A> = (store: Store, namespace: Namespace) => Awaitable<A>

const make = Effect.gen(function* () {
  const { store, namespace, failOnStoreError, onError } = yield* Settings
  return {
    /** Calls the store under the registry's `storeTimeout`. */
    call: <A>(call: StoreCall<A>): Effect.Effect<A, StoreError> =>
      callStore(() => call(store, namespace), namespace.timeout),

    /** The same with more time, for work that grows with the store, such as an erase or an audit. */
    callBulk: <A>(call: StoreCall<A>): Effect.Effect<A, StoreError> =>
      callStore(() => call(store, namespace), Math.max(bulkDeadline, namespace.timeout ?? 0)),

    /** Reports what a turn went on without. Under `onStoreError: "fail"`, an error of the store fails it instead. */
    tolerate: (errors: ReadonlyArray<ComputeError | StoreError>): Effect.Effect<void, StoreError> =>
      Effect.suspend(() => {
        const fatal = failOnStoreError && errors.find((error) => error._tag === "StoreError")
        if (fatal) return Effect.fail(fatal)
        for (const error of errors) onError(error)
        return Effect.void
      }),
  }
})

/** The way to the store: it sets the time limits, and gives every failure as a `StoreError`. */
export class StoreClient extends Context.Service<StoreClient>()("warmline/StoreClient", { make }) {
  static readonly layer = Layer.effect(StoreClient, make)
}
