import { RequestDigester } from "@warmline/request"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import { keysIn, Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import { Baselines } from "./baseline.ts"

/** A conversation whose entry in the provider's cache is being renewed. */
export interface KeptAlive {
  readonly prefix: string
  readonly chars: number
  /** When its entry was last written or renewed, and when this worker last sent anything in its session. */
  renewed: number
  latest: number
  stop(): void
}

export interface UseTimes {
  get(prefix: string): number | undefined
  set(prefix: string, time: number): unknown
}

const make = Effect.gen(function* () {
  const { cacheBudget } = yield* Settings
  const lifecycle = yield* Lifecycle
  /** By session key. */
  const alive = new Map<string, KeptAlive>()
  // The digester counts characters, and one can take two bytes.
  const digester = new RequestDigester(Math.ceil(cacheBudget.histories / 2))
  lifecycle.onSessionsEnded((ended) => {
    for (const key of keysIn(ended, alive)) alive.get(key)?.stop()
    if (ended.deleted) for (const key of keysIn(ended, digester)) digester.forget(key)
  })
  /** When this worker last sent each prefix that ends with a system block. */
  const lastUsed: UseTimes = new LRUCache<string, number>({ maxSize: 10_000, sizeCalculation: () => 1 })
  return { lastUsed, baselines: new Baselines(cacheBudget.baselines), alive, digester }
})

/** What one registry's adapters remember from call to call in this process. */
export class CallState extends Context.Service<CallState>()("warmline/CallState", { make }) {
  static readonly layer = Layer.effect(CallState, make)
}
