import * as Effect from "effect/Effect"
import type { Engine, Local, SessionRef, Visit } from "../engine.ts"
import { type ClosedError, type ComputeError, InvalidInputError, type StoreError } from "../errors.ts"
import { limits } from "../limits.ts"
import { none, type Resolved } from "../resolved.ts"
import type { Entry, Memo } from "../stored.ts"
import type { Filled } from "./fill.ts"
import { Passenger } from "./flights.ts"
import { gather } from "./gather.ts"
import { type Ctx, checkContext, copyContext } from "./inputs.ts"
import { InvalidationIndex } from "./invalidations.ts"
import { makePlan, type Plan, stillHolds } from "./plan.ts"
import { afterTurn, emptyMemo, familyOf } from "./update.ts"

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
  const situation = { catalog: engine.catalog, memo: state.memo, index, ctx, now, turn }
  if (local.plan && stillHolds(local.plan, situation)) return local.plan
  const plan = makePlan(situation)
  if (turn === undefined || !plan.varies) local.plan = plan
  return plan
}

/** Computes what is missing and stores it. If another writer got there first, it starts again from that one's memo. */
const complete = Effect.fnUntracedEager(function* (
  engine: Engine,
  request: TurnRequest,
  passenger: Passenger<Filled, ComputeError>,
  first: Visit,
  firstPlan: Plan,
  began: number,
): Effect.fn.Return<Turn, TurnError> {
  const { session, ctx, turn, ledger } = request
  const { local } = first
  const gathering = { engine, passenger, ctx, turn, life: local.life }
  const blank = (): Memo => emptyMemo("", familyOf(engine.space.name, session.key))
  let visit = first
  let plan = firstPlan
  let now = began
  for (let attempt = 1; ; attempt++) {
    const gathered = yield* gather(gathering, plan, now)
    const { errors } = gathered
    const added = gathered.fallbacks.length > 0 ? gathered.fresh.concat(gathered.fallbacks) : gathered.fresh
    const unstored: Turn = { plan, added, errors, now, local, memo: plan.memo, wrote: false }
    if (errors.some((error) => error._tag === "StoreError")) return unstored
    const update = afterTurn(plan, gathered, { turn, volatile: ledger }, blank)
    local.latest = added.some(({ section }) => section.reason) ? added : undefined
    if (!update) return unstored

    const won = yield* Effect.result(engine.commit(session, visit, update.memo))
    if (won._tag === "Failure") return { ...unstored, errors: [...errors, won.failure] }
    if (won.success) return { ...unstored, memo: update.memo, wrote: true }
    if (update.optional || attempt === maxAttempts) return unstored

    const again = yield* Effect.result(engine.open(session, ledger))
    if (again._tag === "Failure") return { ...unstored, errors: [...errors, again.failure] }
    // The session was erased meanwhile. Storing this turn's text would bring it back.
    if (again.success.state.life !== local.life) return { ...unstored, local: undefined }
    visit = again.success
    now = engine.space.now()
    plan = planFor(engine, request, visit, now)
    passenger.retry()
  }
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
  const plan = makePlan({ catalog: engine.catalog, memo, index: new InvalidationIndex(""), ctx, now })
  const { fresh, fallbacks, errors } = yield* gather(
    { engine, passenger, ctx, turn: undefined, life: undefined },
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
    return Effect.onExit(run(passenger), (exit) => {
      passenger.leave()
      return exit._tag === "Success" && exit.value.errors.length > 0 ? engine.tolerate(exit.value.errors) : Effect.void
    })
  })
}

function checkRequest(engine: Engine, { ctx, turn }: TurnRequest): TurnError | undefined {
  if (turn !== undefined && (typeof turn !== "string" || turn === "" || turn.length > limits.idLength)) {
    return new InvalidInputError({ message: `A turn id must be a string of 1 to ${limits.idLength} characters.` })
  }
  return engine.closedError() ?? checkContext(engine.catalog.listing, ctx)
}

/** Finds the current value of every section in a session. */
export function runTurn(engine: Engine, request: TurnRequest): Effect.Effect<Turn, TurnError> {
  const turn = Effect.suspend(() => startTurn(engine, request))
  return engine.telemetry?.turn(turn) ?? turn
}

function startTurn(engine: Engine, given: TurnRequest): Effect.Effect<Turn, TurnError> {
  const request = { ...given, ctx: copyContext(engine.catalog.listing, given.ctx) }
  const problem = checkRequest(engine, request)
  if (problem) return Effect.fail(problem)
  return Effect.matchEffect(engine.open(request.session, request.ledger), {
    onFailure: (error) =>
      engine.failOnStoreError
        ? Effect.fail(error)
        : boarding(engine, (passenger) => withoutStore(engine, request, passenger, error)),
    onSuccess: (visit) => {
      const now = engine.space.now()
      const plan = planFor(engine, request, visit, now)
      if (plan.needs.length > 0 || plan.dropped || (request.turn !== undefined && plan.varies)) {
        return boarding(engine, (passenger) => complete(engine, request, passenger, visit, plan, now))
      }
      return Effect.succeed({ plan, added: none, errors: none, now, local: visit.local, memo: plan.memo, wrote: false })
    },
  })
}
