import { Pauses } from "@warmline/ledger"
import { RequestDigester } from "@warmline/request"
import type { Engine } from "../registry/engine.ts"
import { reached } from "../session/ending.ts"
import { Baselines } from "./baseline.ts"

export interface KeptAlive {
  readonly prefix: string
  readonly chars: number
  /** When its entry was last written or renewed, and when this worker last sent anything in its session. */
  renewed: number
  latest: number
  stop(): void
}

/** What one registry's adapters remember in this process. */
export class CallState {
  readonly pauses = new Pauses()
  readonly baselines = new Baselines()
  /** The conversation being kept alive in each session. */
  readonly alive = new Map<string, KeptAlive>()
  readonly digester = new RequestDigester(64_000_000)

  constructor(engine: Engine) {
    engine.onEnding.add((ending) => {
      for (const key of reached(ending, this.alive)) this.alive.get(key)?.stop()
      if (ending.deleted) for (const key of reached(ending, this.digester)) this.digester.forget(key)
    })
  }
}

const all = new WeakMap<Engine, CallState>()

export function callStateOf(engine: Engine): CallState {
  const state = all.get(engine) ?? new CallState(engine)
  all.set(engine, state)
  return state
}
