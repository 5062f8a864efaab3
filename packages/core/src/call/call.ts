import { finishCall } from "@warmline/audit"
import { attempt, type InvalidInputError } from "@warmline/errors"
import type { Present } from "@warmline/ledger"
import { type CheckpointItem, replyItem } from "@warmline/ledger"
import { modelFor } from "@warmline/models"
import { type CallProvider, digestItem, type Outcome } from "@warmline/request"
import * as Effect from "effect/Effect"
import type { Ctx } from "../memo/inputs.ts"
import { runTurn, type TurnError } from "../memo/turn.ts"
import { familyOf } from "../memo/update.ts"
import type { Engine, SessionRef } from "../registry/engine.ts"
import { deliver } from "../telemetry/recorder.ts"
import { callStateOf } from "./call-state.ts"
import { type ComposedCall, compose } from "./compose.ts"
import { changeDescriber } from "./describe-change.ts"
import { journalFor } from "./journal.ts"
import { keepAlive } from "./keep-alive.ts"
import type { CallSettings, PendingCall } from "./port.ts"
import { type ReadRequest, readRequest } from "./read-request.ts"
import { billOf, type Handling, type Receipt } from "./receipt.ts"

/** A session, and the context that its sections are computed in. */
export interface Caller {
  readonly engine: Engine
  readonly session: SessionRef
  readonly ctx: Ctx
}

function handlingOf(
  { decision, cache, omitted }: ComposedCall,
  { values }: Present,
  errors: Handling["errors"],
): Handling {
  const failed = errors.flatMap((error) => (error._tag === "ComputeError" ? [error.section] : []))
  return {
    notes: decision.told.map(({ section }) => section),
    deferred: decision.deferred,
    rewritten: decision.rewritten,
    omitted: { sections: failed.filter((name) => values.get(name)?.failed), thinking: omitted },
    ttl: cache.ttl,
    degraded: errors.length > 0,
    errors,
  }
}

/** The one way from an app's request to the provider's, for every adapter. */
export const beginCall = Effect.fnUntraced(function* <Request, Response, Message, Tool>(
  { engine, session, ctx }: Caller,
  provider: CallProvider<Request, Response, Message, Tool>,
  given: Request,
  settings: CallSettings<Request, Response>,
): Effect.fn.Return<PendingCall<Request, Response>, TurnError> {
  const { models, space } = engine
  const { request, digests } = yield* attempt<ReadRequest<Request, Message, Tool>, InvalidInputError>(() => {
    const parsed = provider.parseRequest(given, { ...settings, models, isCount: settings.purpose === "count" })
    return readRequest(parsed, callStateOf(engine).digester, session.key)
  })
  const purpose = settings.purpose ?? (request.isPrewarm ? "pre-warm" : undefined)
  const isKeptAlive = settings.keepAlive !== undefined && !purpose && provider.renewal?.(given) !== undefined

  const turn = yield* runTurn(engine, { session, ctx, turn: settings.turn, ledger: true })
  const { local, memo } = turn
  const { ledger, present, write } = journalFor(engine, session, turn, digests.messages)
  const model = modelFor(request.model, models)
  const { planned, ...composed } = compose({
    state: callStateOf(engine),
    describe: changeDescriber(engine),
    ...{ models, session, request, digests, ledger, present, memo, model, now: space.now() },
    settings: { ...settings, purpose, isKeptAlive },
  })
  const { decision, cache, draft } = composed

  const checkpoint: CheckpointItem = { ...decision.checkpoint, cache }
  const items = ledger.baseline(decision.baseline.id) ? [checkpoint] : [decision.baseline, checkpoint]
  const unstored = purpose ? [] : yield* write([...decision.presumed, ...items])
  yield* engine.tolerate(unstored)
  const handling = handlingOf(composed, present, [...turn.errors, ...unstored])

  const cacheKeys = { session: memo?.family ?? familyOf(space.name, session.key), registry: familyOf(space.name, "") }
  const sent = request.write({ ...planned, cacheKeys })
  // The app may edit its messages while the conversation is idle.
  const renewal = isKeptAlive ? JSON.stringify(provider.renewal?.(sent)) : undefined
  const renew = async (signal: AbortSignal): Promise<Outcome | undefined> => {
    const response = await settings.keepAlive?.send(JSON.parse(renewal ?? ""), signal)
    return provider.parseResponse(response as Response, request)?.outcome
  }

  let receipt: Receipt | undefined
  const settle = Effect.fnUntraced(function* (response: Response): Effect.fn.Return<Receipt | undefined> {
    const parsed = provider.parseResponse(response, request)
    if (receipt || !parsed) return parsed && receipt
    const outcome = { ...parsed.outcome, answered: space.now() }
    receipt = { ...handling, model: request.model, ...billOf(model, outcome) }
    if (purpose === "count") return receipt
    if (!engine.closed) engine.recorder.add(local, finishCall(draft, outcome))
    if (!engine.closed && parsed.reply && !purpose) {
      const reply = digestItem(request.format.neutralMessage, parsed.reply, digests.messages[decision.length - 1])
      for (const error of yield* write([replyItem(checkpoint.id, reply)])) engine.onError(error)
    }
    if (settings.onReceipt) deliver(settings.onReceipt, receipt, engine.onError)
    if (renewal && outcome.server !== "compaction") {
      keepAlive({ ...composed, engine, session, model, local }, settings.keepAlive ?? {}, renew)
    }
    return receipt
  })
  return { request: sent, handling, settle }
})
