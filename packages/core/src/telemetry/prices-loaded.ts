import { loadPrices } from "@warmline/models"
import * as Effect from "effect/Effect"

/** Comes before anything is priced. It waits only the first time, and only in a bundle. */
export const pricesLoaded: Effect.Effect<void> = Effect.suspend(() => {
  const loading = loadPrices()
  return loading ? Effect.promise(() => loading) : Effect.void
})
