import type { StoreError } from "@warmline/errors"
import type { Memo } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Catalog } from "../registry/catalog.ts"
import { Settings } from "../registry/settings.ts"
import type { SessionRef } from "../session/session-id.ts"
import { type SessionRead, Sessions } from "../session/sessions.ts"
import type { Ctx } from "./inputs.ts"
import { InvalidationIndex } from "./invalidations.ts"
import { makePlan, type Plan, stillHolds } from "./plan.ts"
import { Presence } from "./presence.ts"

export interface TurnRequest {
  readonly session: SessionRef
  readonly ctx: Ctx
  readonly turnId: string | undefined
  /** The turn is for an adapter's call, so the session's ledger is read with its memo. */
  readonly withLedger: boolean
}

export interface PlannedTurn {
  readonly read: SessionRead
  readonly plan: Plan
  readonly now: number
}

const make = Effect.gen(function* () {
  const { namespace, onError } = yield* Settings
  const catalog = yield* Catalog
  const presence = yield* Presence
  const sessions = yield* Sessions

  /** Uses the session's last plan again if nothing that it was made from has changed. */
  const planNow = ({ ctx, turnId }: TurnRequest, read: SessionRead): PlannedTurn => {
    const { cached, state, invalidations } = read
    const now = namespace.now()
    const inputs = { catalog, presence, memo: state.memo, invalidations, ctx, now, turnId }
    const plan = cached.plan && stillHolds(cached.plan, inputs) ? cached.plan : makePlan(inputs)
    plan.usedAt = now
    if (turnId === undefined || !plan.canVaryInTurn) cached.plan = plan
    return { read, plan, now }
  }

  /** Before a plan takes another worker for stopped, the store is asked again. */
  const planRead = (request: TurnRequest, read: SessionRead): Effect.Effect<PlannedTurn, StoreError> => {
    const first = planNow(request, read)
    return first.plan.assumesStopped
      ? Effect.map(presence.refresh, () => planNow(request, read))
      : Effect.succeed(first)
  }

  /** A store that is full still serves unchanged turns, so a failed announcement does not fail the turn. */
  const announce = Effect.result(Effect.suspend(() => presence.announce(catalog.listing())))

  /** Opens the session, and in the same round trip announces this worker's sections if that is due. */
  const openAndAnnounce = Effect.fnUntraced(function* ({
    session,
    withLedger,
  }: TurnRequest): Effect.fn.Return<SessionRead, StoreError> {
    const open = sessions.open(session, withLedger)
    const [announced, read] = presence.isAnnouncementDue(catalog.listing())
      ? yield* Effect.all([announce, open], { concurrency: 2 })
      : [undefined, yield* open]
    if (announced?._tag === "Failure") onError(announced.failure)
    // The read may have shown that the store lost its data, and the announcement with it.
    else if (presence.isAnnouncementDue(catalog.listing())) yield* announce
    if (!read.state.memo?.forking) return read
    // A fork into this id never finished, and half a copy is of no use.
    yield* sessions.remove(session.key)
    return yield* open
  })

  return {
    planNow,
    plan: (request: TurnRequest): Effect.Effect<PlannedTurn, StoreError> =>
      Effect.flatMap(openAndAnnounce(request), (read) => planRead(request, read)),

    /** Plans a turn again, after another writer changed the session. */
    replan: (request: TurnRequest): Effect.Effect<PlannedTurn, StoreError> =>
      Effect.flatMap(sessions.open(request.session, request.withLedger), (read) => planRead(request, read)),

    /** A plan that computes every section. The memo that this worker last saw serves only for `onError: "keep"`. */
    planWithoutStore: (memo: Memo | undefined, ctx: Ctx, now: number): Plan =>
      makePlan({ catalog, presence, memo, invalidations: new InvalidationIndex(""), ctx, now }),
  }
})

/** Reads a session, and works out which of its values a turn can keep and which it has to compute. */
export class Planner extends Context.Service<Planner>()("warmline/Planner", { make }) {
  static readonly layer = Layer.effect(Planner, make)
}
