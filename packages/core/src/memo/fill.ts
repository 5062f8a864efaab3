import type { ComputeError, StoreError } from "@warmline/errors"
import type { Entry, SharedEntry } from "@warmline/store"
import * as Effect from "effect/Effect"
import type { Engine } from "../registry/engine.ts"
import { agesAt } from "./age.ts"
import { compute } from "./compute.ts"
import type { Ctx } from "./inputs.ts"
import type { Need, Plan } from "./plan.ts"
import { declarationId } from "./precedence.ts"

/** The turn that a value is computed for. */
export interface Asker {
  readonly engine: Engine
  /** The session's key. */
  readonly session: string
  readonly ctx: Ctx
}

export interface Filled {
  readonly entry: Entry
  /** The store failed while the value was being shared. The value itself is good. */
  readonly storeError?: StoreError
}

/** A session that has reset a section wants it computed now, not copied from another session. */
export function mayAdopt({ section, reset }: Need): boolean {
  return section.declared.tier !== "session" && reset === 0
}

export function sharedKey({ section: { declared }, key }: Need): string {
  // A section that was registered again may have another compute under the same settings.
  const revision = declared.replaces === undefined ? 0 : declared.revision
  return `${declarationId(declared)}.${revision}.${key}.${declared.name}`
}

function adoptable(engine: Engine, shared: SharedEntry | undefined, need: Need, plan: Plan): shared is SharedEntry {
  if (shared?.epoch !== plan.index.epoch || shared.entry.seq < need.invalidated) return false
  const { fixed, shareFor, declared } = need.section
  const clocks = { now: engine.space.now(), storeNow: engine.presence.storeNow() }
  return clocks.now < agesAt(shared.entry, fixed ? (declared.maxAge ?? Infinity) : shareFor, clocks)
}

/** The shared value that this worker already holds, if it is good for this need. */
export function adoptHeld(engine: Engine, need: Need, plan: Plan): Entry | undefined {
  const held = engine.shared.get(sharedKey(need))
  return adoptable(engine, held, need, plan) ? held.entry : undefined
}

/** Starts the compute at once. */
export function computeEntry(
  { engine, session, ctx }: Asker,
  need: Need,
  plan: Plan,
  at: number,
): Effect.Effect<Filled, ComputeError> {
  const { section, key, why, previous, reset } = need
  const storeAt = engine.presence.storeNow()
  const purpose = { engine, session, shared: mayAdopt(need) ? sharedKey(need) : undefined }
  const start = (): ReturnType<typeof compute> => compute(section, ctx, engine.space.now, purpose, previous)
  const work = engine.telemetry?.compute(section.declared, why, Effect.suspend(start)) ?? start()
  const { declared } = section
  const { seq } = plan
  // V8 decides for each literal whether its objects live long. A volatile entry made by the other one would be placed
  // among old objects, and keep its text from being collected.
  return Effect.mapEager(work, ({ text, digest }) => {
    if (declared.reason) return { entry: { section: declared, text, digest, key, at, storeAt, why, tick: reset, seq } }
    const entry = { section: declared, text, digest, key, at, storeAt, why, tick: reset, seq }
    return { entry }
  })
}

/** Takes the value that another worker shared, or computes and shares it. Of workers that race, the first wins. */
export const adoptOrShare = Effect.fnUntraced(function* (
  asker: Asker,
  need: Need,
  plan: Plan,
): Effect.fn.Return<Filled, ComputeError> {
  const { engine } = asker
  const { space, store } = engine
  const key = sharedKey(need)
  const hold = ({ epoch, entry: found }: SharedEntry): Filled => {
    // Under this worker's own declaration, it ranks as a value computed here would.
    const entry = { ...found, section: need.section.declared }
    engine.shared.set(key, { epoch, entry })
    return { entry }
  }
  const offer = Effect.map(
    Effect.suspend(() => computeEntry(asker, need, plan, space.now())),
    ({ entry }): SharedEntry => ({ epoch: plan.index.epoch, entry }),
  )
  // A new session always gets this worker's own `text`.
  if (need.section.fixed) return hold(yield* offer)

  const found = yield* Effect.result(engine.ask(() => store.shared(space, [key])))
  if (found._tag === "Failure") return { entry: (yield* offer).entry, storeError: found.failure }
  const [stored] = found.success
  const replaced: SharedEntry | undefined = stored
  if (adoptable(engine, stored, need, plan)) return hold(stored)

  const own = yield* offer
  const ttl = Math.min(need.section.shareFor, space.sessionTtl)
  const winner = yield* Effect.result(engine.ask(() => store.share(space, key, own, ttl, replaced)))
  if (winner._tag === "Failure") return { entry: own.entry, storeError: winner.failure }
  return hold(adoptable(engine, winner.success, need, plan) ? winner.success : own)
})
