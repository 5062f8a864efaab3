import { type ClosedError, type ComputeError, InvalidInputError, StoreError } from "@warmline/errors"
import type { Entry, Memo } from "@warmline/store"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Engine, Local, SessionRef, Visit } from "../registry/engine.ts"
import { limits } from "../registry/limits.ts"
import { openForTurn } from "../session/fork.ts"
import { sightingOf } from "../session/inspect.ts"
import { none, type Resolved } from "../session/resolved.ts"
import type { Filled } from "./fill.ts"
import { Passenger } from "./flights.ts"
import { type Gathering, gather } from "./gather.ts"
import { type Ctx, checkContext, copyContext } from "./inputs.ts"
import { InvalidationIndex } from "./invalidations.ts"
import { checkNesting } from "./nesting.ts"
import { makePlan, type Plan, stillHolds } from "./plan.ts"
import { afterTurn, emptyMemo, familyOf, type Update } from "./update.ts"

export type TurnError = InvalidInputError | ComputeError | StoreError | ClosedError

export interface TurnRequest {
  readonly session: SessionRef
  readonly ctx: Ctx
  readonly turn: string | undefined
  /** The turn is for the ledger, whose log is read with the memo. */
  readonly ledger: boolean
}

/** The current values: those that `plan` kept, and `added`. */
export interface Turn {
  readonly plan: Plan
  readonly added: readonly Entry[]
  readonly errors: Resolved["errors"]
  readonly now: number
  /** Undefined if the session was deleted during the turn, or the store is down and this worker never saw it. */
  readonly local: Local | undefined
  readonly memo: Memo | undefined
  /** This turn changed the memo. */
  readonly wrote: boolean
}

/** After this many lost writes a turn answers with what it computed, unstored. */
const maxAttempts = 12

function planFor(engine: Engine, { ctx, turn }: TurnRequest, { local, state, index }: Visit, now: number): Plan {
  const situation = { catalog: engine.catalog, presence: engine.presence, memo: state.memo, index, ctx, now, turn }
  if (local.plan && stillHolds(local.plan, situation)) {
    local.plan.usedAt = now
    return local.plan
  }
  const plan = makePlan(situation)
  if (turn === undefined || !plan.varies) local.plan = plan
  return plan
}

interface Planned {
  readonly visit: Visit
  readonly plan: Plan
  readonly now: number
}

/** Plans a turn. Before it takes another worker for stopped, it asks the store again. */
function planVisit(engine: Engine, request: TurnRequest, visit: Visit): Effect.Effect<Planned, StoreError> {
  const planNow = (): Planned => {
    const now = engine.space.now()
    return { visit, now, plan: planFor(engine, request, visit, now) }
  }
  const first = planNow()
  return first.plan.assumesStopped ? Effect.map(engine.presence.refresh(), planNow) : Effect.succeed(first)
}

/** Opens the session, and in the same round trip announces this worker's declarations if that is due. */
function openAndAnnounce(engine: Engine, { session, ledger }: TurnRequest): Effect.Effect<Visit, StoreError> {
  const { presence, catalog } = engine
  const announcing = presence.announce(catalog.listing)
  const opening = openForTurn(engine, session, ledger)
  return Effect.flatMapEager(announcing, (failure) =>
    Effect.flatMapEager(opening, (visit) => {
      // A store that is full still serves warm turns, so a failed announcement does not fail the turn.
      if (failure) engine.onError(failure)
      // The open may have shown that the store lost its data, and the announcements with it.
      return failure ? Effect.succeed(visit) : Effect.mapEager(presence.announce(catalog.listing), () => visit)
    }),
  )
}

/** One attempt at a turn that has something to compute or to store. */
interface Attempt extends Gathering, Planned {
  readonly request: TurnRequest
  readonly number: number
}

/** Computes what is missing and stores it. */
function complete(attempt: Attempt): Effect.Effect<Turn, TurnError> {
  const { engine, request, visit, plan, now } = attempt
  const { local } = visit
  return Effect.flatMapEager(gather(attempt, plan, now), (gathered) => {
    const { fresh, fallbacks, errors } = gathered
    for (const entry of fresh) {
      if (entry.section.reason === undefined) continue
      local.latest ??= new Map()
      local.latest.set(entry.section.name, sightingOf(entry))
    }
    const added = fallbacks.length > 0 ? fresh.concat(fallbacks) : fresh
    const turn: Turn = { plan, added, errors, now, local, memo: plan.memo, wrote: false }
    if (errors.some((error) => error._tag === "StoreError")) return Effect.succeed(turn)
    const blank = (): Memo => emptyMemo("", familyOf(engine.space.name, request.session.key))
    const update = afterTurn(plan, gathered, request, blank)
    return update ? commit(attempt, turn, update) : Effect.succeed(turn)
  })
}

/** If another writer got there first, the turn starts again from that one's memo. */
const commit = Effect.fnUntraced(function* (
  attempt: Attempt,
  turn: Turn,
  update: Update,
): Effect.fn.Return<Turn, TurnError> {
  const { engine, request, passenger, number } = attempt
  const won = yield* Effect.result(engine.commit(request.session, attempt.visit, update.memo))
  if (won._tag === "Failure") return { ...turn, errors: [...turn.errors, won.failure] }
  if (won.success) return { ...turn, memo: update.memo, wrote: true }
  if (update.optional || number === maxAttempts) return turn

  const reopen = engine.open(request.session, request.ledger)
  const again = yield* Effect.result(Effect.flatMap(reopen, (visit) => planVisit(engine, request, visit)))
  if (again._tag === "Failure") return { ...turn, errors: [...turn.errors, again.failure] }
  const { visit } = again.success
  // The session was erased meanwhile. Storing this turn's text would bring it back.
  if (visit.state.life !== attempt.life || visit.state.memo?.forking) return { ...turn, local: undefined }
  passenger.retry()
  return yield* complete({ ...attempt, ...again.success, number: number + 1 })
})

/** Computes every section, as the store is down. What this worker last saw of the memo serves for `onError` alone. */
const withoutStore = Effect.fnUntraced(function* (
  engine: Engine,
  { session, ctx }: TurnRequest,
  passenger: Passenger<Filled, ComputeError>,
  error: StoreError,
): Effect.fn.Return<Turn, ComputeError> {
  const local = engine.locals.get(session.key)
  const memo = local?.state.memo
  const now = engine.space.now()
  const { catalog, presence } = engine
  const plan = makePlan({ catalog, presence, memo, index: new InvalidationIndex(""), ctx, now })
  const { fresh, fallbacks, errors } = yield* gather(
    { engine, session: session.key, passenger, ctx, turn: undefined, life: undefined },
    plan,
    now,
  )
  return { plan, added: fresh.concat(fallbacks), errors: [error, ...errors], now, local, memo, wrote: false }
})

function boarding(
  engine: Engine,
  run: (passenger: Passenger<Filled, ComputeError>) => Effect.Effect<Turn, TurnError>,
): Effect.Effect<Turn, TurnError> {
  return Effect.withFiber((fiber) => {
    const passenger = new Passenger(engine.flights, fiber.context)
    const work = run(passenger)
    const done = Boolean(Exit.isExit(work))
    if (done) passenger.leave()
    return Effect.flatMapEager(
      done
        ? work
        : Effect.ensuring(
            work,
            Effect.sync(() => passenger.leave()),
          ),
      (turn: Turn) => (turn.errors.length > 0 ? Effect.as(engine.tolerate(turn.errors), turn) : Effect.succeed(turn)),
    )
  })
}

function checkRequest(engine: Engine, { session, ctx, turn }: TurnRequest): TurnError | undefined {
  if (turn !== undefined && (typeof turn !== "string" || turn === "" || turn.length > limits.idLength)) {
    return new InvalidInputError({ message: `A turn id must be a string of 1 to ${limits.idLength} characters.` })
  }
  return engine.closedError() ?? checkContext(engine.catalog.listing, ctx) ?? checkNesting(engine, session.key)
}

/** Finds the current value of every section in a session. */
export function runTurn(engine: Engine, request: TurnRequest): Effect.Effect<Turn, TurnError> {
  const turn = Effect.suspend(() => startTurn(engine, request))
  return engine.telemetry?.turn(turn) ?? turn
}

function startTurn(engine: Engine, given: TurnRequest): Effect.Effect<Turn, TurnError> {
  const { session, turn, ledger } = given
  const request = { session, turn, ledger, ctx: copyContext(engine.catalog.listing, given.ctx) }
  const problem = checkRequest(engine, request)
  if (problem) return Effect.fail(problem)
  const planned = Effect.flatMapEager(openAndAnnounce(engine, request), (visit) => planVisit(engine, request, visit))
  return Effect.matchCauseEffectEager(planned, {
    onFailure: (cause) => {
      const error = Cause.squash(cause)
      if (engine.failOnStoreError || !(error instanceof StoreError)) return Effect.failCause(cause)
      return boarding(engine, (passenger) => withoutStore(engine, request, passenger, error))
    },
    onSuccess: ({ visit, plan, now }) => {
      if (plan.needs.length > 0 || plan.dropped || (request.turn !== undefined && plan.varies)) {
        const { ctx } = request
        const { life } = visit.state
        return boarding(engine, (passenger) =>
          complete({ engine, session: session.key, passenger, ctx, turn, life, request, visit, plan, now, number: 1 }),
        )
      }
      return Effect.succeed({ plan, added: none, errors: none, now, local: visit.local, memo: plan.memo, wrote: false })
    },
  })
}
