import type { ComputeError } from "@warmline/errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { Settings } from "../registry/settings.ts"
import { Telemetry } from "../telemetry/telemetry.ts"
import { compute } from "./compute.ts"
import type { Ctx } from "./inputs.ts"
import { isComputingShared } from "./nesting.ts"
import { canGoOnWithout, type Gathered, sortOutcomes } from "./outcomes.ts"
import type { Need, Plan } from "./plan.ts"
import { Presence } from "./presence.ts"
import { mayAdopt, type Obtained, SharedValues, sharedKey } from "./shared-values.ts"
import { type Join, SingleFlight } from "./single-flight.ts"

/** The turn that values are wanted for. */
export interface GatherRequest {
  readonly sessionKey: string
  /** Undefined while the store is down. Nothing is known of resets then, so no work is shared with other turns. */
  readonly incarnationId: string | undefined
  readonly turnId: string | undefined
  readonly ctx: Ctx
  readonly plan: Plan
  readonly now: number
}

/** Starts everything that a plan needs at once, waits for it, and applies each section's `onError`. */
export type Gather = (request: GatherRequest) => Effect.Effect<Gathered, ComputeError>

const make = Effect.gen(function* () {
  const { namespace } = yield* Settings
  const presence = yield* Presence
  const sharedValues = yield* SharedValues
  const telemetry = yield* Telemetry
  const singleFlight = new SingleFlight<Obtained, ComputeError>()

  const computeEntry = (
    { sessionKey, ctx, plan, now: at }: GatherRequest,
    need: Need,
  ): Effect.Effect<Obtained, ComputeError> =>
    Effect.suspend(() => {
      const { section, inputsDigest, why, previous, resetCount } = need
      const storeAt = presence.storeNow()
      const purpose = { namespace, sessionKey, sharedKey: mayAdopt(need) ? sharedKey(need) : undefined }
      const value = telemetry.compute(section.declared, why, compute(section, ctx, namespace.now, purpose, previous))
      return Effect.map(value, ({ text, digest }) => ({
        entry: { section: section.declared, text, digest, inputsDigest, at, storeAt, why, resetCount, seq: plan.seq },
      }))
    })

  /** Starts or joins the work for one need, and gives the effect that waits for it. */
  const start = (
    join: Join<Obtained, ComputeError>,
    request: GatherRequest,
    need: Need,
  ): Effect.Effect<Obtained, ComputeError> => {
    const { incarnationId, turnId, plan, now } = request
    const { declared, shareFor } = need.section
    const { epoch } = plan.invalidations
    const isAdopting = incarnationId !== undefined && mayAdopt(need)
    const adopted = isAdopting && sharedValues.cached(need, epoch, now)
    if (adopted) return Effect.succeed({ entry: adopted })

    // A turn that starts after a reset or an invalidation has another key, so it never joins an older compute.
    const key = `${epoch} ${need.resetCount} ${need.invalidationSeq} ${sharedKey(need)}`
    const work = computeEntry(request, need)
    if (isAdopting) {
      // A turn inside this very compute would wait for itself if it joined.
      const joinableFor = isComputingShared(namespace, sharedKey(need)) ? 0 : shareFor
      return Fiber.join(join(key, now, joinableFor, sharedValues.adoptOrShare(need, epoch, work)))
    }
    const isVolatile = declared.reason !== undefined
    if (incarnationId === undefined || (isVolatile && turnId === undefined)) return Fiber.join(join(key, now, 0, work))
    const keyInSession = `${incarnationId} ${key}${isVolatile ? `\n${turnId}` : ""}`
    return Fiber.join(join(keyInSession, now, declared.maxAge ?? Infinity, work))
  }

  const gather = (join: Join<Obtained, ComputeError>, request: GatherRequest): ReturnType<Gather> =>
    Effect.suspend(() => {
      const { needs } = request.plan
      const waits = needs.map((need) =>
        Effect.catchEager(start(join, request, need), (error) =>
          canGoOnWithout(need, error) ? Effect.succeed(error) : Effect.fail(error),
        ),
      )
      return Effect.map(Effect.all(waits, { concurrency: "unbounded" }), (outcomes) =>
        sortOutcomes(needs, outcomes, request.incarnationId === undefined),
      )
    })

  return {
    /**
     * Runs one turn. If it gathers again after losing a write, it gets the results that are still good without
     * computing them twice. When it ends, the computes that no other turn waits for are stopped.
     */
    forTurn: <A, E>(turn: (gather: Gather) => Effect.Effect<A, E>): Effect.Effect<A, E> =>
      singleFlight.withCaller((join) => turn((request) => gather(join, request))),
  }
})

/** Gets the values that a turn's plan lacks. Turns that need the same value at the same time share one compute. */
export class Computes extends Context.Service<Computes>()("warmline/Computes", { make }) {
  static readonly layer = Layer.effect(Computes, make)
}
