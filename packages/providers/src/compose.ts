import { randomUUID } from "node:crypto"
import { see } from "@warmline/audit/history"
import type { Delivery, Marker } from "@warmline/audit/outline"
import { type CallDraft, describeCall } from "@warmline/audit/record"
import type { Engine } from "@warmline/core/engine"
import { InvalidInputError } from "@warmline/core/errors"
import { type Decision, decide } from "@warmline/core/ledger/decide"
import type { CacheState } from "@warmline/core/ledger/items"
import type { Ledger } from "@warmline/core/ledger/ledger"
import { original } from "@warmline/core/ledger/match"
import type { Present } from "@warmline/core/ledger/revoke"
import type { Describe } from "@warmline/core/ledger/wording"
import { stateOf } from "@warmline/core/recorder"
import type { Workings } from "@warmline/core/session"
import type { Memo } from "@warmline/core/stored"
import { kindOf } from "@warmline/core/validate"
import { ttlMillis } from "@warmline/models/cost"
import { modelFor } from "@warmline/models/model"
import type { Model } from "@warmline/models/table"
import type { SystemBlock } from "./baseline.ts"
import type { Reading, Wire } from "./format.ts"
import { chooseLifetimes, type Lifetimes, type Sizes } from "./lifetimes.ts"
import { markRequest } from "./mark.ts"
import type { Intent } from "./options.ts"
import { type Digests, trafficOf } from "./traffic.ts"
import { weave } from "./weave.ts"

/** An app's request, and what is known when it is about to leave. */
export interface Situation<Message, Tool> {
  readonly workings: Workings
  readonly reading: Reading<Message, Tool>
  readonly digests: Digests
  readonly intent: Intent
  readonly ledger: Ledger
  readonly present: Present
  readonly memo: Memo | undefined
  readonly model: Model
  readonly now: number
}

export interface Composed<Message, Tool> {
  readonly decision: Decision
  readonly wire: Wire<Message, Tool>
  readonly cache: CacheState
  readonly sizes: Sizes
  /** How many messages lost their thinking. */
  readonly omitted: number
  readonly draft: CallDraft
}

function describer(engine: Engine): Describe {
  return (name, previous, current) => {
    try {
      const wording: unknown = engine.catalog.get(name)?.describeChange?.(previous, current)
      if (typeof wording === "string" || wording === null || wording === undefined) return wording ?? null
      // A promise that rejects is reported like a throw.
      const message = `The describeChange of section ${JSON.stringify(name)} returned ${kindOf(wording)}, so the section was sent whole. Return a string or null, and not in a promise.`
      Promise.resolve(wording).then(
        () => engine.onError(new InvalidInputError({ section: name, message })),
        engine.onError,
      )
      return null
    } catch (error) {
      engine.onError(error as Error)
      return null
    }
  }
}

function askLedger<Message, Tool>(situation: Situation<Message, Tool>): Decision {
  const { reading, digests, intent, ledger, present, model } = situation
  const { engine } = situation.workings
  // A retry on another model has to repeat the body that the first one got.
  const spelledFor = reading.mode === "repeat" ? original(ledger, digests.messages)?.item.cache.model : undefined
  return decide(ledger, {
    id: randomUUID(),
    history: digests.messages,
    present,
    noteSuffixes: digests.noteSuffixes,
    share: trafficOf(engine).baselines.share,
    digestAlone: (index) =>
      (reading.messages[index] && see(reading.format.messageShape, reading.messages[index], undefined).history) ||
      undefined,
    frame: `${digests.tools.at(-1)?.history} ${digests.system.at(-1)?.history}`,
    model: { ...(spelledFor ? modelFor(spelledFor, engine.models) : model), ...reading.accepts },
    mode: intent.purpose === "pre-warm" ? "closed" : reading.mode,
    withoutThinking: intent.withoutThinking,
    describe: describer(engine),
  })
}

function measure(digests: Digests, blocks: readonly SystemBlock[]): Sizes {
  const [tools = 0, system = 0, history = 0] = [digests.tools, digests.system, digests.messages].map(
    (list) => list.at(-1)?.chars,
  )
  const session = blocks.find(({ tier }) => tier === "session")?.text.length ?? 0
  const all = blocks.reduce((sum, { text }) => sum + text.length, tools + system + history)
  return { tools, own: history + session, all }
}

function lifetimesFor<Message, Tool>(
  { workings, reading, digests, intent, ledger, model, now }: Situation<Message, Tool>,
  { previous, checkpoint, cause }: Decision,
  blocks: readonly SystemBlock[],
  sizes: Sizes,
): Lifetimes {
  const before = previous?.item
  const asked = reading.lifetime === undefined ? intent.ttl : reading.lifetime < ttlMillis["1h"] ? "5m" : "1h"
  if (asked === "5m" || asked === "1h") return { ttls: { global: asked, group: asked, session: asked } }
  if (reading.mode === "repeat" && before) {
    const { ttl, shared: [global = ttl, group = ttl] = [] } = before.cache
    return { ...before.cache, ttls: { global, group, session: ttl } }
  }
  const above = `${reading.model} ${digests.tools.at(-1)?.prefix} ${digests.system.at(-1)?.prefix}`
  const reframed = before !== undefined && (before.frame !== checkpoint.frame || cause !== undefined)
  const { pauses, alive } = trafficOf(workings.engine)
  const kept = alive.get(workings.session.key)
  const circumstances = {
    session: workings.session.key,
    now,
    model,
    sizes,
    previous: before?.cache,
    reframed,
    intact:
      !reframed &&
      before?.cache.model === reading.model &&
      digests.messages.findLastIndex(({ prefix }) => prefix === before.cache.prefix) >= 0,
    seasoned: ledger.latest > -Infinity,
    shared: Object.fromEntries(blocks.map(({ tier, prefix }) => [tier, above + prefix])),
    renewed: kept?.prefix === before?.cache.prefix ? kept?.renewed : undefined,
    keepAlive: intent.keptAlive === true,
  }
  return chooseLifetimes(pauses, circumstances, intent.purpose === undefined)
}

function describe<Message, Tool>(
  { workings, reading, digests, intent, now }: Situation<Message, Tool>,
  { previous }: Decision,
  sent: { readonly blocks: readonly SystemBlock[]; readonly markers: readonly Marker[]; readonly delivery: Delivery },
): CallDraft {
  const { provider, model, settings, lifetime, offset, markersOnly, format } = reading
  return describeCall({
    provider,
    model,
    settings,
    lifetime,
    offset,
    markersOnly,
    time: now,
    session: workings.session.id,
    purpose: intent.purpose === "pre-warm" ? "pre-warm" : undefined,
    tools: { items: reading.tools, shape: format.toolShape, seen: digests.tools },
    system: [...reading.system.map(({ text }, index) => ({ text, identity: digests.system[index] })), ...sent.blocks],
    messages: { items: reading.messages, shape: format.messageShape, seen: digests.messages },
    // Only a call that was answered has left a record.
    recorded: previous?.reply && !previous.reply.presumed ? previous.item.cache.prefix : undefined,
    markers: sent.markers,
    delivery: sent.delivery,
  })
}

/** Makes the request to send, and the audit's description of it. It does no I/O. */
export function compose<Message, Tool>(situation: Situation<Message, Tool>): Composed<Message, Tool> {
  const { reading, digests, intent, present, memo, now } = situation
  const history = digests.messages
  const decision = askLedger(situation)
  const blocks = trafficOf(situation.workings.engine).baselines.blocks(decision.baseline)
  const sizes = measure(digests, blocks)
  const { ttls, spell } = lifetimesFor(situation, decision, blocks, sizes)
  const woven = weave(reading.format, reading.messages, history, decision)
  const { wire, markers } = markRequest({
    reading,
    tools: digests.tools,
    seen: history,
    blocks,
    woven,
    length: intent.purpose === "pre-warm" ? history.length : decision.length,
    previousLength: decision.previousLength,
    ttls,
  })
  const cache = {
    at: now,
    model: reading.model,
    prefix: history[decision.length - 1]?.prefix ?? "",
    ttl: markers.at(-1)?.ttl ?? ttls.session,
    spell,
    shared: [ttls.global, ttls.group],
  }
  const delivery = {
    current: [...present.values.values()].filter(({ text }) => text !== null).map(stateOf),
    notes: decision.told,
    rewritten: decision.rewritten,
    rewriteCause: decision.cause,
    continued: decision.continued,
    thinkingFrom: woven.omitted > 0 ? decision.thinkingFrom : 0,
    reset: memo?.reset,
  }
  const draft = describe(situation, decision, { blocks, markers, delivery })
  return { decision, wire, cache, sizes, omitted: woven.omitted, draft }
}
