import { addCounts, type Counts } from "@warmline/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"

const writeEvery = 10_000

const make = Effect.gen(function* () {
  const { namespace } = yield* Settings
  const client = yield* StoreClient
  let counts: Counts = {}
  let unwritten: Counts = {}
  let writtenAt = -Infinity
  let firstRead: Fiber.Fiber<void> | undefined
  let writing: Fiber.Fiber<void> | undefined

  // The counts only guide guesses, and a store that is down is reported by the turn, so a failure here is let go.
  const exchange = (added: Counts): Effect.Effect<void> =>
    Effect.match(
      client.call((store) => store.count(namespace, added)),
      {
        onSuccess: (sums) => {
          counts = addCounts(sums, unwritten)
        },
        onFailure: () => {},
      },
    )

  const write = Effect.suspend(() => {
    const added = unwritten
    unwritten = {}
    writtenAt = namespace.now()
    return Object.keys(added).length > 0 ? exchange(added) : Effect.void
  })

  return {
    /** Starts the first read, so that it goes out with the turn's own. What it returns waits for the counts. */
    read(): Effect.Effect<Counts> {
      firstRead ??= Effect.runFork(exchange({}))
      return Effect.map(Fiber.join(firstRead), () => counts)
    },

    /** No call waits for the write. The first is made at once, since the process may serve only one call. */
    add(learned: Counts): void {
      if (Object.keys(learned).length === 0) return
      counts = addCounts(counts, learned)
      unwritten = addCounts(unwritten, learned)
      if (Math.abs(namespace.now() - writtenAt) >= writeEvery) writing = Effect.runFork(write)
    },

    flush: Effect.suspend(() => Effect.andThen(writing ? Fiber.join(writing) : Effect.void, write)),
  }
})

/** What the planner has learned of this registry's traffic. Workers pool it in the store, so a new one starts with it. */
export class Habits extends Context.Service<Habits>()("warmline/Habits", { make }) {
  static readonly layer = Layer.effect(Habits, make)
}
