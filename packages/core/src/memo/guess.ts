import type { StoreError } from "@warmline/errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import { Settings } from "../registry/settings.ts"
import { Sessions } from "../session/sessions.ts"
import type { Gather } from "./computes.ts"
import type { Need, Plan } from "./plan.ts"
import { type PlannedTurn, Planner, type TurnRequest } from "./planner.ts"
import { type Draft, rememberVolatile, type Turn, turnOf } from "./turn-result.ts"
import { afterTurn } from "./update.ts"

/** The finished turn if the guess was right, and otherwise what the store said, for the turn to go on from. */
type Outcome = { readonly turn: Turn } | { readonly planned: Result.Result<PlannedTurn, StoreError> }

function isSameNeed(a: Need, b: Need | undefined): boolean {
  return a.section === b?.section && a.why === b.why && a.invalidationSeq === b.invalidationSeq
}

/** For two plans of one memo. Most invalidations are about other sessions, and leave a plan as it was. */
function isSamePlan(a: Plan, b: Plan): boolean {
  return (
    a.invalidations === b.invalidations &&
    a.dropsEntries === b.dropsEntries &&
    a.kept.length === b.kept.length &&
    a.needs.length === b.needs.length &&
    a.kept.every((entry, at) => entry === b.kept[at]) &&
    a.needs.every((need, at) => isSameNeed(need, b.needs[at]))
  )
}

const make = Effect.gen(function* () {
  const { namespace } = yield* Settings
  const sessions = yield* Sessions
  const planner = yield* Planner

  /** The plan for the session as this worker last saw it, if it computes only what every turn does. */
  const guess = (request: TurnRequest): PlannedTurn | undefined => {
    const read = sessions.recall(request.session)
    if (!read?.state.memo || read.state.memo.forking || !read.cached.ledger?.cursor) return undefined
    const planned = planner.planNow(request, read)
    const { needs, dropsEntries, assumesStopped } = planned.plan
    return !dropsEntries && !assumesStopped && needs.every(({ why }) => why === "volatile") ? planned : undefined
  }

  const attempt = Effect.fnUntraced(function* (
    request: TurnRequest,
    guessed: PlannedTurn,
    gather: Gather,
    draft: Draft,
  ): Effect.fn.Return<Outcome> {
    const { read, plan } = guessed
    const readStore = Effect.result(planner.plan(request))
    // The read is not put off for a slow compute. An erase during that compute would then seem to have come before it.
    const gathered = yield* Effect.raceFirst(
      Effect.orElseSucceed(gather(request, guessed), () => undefined),
      Effect.as(Effect.yieldNow, undefined),
    )
    if (!gathered || gathered.errors.length > 0) return { planned: yield* readStore }
    const memo = afterTurn(plan, gathered, request, namespace.name)?.memo
    const turn = { ...turnOf(guessed, gathered.served, gathered.errors), ...(memo && { memo, wrote: true }) }
    const items = yield* draft(turn, true)
    if (!items) return { planned: yield* readStore }

    // If the store refuses this write, the turn makes another, and reports the error of that one.
    const save = Effect.orElseSucceed(sessions.save(read, { memo, items }), () => undefined)
    const [planned, saved] = yield* Effect.all([readStore, save], { concurrency: 2 })
    if (!saved) return { planned }
    const planUnder = ({ read: { invalidations } }: PlannedTurn): Plan =>
      planner.planNow(request, { ...read, invalidations }).plan
    if (planned._tag === "Success" && isSamePlan(plan, planUnder(planned.success))) {
      saved.adopt()
      rememberVolatile(read.cached, gathered)
      return { turn: { ...turn, draft: "saved" } }
    }
    // The session was as guessed, but an invalidation has reached it. They are kept apart, so they cannot stop a write.
    // To other workers the items are those of a request that was prepared and never sent.
    saved.skip()
    const planAgain = ({ read: found }: PlannedTurn): PlannedTurn =>
      planner.planNow(request, found.state.etag === read.state.etag ? { ...found, state: saved.state } : found)
    return { planned: Result.map(planned, planAgain) }
  })

  return { guess, attempt }
})

/**
 * Brings a call through an adapter down to one round trip. Usually nobody else has touched the session since this
 * worker did, so the call is drafted from what it has. The write goes out with the read, and holds only if that is so.
 */
export class Guesses extends Context.Service<Guesses>()("warmline/Guesses", { make }) {
  static readonly layer = Layer.effect(Guesses, make)
}
