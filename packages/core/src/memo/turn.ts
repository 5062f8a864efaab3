import { type ClosedError, type ComputeError, InvalidInputError, type StoreError } from "@warmline/errors"
import type { Entry, Memo } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { none } from "../none.ts"
import { Catalog } from "../registry/catalog.ts"
import { Lifecycle } from "../registry/lifecycle.ts"
import { limits } from "../registry/limits.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { summaryOf } from "../session/inspect.ts"
import { type CachedSession, SessionCache } from "../session/session-cache.ts"
import { Sessions } from "../session/sessions.ts"
import { Telemetry } from "../telemetry/telemetry.ts"
import { Computes, type Gather } from "./computes.ts"
import { checkContext, copyContext } from "./inputs.ts"
import { checkNesting } from "./nesting.ts"
import type { Gathered } from "./outcomes.ts"
import type { Plan } from "./plan.ts"
import { type PlannedTurn, Planner, type TurnRequest } from "./planner.ts"
import { afterTurn, emptyMemo, forkRootKeyOf } from "./update.ts"

export type TurnError = InvalidInputError | ComputeError | StoreError | ClosedError

/** A session's current values: those that `plan` kept from the memo, and `added`. */
export interface Turn {
  readonly plan: Plan
  readonly added: readonly Entry[]
  /** What the turn went on without. */
  readonly errors: ReadonlyArray<ComputeError | StoreError>
  readonly now: number
  /** Undefined if the session was deleted during the turn, or the store is down and this worker never saw it. */
  readonly cached: CachedSession | undefined
  readonly memo: Memo | undefined
  /** This turn changed the memo. */
  readonly wrote: boolean
}

/** After this many lost writes a turn answers with what it computed, unstored. */
const maxAttempts = 12

function turnOf({ read, plan, now }: PlannedTurn, added: Turn["added"], errors: Turn["errors"]): Turn {
  return { plan, added, errors, now, cached: read.cached, memo: plan.memo, wrote: false }
}

function hasWork({ needs, dropsEntries, canVaryInTurn }: Plan, { turnId }: TurnRequest): boolean {
  return needs.length > 0 || dropsEntries || (turnId !== undefined && canVaryInTurn)
}

function rememberVolatile(cached: CachedSession, { met }: Gathered): void {
  for (const { entry } of met) {
    if (entry.section.reason === undefined) continue
    cached.volatileValues ??= new Map()
    cached.volatileValues.set(entry.section.name, summaryOf(entry))
  }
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
  ): Effect.fn.Return<Turn, ComputeError> {
    const { session, ctx, turnId } = request
    const { incarnationId } = first.read.state
    const newMemo = (): Memo => emptyMemo("", forkRootKeyOf(namespace.name, session.key))
    for (let attempt = 1, planned = first; ; attempt++) {
      const { read, plan, now } = planned
      const gathered = yield* gather({ sessionKey: session.key, incarnationId, turnId, ctx, plan, now })
      rememberVolatile(read.cached, gathered)
      const turn = turnOf(planned, gathered.served, gathered.errors)
      if (turn.errors.some((error) => error._tag === "StoreError")) return turn
      const update = afterTurn(plan, gathered, request, newMemo)
      if (!update) return turn

      const committed = yield* Effect.result(sessions.commit(read, update.memo))
      if (committed._tag === "Failure") return { ...turn, errors: [...turn.errors, committed.failure] }
      if (committed.success) return { ...turn, memo: update.memo, wrote: true }
      if (update.optional || attempt === maxAttempts) return turn

      const replanned = yield* Effect.result(planner.replan(request))
      if (replanned._tag === "Failure") return { ...turn, errors: [...turn.errors, replanned.failure] }
      planned = replanned.success
      const { state } = planned.read
      // The session was erased meanwhile. Storing this turn's text would bring it back.
      if (state.incarnationId !== incarnationId || state.memo?.forking) return { ...turn, cached: undefined }
    }
  })

  const computeWithoutStore = Effect.fnUntraced(function* (
    { session, ctx }: TurnRequest,
    outage: StoreError,
    gather: Gather,
  ): Effect.fn.Return<Turn, ComputeError> {
    const cached = sessionCache.get(session.key)
    const [memo, now] = [cached?.state.memo, namespace.now()]
    const plan = planner.planWithoutStore(memo, ctx, now)
    const gathered = yield* gather({
      sessionKey: session.key,
      incarnationId: undefined,
      turnId: undefined,
      ctx,
      plan,
      now,
    })
    return { plan, added: gathered.served, errors: [outage, ...gathered.errors], now, cached, memo, wrote: false }
  })

  /** Finds the current value of every section in a session. */
  const run = Effect.fnUntraced(function* (given: TurnRequest): Effect.fn.Return<Turn, TurnError> {
    const request = { ...given, ctx: copyContext(catalog.listing(), given.ctx) }
    const problem = problemWith(request)
    if (problem) return yield* problem

    const planned = yield* Effect.result(planner.plan(request))
    // The fast path: nothing has changed, so there is nothing to compute or to write.
    if (planned._tag === "Success" && !hasWork(planned.success.plan, request))
      return turnOf(planned.success, none, none)
    if (planned._tag === "Failure" && failOnStoreError) return yield* planned.failure

    const turn = yield* computes.forTurn((gather) =>
      planned._tag === "Success"
        ? computeAndStore(request, planned.success, gather)
        : computeWithoutStore(request, planned.failure, gather),
    )
    if (turn.errors.length > 0) yield* client.tolerate(turn.errors)
    return turn
  })

  return { run: (request: TurnRequest): Effect.Effect<Turn, TurnError> => telemetry.turn(run(request)) }
})

/** Runs a turn: it plans, computes what is missing, and stores the result. */
export class Turns extends Context.Service<Turns>()("warmline/Turns", { make }) {
  static readonly layer = Layer.effect(Turns, make)
}
