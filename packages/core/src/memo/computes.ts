import type { ComputeError } from "@warmline/errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import { Settings } from "../registry/settings.ts"
import type { SessionRead } from "../session/sessions.ts"
import { Telemetry } from "../telemetry/telemetry.ts"
import { startCompute } from "./compute.ts"
import { isComputingShared } from "./nesting.ts"
import { canGoOnWithout, type Gathered, sortOutcomes } from "./outcomes.ts"
import type { Need } from "./plan.ts"
import type { PlannedTurn, TurnRequest } from "./planner.ts"
import { Presence } from "./presence.ts"
import { mayAdopt, type Obtained, SharedValues, sharedKey } from "./shared-values.ts"
import { type Join, SingleFlight } from "./single-flight.ts"

/** A turn's plan. It has no read while the store is down. Nothing is known of resets then, so no work is shared. */
type Planned = Pick<PlannedTurn, "plan" | "now"> & { readonly read: SessionRead | undefined }

/** Starts everything that a plan needs at once, waits for it, and applies each section's `onError`. */
export type Gather = (request: TurnRequest, planned: Planned) => Effect.Effect<Gathered, ComputeError>

const make = Effect.gen(function* () {
  const { namespace } = yield* Settings
  const presence = yield* Presence
  const sharedValues = yield* SharedValues
  const telemetry = yield* Telemetry
  const singleFlight = new SingleFlight<Obtained, ComputeError>()

  /** Starts the compute now, unless it has a span to start in. */
  const computeEntry = (
    { session, ctx }: TurnRequest,
    { plan, now: at }: Planned,
    need: Need,
    sharedKey?: string,
  ): Effect.Effect<Obtained, ComputeError> => {
    const { section, inputsDigest, why, previous, resetCount } = need
    const storeAt = presence.storeNow()
    const purpose = { namespace, sessionKey: session.key, sharedKey }
    const value = telemetry.compute(section.declared, why, () =>
      startCompute(section, ctx, namespace.now, purpose, previous),
    )
    return Effect.mapEager(value, ({ text, digest }) => ({
      entry: { section: section.declared, text, digest, inputsDigest, at, storeAt, why, resetCount, seq: plan.seq },
    }))
  }

  /** Starts or joins the work for one need, and gives the effect that waits for it. */
  const start = (
    join: Join<Obtained, ComputeError>,
    request: TurnRequest,
    planned: Planned,
    need: Need,
  ): Effect.Effect<Obtained, ComputeError> => {
    const { read, plan, now } = planned
    const { declared, shareFor } = need.section
    const { epoch } = plan.invalidations
    const adopted = read && mayAdopt(need) && sharedValues.cached(need, epoch, now)
    if (adopted) return Effect.succeed({ entry: adopted })

    const { name, reason, maxAge = Infinity } = declared
    const valueKey = mayAdopt(need) ? sharedKey(need) : undefined
    const work = () => computeEntry(request, planned, need, valueKey)
    // A turn that starts after a reset or an invalidation has other terms, so it never joins an older compute.
    const terms = [
      need.section,
      need.inputsDigest,
      epoch,
      need.resetCount,
      need.invalidationSeq,
      reason && request.turnId,
    ]
    if (read && valueKey !== undefined) {
      // A turn inside this very compute would wait for itself if it joined.
      const joinableFor = isComputingShared(namespace, valueKey) ? 0 : shareFor
      return join({ scope: valueKey, name, terms }, now, joinableFor, () =>
        sharedValues.adoptOrShare(need, epoch, Effect.suspend(work), read.beganEpoch),
      )
    }
    const isOwn = !read || (reason !== undefined && request.turnId === undefined)
    return join({ scope: read?.state.incarnationId ?? "", name, terms }, now, isOwn ? 0 : maxAge, work)
  }

  const gather = (join: Join<Obtained, ComputeError>, request: TurnRequest, planned: Planned): ReturnType<Gather> =>
    Effect.suspend(() => {
      const { needs } = planned.plan
      const waits = needs.map((need) =>
        Effect.catchEager(start(join, request, planned, need), (error) =>
          canGoOnWithout(need, error) ? Effect.succeed(error) : Effect.fail(error),
        ),
      )
      // Waiting side by side lets the first failure end the turn. It takes a fiber for each, so it is done only if need be.
      const areDone = waits.every((wait) => Exit.isExit(wait) && Exit.isSuccess(wait))
      const outcomes = areDone
        ? Effect.succeed(waits.map((wait) => (wait as Exit.Success<Obtained | ComputeError>).value))
        : Effect.all(waits, { concurrency: "unbounded" })
      return Effect.mapEager(outcomes, (all) => sortOutcomes(needs, all, planned.read === undefined))
    })

  return {
    /**
     * Runs one turn. If it gathers again after losing a write, it gets the results that are still good without
     * computing them twice. When it ends, the computes that no other turn waits for are stopped.
     */
    forTurn: <A, E>(turn: (gather: Gather) => Effect.Effect<A, E>): Effect.Effect<A, E> =>
      singleFlight.withCaller((join) => turn((request, planned) => gather(join, request, planned))),
  }
})

/** Gets the values that a turn's plan lacks. Turns that need the same value at the same time share one compute. */
export class Computes extends Context.Service<Computes>()("warmline/Computes", { make }) {
  static readonly layer = Layer.effect(Computes, make)
}
