import { finishCall } from "@warmline/audit"
import { attempt, type InvalidInputError, toMillis } from "@warmline/errors"
import type { Present } from "@warmline/ledger"
import { replyItem, staysPlain } from "@warmline/ledger"
import { modelFor, PriceList } from "@warmline/models"
import { type CallProvider, digestItem, inputTokens, type Outcome } from "@warmline/request"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Ctx } from "../memo/inputs.ts"
import { type TurnError, Turns } from "../memo/turn.ts"
import type { Draft, Turn } from "../memo/turn-result.ts"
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
import type { ComposedCall } from "./compose.ts"
import { changeDescriber } from "./describe-change.ts"
import { canDraftEarly, type Drafted, draftCall, hasGoneOnElsewhere } from "./draft.ts"
import { Habits } from "./habits.ts"
import { Journals } from "./journal.ts"
import { KeepAlives } from "./keep-alive.ts"
import type { CallSettings, PendingCall } from "./port.ts"
import { type ReadRequest, readRequest } from "./read-request.ts"
import { billOf, type Handling, type Receipt } from "./receipt.ts"
import { type TrimmedRequest, trimRequest } from "./trim-request.ts"

function handlingOf(
  { decision, cache, omitted }: ComposedCall,
  { values }: Present,
  errors: Handling["errors"],
): Handling {
  const failed = errors.flatMap((error) => (error._tag === "ComputeError" ? [error.section] : []))
  return {
    notes: decision.told.map(({ section }) => section),
    deliveries: decision.told.map(({ section, as }) => ({ section, as })),
    toolChange: decision.tools.delivery,
    rewriteCause: decision.cause,
    plain: decision.checkpoint.isPlain === true,
    deferred: decision.deferred,
    rewritten: decision.rewritten,
    omitted: { sections: failed.filter((name) => values.get(name)?.failed), thinking: omitted },
    ttl: cache.ttl,
    degraded: errors.length > 0,
    errors,
  }
}

function plainFormWorked(cause: Error): Error {
  const message =
    "The provider refused a request as warmline had made it, and accepted it in the plainest form, in which this " +
    `conversation goes on without notes or markers. Correct the model's entry in \`models\`, or report this: ${cause.message}`
  return new Error(message, { cause })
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
  const habits = yield* Habits
  const describe = changeDescriber(yield* Catalog, onError)

  const begin = Effect.fnUntraced(function* <Request, Response, Message, Tool>(
    session: SessionRef,
    ctx: Ctx,
    provider: CallProvider<Request, Response, Message, Tool>,
    given: Request,
    settings: CallSettings<Request, Response>,
  ): Effect.fn.Return<PendingCall<Request, Response>, TurnError> {
    const read = (isPlain: boolean) =>
      attempt<ReadRequest<Request, Message, Tool>, InvalidInputError>(() => {
        const context = { ...settings, models, isPlain, isCount: settings.purpose === "count" }
        return readRequest(provider.parseRequest(given, context), state.digester, session.key)
      })
    const whole = yield* read(settings.refusal !== undefined)
    const purpose = settings.purpose ?? (whole.request.isPrewarm ? "pre-warm" : undefined)
    const isKeptAlive = settings.keepAlive !== undefined && !purpose && provider.renewal?.(given) !== undefined
    const maxIdle = isKeptAlive ? toMillis(settings.keepAlive?.maxIdle ?? "1 hour") : undefined

    const readCounts = habits.read()
    const model = modelFor(whole.request.model, models)
    /** The request as it will be sent after this turn, apart from what `compose` adds. */
    const shape = Effect.fnUntraced(function* (turn: Turn) {
      const counts = yield* readCounts
      const { ledger, present } = journals.open(session, turn, whole.digests.messages)
      const known = { state, session, ledger, present, model, now: namespace.now() }
      const trimmed = (read: typeof whole): TrimmedRequest<Request, Message, Tool> =>
        settings.trim ? trimRequest(read, settings.trim, known) : read
      const usual = trimmed(whole)
      const isPlain = settings.refusal !== undefined || staysPlain(ledger, usual.digests.messages)
      const shaped = isPlain && !settings.refusal ? trimmed(yield* read(true)) : usual
      const all = { ...settings, purpose, maxIdle, isPlain }
      return { ...known, describe, models, counts, ...shaped, memo: turn.memo, settings: all }
    })

    let early: Drafted<Request, Message, Tool> | undefined
    const draftEarly: Draft = (turn, isGuess) =>
      Effect.match(shape(turn), {
        onFailure: () => undefined,
        onSuccess: (inputs) => {
          early = canDraftEarly(inputs) && !(isGuess && hasGoneOnElsewhere(inputs)) ? draftCall(inputs) : undefined
          return early?.composed.items
        },
      })
    const turnRequest = { session, ctx, turnId: settings.turn, withLedger: true }
    const turn = yield* turns.run(turnRequest, purpose ? undefined : draftEarly)
    const { cached, memo } = turn
    const drafted = (turn.draft && early) || draftCall(yield* shape(turn))
    drafted.accept()
    const { request, digests, trim, ledger, present } = drafted.inputs
    const { planned, ...composed } = drafted.composed
    const write = journals.writer(session, turn, ledger)
    const { decision, draft } = composed
    if (!purpose) habits.add(composed.learned)
    const unstored = purpose ? [] : yield* write(composed.items, turn.draft === "saved")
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
        const reply = digestItem(
          request.format.neutralMessage,
          parsed.reply,
          digests.messages[decision.position.end - 1],
        )
        const item = { ...replyItem(decision.checkpoint.id, reply), inputTokens: trim && inputTokens(outcome.usage) }
        for (const error of yield* write([item])) onError(error)
      }
      if (settings.refusal) onError(plainFormWorked(settings.refusal))
      if (settings.onReceipt) deliver(settings.onReceipt, receipt, onError)
      if (renewal && outcome.server !== "compaction") {
        keepAlives.start(session.key, cached, { ...composed, send: renew })
      }
      return receipt
    })
    return { request: sent, headers: request.headers?.({ ...planned, cacheKeys }) ?? {}, handling, settle }
  })

  return { begin, registryId: Symbol(namespace.name) }
})

/** The one way from an app's request to the provider's, for every adapter. */
export class Calls extends Context.Service<Calls>()("warmline/Calls", { make }) {
  static readonly layer = Layer.effect(Calls, make)
}
