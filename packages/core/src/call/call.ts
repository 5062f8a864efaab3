import { finishCall } from "@warmline/audit"
import { attempt, type InvalidInputError } from "@warmline/errors"
import type { Present } from "@warmline/ledger"
import { type CheckpointItem, replyItem } from "@warmline/ledger"
import { modelFor, PriceList } from "@warmline/models"
import { type CallProvider, digestItem, type Outcome } from "@warmline/request"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Ctx } from "../memo/inputs.ts"
import { type TurnError, Turns } from "../memo/turn.ts"
import { forkRootKeyOf } from "../memo/update.ts"
import { Catalog } from "../registry/catalog.ts"
import { deliver } from "../registry/deliver.ts"
import { Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import type { SessionRef } from "../session/session-id.ts"
import { AuditLog } from "../telemetry/audit-log.ts"
import { pricesLoaded } from "../telemetry/prices-loaded.ts"
import { CallState } from "./call-state.ts"
import { type ComposedCall, compose } from "./compose.ts"
import { changeDescriber } from "./describe-change.ts"
import { Journals } from "./journal.ts"
import { KeepAlives } from "./keep-alive.ts"
import type { CallSettings, PendingCall } from "./port.ts"
import { type ReadRequest, readRequest } from "./read-request.ts"
import { billOf, type Handling, type Receipt } from "./receipt.ts"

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

const make = Effect.gen(function* () {
  const { models, namespace, onError } = yield* Settings
  const lifecycle = yield* Lifecycle
  const client = yield* StoreClient
  const turns = yield* Turns
  const journals = yield* Journals
  const keepAlives = yield* KeepAlives
  const auditLog = yield* AuditLog
  const state = yield* CallState
  const prices = new PriceList(models)
  const describe = changeDescriber(yield* Catalog, onError)

  const begin = Effect.fnUntraced(function* <Request, Response, Message, Tool>(
    session: SessionRef,
    ctx: Ctx,
    provider: CallProvider<Request, Response, Message, Tool>,
    given: Request,
    settings: CallSettings<Request, Response>,
  ): Effect.fn.Return<PendingCall<Request, Response>, TurnError> {
    const { request, digests } = yield* attempt<ReadRequest<Request, Message, Tool>, InvalidInputError>(() => {
      const parsed = provider.parseRequest(given, { ...settings, models, isCount: settings.purpose === "count" })
      return readRequest(parsed, state.digester, session.key)
    })
    const purpose = settings.purpose ?? (request.isPrewarm ? "pre-warm" : undefined)
    const isKeptAlive = settings.keepAlive !== undefined && !purpose && provider.renewal?.(given) !== undefined

    const turn = yield* turns.run({ session, ctx, turnId: settings.turn, withLedger: true })
    const { cached, memo } = turn
    const { ledger, present, write } = journals.open(session, turn, digests.messages)
    const model = modelFor(request.model, models)
    const { planned, ...composed } = compose({
      state,
      describe,
      ...{ models, session, request, digests, ledger, present, memo, model, now: namespace.now() },
      settings: { ...settings, purpose, isKeptAlive },
    })
    const { decision, cache, draft } = composed

    const checkpoint: CheckpointItem = { ...decision.checkpoint, cache }
    const items = ledger.baseline(decision.baseline.id) ? [checkpoint] : [decision.baseline, checkpoint]
    const unstored = purpose ? [] : yield* write([...decision.presumed, ...items])
    yield* client.tolerate(unstored)
    const handling = handlingOf(composed, present, [...turn.errors, ...unstored])

    const cacheKeys = {
      session: memo?.forkRootKey ?? forkRootKeyOf(namespace.name, session.key),
      registry: forkRootKeyOf(namespace.name, ""),
    }
    const sent = request.write({ ...planned, cacheKeys })
    // The app may edit its messages while the conversation is idle.
    const renewal = isKeptAlive ? JSON.stringify(provider.renewal?.(sent)) : undefined
    const renew = async (signal: AbortSignal): Promise<Outcome | undefined> => {
      const response = await settings.keepAlive?.send(JSON.parse(renewal ?? ""), signal)
      return provider.parseResponse(response as Response, request)?.outcome
    }

    let receipt: Receipt | undefined
    const settle = Effect.fnUntraced(function* (response: Response): Effect.fn.Return<Receipt | undefined> {
      yield* pricesLoaded
      const parsed = provider.parseResponse(response, request)
      if (receipt || !parsed) return parsed && receipt
      const outcome = { ...parsed.outcome, answered: namespace.now() }
      const record = finishCall(draft, outcome)
      receipt = { ...handling, model: request.model, ...billOf(prices, record) }
      if (purpose === "count") return receipt
      if (!lifecycle.isClosed()) auditLog.add(cached, record)
      if (!lifecycle.isClosed() && parsed.reply && !purpose) {
        const reply = digestItem(request.format.neutralMessage, parsed.reply, digests.messages[decision.length - 1])
        for (const error of yield* write([replyItem(checkpoint.id, reply)])) onError(error)
      }
      if (settings.onReceipt) deliver(settings.onReceipt, receipt, onError)
      if (renewal && outcome.server !== "compaction") {
        keepAlives.start(session.key, cached, { ...composed, model, maxIdle: settings.keepAlive?.maxIdle, send: renew })
      }
      return receipt
    })
    return { request: sent, headers: request.headers?.({ ...planned, cacheKeys }) ?? {}, handling, settle }
  })

  return { begin }
})

/** The one way from an app's request to the provider's, for every adapter. */
export class Calls extends Context.Service<Calls>()("warmline/Calls", { make }) {
  static readonly layer = Layer.effect(Calls, make)
}
