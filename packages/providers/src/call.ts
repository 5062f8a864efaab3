import { randomUUID } from "node:crypto"
import { type Seen, see } from "@warmline/audit/history"
import type { Outcome, Outline } from "@warmline/audit/outline"
import { type CallDraft, describeCall, finishCall } from "@warmline/audit/record"
import type { Engine, Local } from "@warmline/core/engine"
import type { InvalidInputError } from "@warmline/core/errors"
import { type Decision, decide } from "@warmline/core/ledger/decide"
import { type Journal, journalFor } from "@warmline/core/ledger/journal"
import { original, replyId } from "@warmline/core/ledger/match"
import type { Describe } from "@warmline/core/ledger/wording"
import { resetSession } from "@warmline/core/memo/reset"
import { runTurn, type TurnError } from "@warmline/core/memo/turn"
import { familyOf } from "@warmline/core/memo/update"
import { deliver, stateOf } from "@warmline/core/recorder"
import type { Workings } from "@warmline/core/session"
import type { CacheState, CheckpointItem } from "@warmline/core/stored"
import { attempt } from "@warmline/core/validate"
import { ttlMillis } from "@warmline/models/cost"
import { modelFor } from "@warmline/models/model"
import type { Model } from "@warmline/models/table"
import * as Effect from "effect/Effect"
import type { Reading, Wire } from "./format.ts"
import { chooseLifetimes, type Lifetimes } from "./lifetimes.ts"
import { markRequest } from "./mark.ts"
import type { CallOptions } from "./options.ts"
import { billOf, type Handling, type Receipt } from "./receipt.ts"
import { type Digests, trafficOf } from "./traffic.ts"
import { weave } from "./weave.ts"

export interface Intent extends CallOptions {
  /** `count` leaves no trace. `pre-warm` is audited, but tells the model nothing new and makes no checkpoint. */
  readonly purpose?: "count" | "pre-warm" | undefined
  readonly withoutThinking?: boolean | undefined
  readonly keptAlive?: boolean | undefined
}

/** A request that is ready to leave. Its checkpoint is stored. */
export interface Call<Message, Tool> {
  readonly workings: Workings
  readonly wire: Wire<Message, Tool>
  readonly handling: Handling
  /** The same for a session and its forks. */
  readonly cacheKey: string
  readonly model: Model
  readonly cache: CacheState
  readonly continued: boolean
  /** Sizes of the tools and of the whole request. */
  readonly toolChars: number
  readonly chars: number
  /** The size of what other conversations do not keep cached. */
  readonly ownChars: number
  readonly local: Local | undefined
  readonly draft: CallDraft
  /** Takes the reply as the app would append it. It never fails, and only the first use counts. */
  settle(outcome: Outcome, reply: Message | undefined): Effect.Effect<Receipt>
}

function describer(engine: Engine): Describe {
  return (name, previous, current) => {
    try {
      const wording = engine.catalog.get(name)?.describeChange?.(previous, current)
      return typeof wording === "string" ? wording : null
    } catch (error) {
      engine.onError(error as Error)
      return null
    }
  }
}

function lifetimesFor<Message, Tool>(
  { engine, session }: Workings,
  reading: Reading<Message, Tool>,
  intent: Intent,
  facts: { digests: Digests; decision: Decision; journal: Journal; model: Model; now: number; chars: number },
): Lifetimes {
  const { digests, decision, model, now, chars } = facts
  const { baselines, pauses } = trafficOf(engine)
  const before = decision.previous?.item
  const asked = reading.lifetime === undefined ? intent.ttl : reading.lifetime < ttlMillis["1h"] ? "5m" : "1h"
  if (asked === "5m" || asked === "1h") return { pauses: 0, ttls: { global: asked, group: asked, session: asked } }
  if (reading.mode === "repeat" && before) {
    const { ttl, shared: [global = ttl, group = ttl] = [] } = before.cache
    return { ...before.cache, ttls: { global, group, session: ttl } }
  }
  const above = `${reading.model} ${digests.tools.at(-1)?.prefix} ${digests.system.at(-1)?.prefix}`
  const circumstances = {
    ...{ now, model, chars, session: session.key, previous: before?.cache, keepAlive: intent.keptAlive === true },
    intact:
      before?.cache.model === reading.model &&
      before.frame === decision.checkpoint.frame &&
      digests.messages.findLastIndex(({ prefix }) => prefix === before.cache.prefix) >= 0,
    seasoned: facts.journal.ledger.latest > -Infinity,
    shared: Object.fromEntries(baselines.blocks(decision.baseline).map(({ tier, prefix }) => [tier, above + prefix])),
    toolChars: digests.tools.at(-1)?.chars ?? 0,
  }
  return chooseLifetimes(pauses, circumstances, intent.purpose === undefined)
}

/** The one way from an app's request to the provider's, for every adapter. */
export const beginCall = Effect.fnUntraced(function* <Message, Tool>(
  workings: Workings,
  reading: Reading<Message, Tool>,
  intent: Intent,
): Effect.fn.Return<Call<Message, Tool>, TurnError> {
  const { engine, session, ctx } = workings
  const { format } = reading
  const traffic = trafficOf(engine)
  const digests = yield* attempt<Digests, InvalidInputError>(() => traffic.read(session.key, reading))
  const history = digests.messages
  const turn = yield* runTurn(engine, { session, ctx, turn: intent.turn, ledger: true })
  const { local, memo } = turn
  const journal = journalFor(engine, session, turn)
  const { ledger } = journal
  const now = engine.space.now()

  const values = turn.plan.kept.concat(turn.added)
  const model = modelFor(reading.model, engine.models)
  // A retry on another model has to repeat the body that the first one got.
  const spelledFor = reading.mode === "repeat" ? original(ledger, history)?.item.cache.model : undefined
  const decision = decide(ledger, {
    history,
    values,
    frame: `${digests.tools.at(-1)?.history} ${digests.system.at(-1)?.history}`,
    model: { ...(spelledFor ? modelFor(spelledFor, engine.models) : model), ...reading.accepts },
    mode: intent.purpose === "pre-warm" ? "closed" : reading.mode,
    withoutThinking: intent.withoutThinking,
    describe: describer(engine),
  })
  const blocks = traffic.baselines.blocks(decision.baseline)
  const [toolChars = 0, ...sizes] = [digests.tools, digests.system, history].map((list) => list.at(-1)?.chars ?? 0)
  const chars = [...sizes, ...blocks.map(({ text }) => text.length)].reduce((sum, size) => sum + size, toolChars)
  const { ttls, pauses, since } = lifetimesFor(workings, reading, intent, {
    digests,
    decision,
    journal,
    model,
    now,
    chars,
  })

  const woven = weave(format, reading.messages, history, decision)
  const { previousLength } = decision
  const length = intent.purpose === "pre-warm" ? history.length : decision.length
  const marking = { reading, tools: digests.tools, seen: history, blocks, woven, length, previousLength, ttls }
  const { wire, markers } = markRequest(marking)
  const ttl = markers.at(-1)?.ttl ?? ttls.session
  const prefix = history[decision.length - 1]?.prefix ?? ""
  const cache = { at: now, model: reading.model, prefix, ttl, pauses, since, shared: [ttls.global, ttls.group] }

  const outline: Outline<Message, Tool> = {
    ...{ provider: reading.provider, model: reading.model, time: now, session: session.id, markers },
    purpose: intent.purpose === "pre-warm" ? "pre-warm" : undefined,
    tools: { items: reading.tools, shape: format.toolShape, seen: digests.tools },
    system: [...reading.system.map(({ text }, index) => ({ text, identity: digests.system[index] })), ...blocks],
    messages: { items: reading.messages, shape: format.messageShape, seen: history },
    recorded: decision.previous?.reply === undefined ? undefined : decision.previous.item.cache.prefix,
    settings: reading.settings,
    lifetime: reading.lifetime,
    delivery: {
      current: values.filter(({ text }) => text !== null).map(stateOf),
      ...{ notes: decision.told, rewritten: decision.rewritten, continued: decision.continued, reset: memo?.reset },
      thinkingFrom: woven.omitted > 0 ? decision.thinkingFrom : 0,
    },
  }
  const draft = describeCall(outline)

  const checkpoint: CheckpointItem = { ...decision.checkpoint, id: randomUUID(), cache }
  const items = ledger.baseline(decision.baseline.id) ? [checkpoint] : [decision.baseline, checkpoint]
  const failed = intent.purpose ? undefined : yield* journal.write(items)
  const unstored = failed && !turn.errors.includes(failed) ? [failed] : []
  yield* engine.tolerate(unstored)

  const errors = [...turn.errors, ...unstored]
  const served = (name: string): boolean => values.some(({ section }) => section.name === name)
  const handling: Handling = {
    ...{
      notes: decision.told.map(({ section }) => section),
      deferred: decision.deferred,
      rewritten: decision.rewritten,
    },
    omitted: {
      sections: errors.flatMap((error) =>
        error._tag === "ComputeError" && !served(error.section) ? [error.section] : [],
      ),
      thinking: woven.omitted,
    },
    ...{ ttl, errors, degraded: errors.length > 0 },
  }

  const record = Effect.fnUntraced(function* (reply: Seen): Effect.fn.Return<void> {
    const { compaction } = reply
    const id = `${checkpoint.id}/reply`
    const error = yield* journal.write([
      { type: "reply", id, checkpoint: checkpoint.id, reply: replyId(reply), compaction },
    ])
    if (error && error !== failed) engine.onError(error)
    if (compaction === undefined || error) return
    yield* Effect.catch(resetSession(engine, session, "compact"), (cause) => Effect.sync(() => engine.onError(cause)))
  })
  let receipt: Receipt | undefined
  const settle = Effect.fnUntraced(function* (outcome: Outcome, reply: Message | undefined): Effect.fn.Return<Receipt> {
    if (receipt) return receipt
    receipt = { ...handling, model: reading.model, ...billOf(model, outcome) }
    if (intent.purpose === "count") return receipt
    if (!engine.closed) {
      engine.recorder.add(local, finishCall(draft, outcome))
      if (reply && !intent.purpose) yield* record(see(format.messageShape, reply, history[decision.length - 1]))
    }
    if (intent.onReceipt) deliver(intent.onReceipt, receipt, engine.onError)
    return receipt
  })

  const cacheKey = memo?.family ?? familyOf(engine.space.name, session.key)
  const { continued } = decision
  const ownChars = (history.at(-1)?.chars ?? 0) + (blocks.find(({ tier }) => tier === "session")?.text.length ?? 0)
  return {
    workings,
    wire,
    handling,
    cacheKey,
    model,
    cache,
    continued,
    toolChars,
    chars,
    ownChars,
    local,
    draft,
    settle,
  }
})
