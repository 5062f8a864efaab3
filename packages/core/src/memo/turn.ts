import { type ClosedError, type ComputeError, InvalidInputError, type StoreError } from "@warmline/errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Result from "effect/Result"
import { none } from "../none.ts"
import { Catalog } from "../registry/catalog.ts"
import { Lifecycle } from "../registry/lifecycle.ts"
import { limits } from "../registry/limits.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { SessionCache } from "../session/session-cache.ts"
import { Sessions } from "../session/sessions.ts"
import { Telemetry } from "../telemetry/telemetry.ts"
import { Computes, type Gather } from "./computes.ts"
import { Guesses } from "./guess.ts"
import { checkContext, copyContext } from "./inputs.ts"
import { checkNesting } from "./nesting.ts"
import type { Plan } from "./plan.ts"
import { type PlannedTurn, Planner, type TurnRequest } from "./planner.ts"
import { type Draft, rememberVolatile, type Turn, turnOf } from "./turn-result.ts"
import { afterTurn } from "./update.ts"

export type TurnError = InvalidInputError | ComputeError | StoreError | ClosedError

/** After this many lost writes a turn answers with what it computed, unstored. */
const maxAttempts = 12

function hasWork({ needs, dropsEntries, canVaryInTurn }: Plan, { turnId }: TurnRequest): boolean {
  return needs.length > 0 || dropsEntries || (turnId !== undefined && canVaryInTurn)
}

const make = Effect.gen(function* () {
  const { namespace, failOnStoreError } = yield* Settings
  const catalog = yield* Catalog
  const lifecycle = yield* Lifecycle
  const client = yield* StoreClient
  const sessionCache = yield* SessionCache
  const sessions = yield* Sessions
  const planner = yield* Planner
  const computes = yield* Computes
  const guesses = yield* Guesses
  const telemetry = yield* Telemetry

  const problemWith = ({ session, ctx, turnId }: TurnRequest): TurnError | undefined => {
    if (turnId !== undefined && (typeof turnId !== "string" || turnId === "" || turnId.length > limits.idLength)) {
      return new InvalidInputError({ message: `A turn id must be a string of 1 to ${limits.idLength} characters.` })
    }
    return lifecycle.closedError() ?? checkContext(catalog.listing(), ctx) ?? checkNesting(namespace, session.key)
  }

  /** Computes what is missing and stores it. If another writer got there first, it starts again from that one's memo. */
  const computeAndStore = Effect.fnUntraced(function* (
    request: TurnRequest,
    first: PlannedTurn,
    gather: Gather,
    draft: Draft | undefined,
  ): Effect.fn.Return<Turn, ComputeError> {
    const { incarnationId } = first.read.state
    for (let attempt = 1, planned = first; ; attempt++) {
      const { read, plan } = planned
      const gathered = yield* gather(request, planned)
      rememberVolatile(read.cached, gathered)
      const turn = turnOf(planned, gathered.served, gathered.errors)
      if (turn.errors.some((error) => error._tag === "StoreError")) return turn
      const update = afterTurn(plan, gathered, request, namespace.name)
      if (!update) return turn

      const { memo } = update
      const stored = { ...turn, memo, wrote: true }
      // A write with items is also lost to any other addition to the log, so only the first attempt has them.
      const items = draft && attempt === 1 ? yield* draft(stored, false) : undefined
      if (items) {
        const saved = yield* Effect.result(sessions.save(read, { memo, items }))
        if (saved._tag === "Failure") return { ...turn, errors: [...turn.errors, saved.failure], draft: "unsaved" }
        saved.success?.adopt()
        if (saved.success) return { ...stored, draft: "saved" }
      } else {
        const committed = yield* Effect.result(sessions.commit(read, memo))
        if (committed._tag === "Failure") return { ...turn, errors: [...turn.errors, committed.failure] }
        if (committed.success) return stored
        if (update.optional || attempt === maxAttempts) return turn
      }

      const replanned = yield* Effect.result(planner.replan(request))
      if (replanned._tag === "Failure") return { ...turn, errors: [...turn.errors, replanned.failure] }
      planned = replanned.success
      const { state } = planned.read
      // The session was erased meanwhile. Storing this turn's text would bring it back.
      if (state.incarnationId !== incarnationId || state.memo?.forking) return { ...turn, cached: undefined }
    }
  })

  const computeWithoutStore = Effect.fnUntraced(function* (
    request: TurnRequest,
    outage: StoreError,
    gather: Gather,
  ): Effect.fn.Return<Turn, ComputeError> {
    const cached = sessionCache.get(request.session.key)
    const [memo, now] = [cached?.state.memo, namespace.now()]
    const plan = planner.planWithoutStore(memo, request.ctx, now)
    const gathered = yield* gather({ ...request, turnId: undefined }, { read: undefined, plan, now })
    return { plan, added: gathered.served, errors: [outage, ...gathered.errors], now, cached, memo, wrote: false }
  })

  /** Goes on from the store's answer. `withGather` gives the turn's way to compute, which most turns do not need. */
  const finish = (
    request: TurnRequest,
    planned: Result.Result<PlannedTurn, StoreError>,
    withGather: Computes["Service"]["forTurn"],
    draft: Draft | undefined,
  ): Effect.Effect<Turn, ComputeError | StoreError> => {
    if (planned._tag === "Failure") {
      return failOnStoreError
        ? planned.failure
        : withGather((gather) => computeWithoutStore(request, planned.failure, gather))
    }
    // The fast path: nothing has changed, so there is nothing to compute or to write.
    if (!hasWork(planned.success.plan, request)) return Effect.succeed(turnOf(planned.success, none, none))
    return withGather((gather) => computeAndStore(request, planned.success, gather, draft))
  }

  const find = (request: TurnRequest, draft: Draft | undefined): Effect.Effect<Turn, ComputeError | StoreError> => {
    const guessed = draft && guesses.guess(request)
    if (!guessed) {
      return Effect.flatMap(Effect.result(planner.plan(request)), (planned) =>
        finish(request, planned, computes.forTurn, draft),
      )
    }
    // What was computed for a wrong guess is used if it is still good.
    return computes.forTurn((gather) =>
      Effect.flatMap(guesses.attempt(request, guessed, gather, draft), (outcome) =>
        "turn" in outcome
          ? Effect.succeed(outcome.turn)
          : finish(request, outcome.planned, (use) => use(gather), draft),
      ),
    )
  }

  const report = (turn: Turn): Effect.Effect<Turn, StoreError> =>
    turn.errors.length > 0 ? Effect.as(client.tolerate(turn.errors), turn) : Effect.succeed(turn)

  /** Finds the current value of every section in a session. */
  const run = (given: TurnRequest, draft?: Draft): Effect.Effect<Turn, TurnError> =>
    telemetry.turn(
      Effect.suspend((): Effect.Effect<Turn, TurnError> => {
        const request = { ...given, ctx: copyContext(catalog.listing(), given.ctx) }
        return problemWith(request) ?? Effect.flatMap(find(request, sessions.canSave ? draft : undefined), report)
      }),
    )

  return { run }
})

/** Runs a turn: it plans, computes what is missing, and stores the result. */
export class Turns extends Context.Service<Turns>()("warmline/Turns", { make }) {
  static readonly layer = Layer.effect(Turns, make)
}
