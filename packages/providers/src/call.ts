import { see } from "@warmline/audit/history"
import type { Outcome } from "@warmline/audit/outline"
import { finishCall } from "@warmline/audit/record"
import type { Local } from "@warmline/core/engine"
import type { InvalidInputError } from "@warmline/core/errors"
import type { CheckpointItem } from "@warmline/core/ledger/items"
import { journalFor } from "@warmline/core/ledger/journal"
import { replyItem } from "@warmline/core/ledger/match"
import type { Present } from "@warmline/core/ledger/revoke"
import { runTurn, type TurnError } from "@warmline/core/memo/turn"
import { familyOf } from "@warmline/core/memo/update"
import { deliver } from "@warmline/core/recorder"
import type { Workings } from "@warmline/core/session"
import { attempt } from "@warmline/core/validate"
import { modelFor } from "@warmline/models/model"
import type { Model } from "@warmline/models/table"
import * as Effect from "effect/Effect"
import { type Composed, compose } from "./compose.ts"
import type { Reading } from "./format.ts"
import type { Intent } from "./options.ts"
import { billOf, type Handling, type Receipt } from "./receipt.ts"
import { type Digests, trafficOf } from "./traffic.ts"

/** A request that is ready to leave. Its checkpoint is stored. */
export interface Call<Message, Tool> extends Composed<Message, Tool> {
  readonly workings: Workings
  readonly handling: Handling
  /** The same for a session and its forks. */
  readonly cacheKey: string
  readonly model: Model
  readonly local: Local | undefined
  /** Takes the reply as the app would append it. It never fails, and only the first use counts. */
  settle(outcome: Outcome, reply: Message | undefined): Effect.Effect<Receipt>
}

function handlingOf(
  { decision, cache, omitted }: Omit<Composed<never, never>, "wire">,
  { values }: Present,
  errors: Handling["errors"],
): Handling {
  const failed = errors.flatMap((error) => (error._tag === "ComputeError" ? [error.section] : []))
  return {
    notes: decision.told.map(({ section }) => section),
    deferred: decision.deferred,
    rewritten: decision.rewritten,
    omitted: {
      sections: failed.filter((name) => values.get(name)?.failed),
      thinking: omitted,
    },
    ttl: cache.ttl,
    degraded: errors.length > 0,
    errors,
  }
}

/**
 * Whether a provider's error refuses a request for its thinking. The ledger can be wrong about a reply that it never
 * saw, so an adapter then begins the call again with `withoutThinking`, which cannot be refused for that.
 */
export function isThinkingRefusal(message: string): boolean {
  return message.includes("bound to a different conversation")
}

/** The one way from an app's request to the provider's, for every adapter. */
export const beginCall = Effect.fnUntraced(function* <Message, Tool>(
  workings: Workings,
  reading: Reading<Message, Tool>,
  intent: Intent,
): Effect.fn.Return<Call<Message, Tool>, TurnError> {
  const { engine, session, ctx } = workings
  const digests = yield* attempt<Digests, InvalidInputError>(() => trafficOf(engine).read(session.key, reading))
  const turn = yield* runTurn(engine, { session, ctx, turn: intent.turn, ledger: true })
  const { local, memo } = turn
  const { ledger, present, write } = journalFor(engine, session, turn, digests.messages)
  const model = modelFor(reading.model, engine.models)
  const composed = compose({
    workings,
    reading,
    digests,
    intent,
    ledger,
    present,
    memo,
    model,
    now: engine.space.now(),
  })
  const { decision, cache, draft } = composed

  const checkpoint: CheckpointItem = { ...decision.checkpoint, cache }
  const items = ledger.baseline(decision.baseline.id) ? [checkpoint] : [decision.baseline, checkpoint]
  const unstored = intent.purpose ? [] : yield* write([...decision.presumed, ...items])
  yield* engine.tolerate(unstored)
  const handling = handlingOf(composed, present, [...turn.errors, ...unstored])
  const last = digests.messages[decision.length - 1]

  let receipt: Receipt | undefined
  const settle = Effect.fnUntraced(function* (outcome: Outcome, reply: Message | undefined): Effect.fn.Return<Receipt> {
    if (receipt) return receipt
    receipt = { ...handling, model: reading.model, ...billOf(model, outcome) }
    if (intent.purpose === "count") return receipt
    if (!engine.closed) engine.recorder.add(local, finishCall(draft, outcome))
    if (!engine.closed && reply && !intent.purpose) {
      const item = replyItem(checkpoint.id, see(reading.format.messageShape, reply, last))
      for (const error of yield* write([item])) engine.onError(error)
    }
    if (intent.onReceipt) deliver(intent.onReceipt, receipt, engine.onError)
    return receipt
  })

  const cacheKey = memo?.family ?? familyOf(engine.space.name, session.key)
  return { ...composed, workings, handling, cacheKey, model, local, settle }
})
