import { randomUUID } from "node:crypto"
import { type CallDraft, describeCall } from "@warmline/audit"
import { noteSuffixesIn } from "@warmline/layout"
import type { CacheState, Describe, Ledger, Present } from "@warmline/ledger"
import {
  chooseLifetimes,
  type Decision,
  decide,
  insertNotes,
  type Lifetimes,
  markRequest,
  original,
  type Sizes,
} from "@warmline/ledger"
import type { Model, ModelOverrides } from "@warmline/models"
import { modelFor, ttlMillis } from "@warmline/models"
import type { RequestDigests } from "@warmline/request"
import { allText, digestItem, type ParsedRequest, type PlannedRequest } from "@warmline/request"
import type { Memo } from "@warmline/store"
import type { SessionRef } from "../session/session-id.ts"
import { stateOf } from "../telemetry/section-state.ts"
import type { SystemBlock } from "./baseline.ts"
import type { CallState } from "./call-state.ts"
import type { CallSettings } from "./port.ts"

/** An app's request, and what is known when it is about to leave. */
export interface CallInputs<Message, Tool> {
  readonly models: ModelOverrides | undefined
  readonly describe: Describe
  readonly state: Pick<CallState["Service"], "pauses" | "baselines" | "alive">
  readonly session: SessionRef
  readonly request: ParsedRequest<Message, Tool>
  readonly digests: RequestDigests
  readonly settings: Omit<CallSettings, "keepAlive"> & { readonly isKeptAlive: boolean }
  readonly ledger: Ledger
  readonly present: Present
  readonly memo: Memo | undefined
  readonly model: Model
  readonly now: number
}

export interface ComposedCall {
  readonly decision: Decision
  readonly cache: CacheState
  readonly sizes: Sizes
  /** How many messages lost their thinking. */
  readonly omitted: number
  readonly draft: CallDraft
}

function noteSuffixesOutsideHistory({ settings }: Pick<ParsedRequest, "settings">, digests: RequestDigests): string[] {
  const named = [...digests.tools, ...digests.deferredTools, ...digests.system].flatMap(
    ({ noteSuffixes = [] }) => noteSuffixes,
  )
  return named.concat(noteSuffixesIn(allText(Object.values(settings))))
}

function askLedger<Message, Tool>(inputs: CallInputs<Message, Tool>): Decision {
  const { request, digests, settings, ledger, present, model } = inputs
  // A retry on another model has to repeat the body that the first one got.
  const spelledFor = request.mode === "repeat" ? original(ledger, digests.messages)?.item.cache.model : undefined
  return decide(ledger, {
    id: randomUUID(),
    history: digests.messages,
    present,
    noteSuffixes: noteSuffixesOutsideHistory(request, digests),
    share: inputs.state.baselines.share,
    digestAlone: (index) =>
      (request.messages[index] &&
        digestItem(request.format.neutralMessage, request.messages[index], undefined).history) ||
      undefined,
    frame: `${digests.tools.at(-1)?.history} ${digests.system.at(-1)?.history}`,
    model: { ...(spelledFor ? modelFor(spelledFor, inputs.models) : model), ...request.accepts },
    mode: settings.purpose === "pre-warm" ? "closed" : request.mode,
    withoutThinking: settings.withoutThinking,
    describe: inputs.describe,
  })
}

function measure(digests: RequestDigests, blocks: readonly SystemBlock[]): Sizes {
  const [tools = 0, system = 0, history = 0] = [digests.tools, digests.system, digests.messages].map(
    (list) => list.at(-1)?.chars,
  )
  const session = blocks.find(({ tier }) => tier === "session")?.text.length ?? 0
  const all = blocks.reduce((sum, { text }) => sum + text.length, tools + system + history)
  return { tools, own: history + session, all }
}

function lifetimesFor<Message, Tool>(
  { state, session, request, digests, settings, ledger, model, now }: CallInputs<Message, Tool>,
  { previous, checkpoint, cause }: Decision,
  blocks: readonly SystemBlock[],
  sizes: Sizes,
): Lifetimes {
  const before = previous?.item
  const asked = request.lifetime === undefined ? settings.ttl : request.lifetime < ttlMillis["1h"] ? "5m" : "1h"
  if (asked === "5m" || asked === "1h") return { ttls: { global: asked, group: asked, session: asked } }
  if (request.mode === "repeat" && before) {
    const { ttl, shared: [global = ttl, group = ttl] = [] } = before.cache
    return { ...before.cache, ttls: { global, group, session: ttl } }
  }
  const above = `${request.model} ${digests.tools.at(-1)?.prefix} ${digests.system.at(-1)?.prefix}`
  const reframed = before !== undefined && (before.frame !== checkpoint.frame || cause !== undefined)
  const { pauses, alive } = state
  const kept = alive.get(session.key)
  const circumstances = {
    session: session.key,
    now,
    model,
    sizes,
    previous: before?.cache,
    reframed,
    intact:
      !reframed &&
      before?.cache.model === request.model &&
      digests.messages.findLastIndex(({ prefix }) => prefix === before.cache.prefix) >= 0,
    hasEarlierCalls: ledger.latest > -Infinity,
    shared: Object.fromEntries(blocks.map(({ tier, prefix }) => [tier, above + prefix])),
    renewed: kept?.prefix === before?.cache.prefix ? kept?.renewed : undefined,
    keepAlive: settings.isKeptAlive,
  }
  return chooseLifetimes(pauses, circumstances, settings.purpose === undefined)
}

/** Makes the request to send, and the audit's description of it. It does no I/O. */
export function compose<Message, Tool>(
  inputs: CallInputs<Message, Tool>,
): ComposedCall & { readonly planned: Omit<PlannedRequest<Message, Tool>, "cacheKeys"> } {
  const { request, digests, settings, present, memo, now } = inputs
  const history = digests.messages
  const decision = askLedger(inputs)
  const blocks = inputs.state.baselines.blocks(decision.baseline)
  const sizes = measure(digests, blocks)
  const { ttls, spell } = lifetimesFor(inputs, decision, blocks, sizes)
  const noted = insertNotes(request.format, request.messages, history, decision)
  const { planned, markers } = markRequest({
    request,
    tools: digests.tools,
    history,
    blocks,
    noted,
    length: settings.purpose === "pre-warm" ? history.length : decision.length,
    previousLength: decision.previousLength,
    ttls,
  })
  const cache = {
    at: now,
    model: request.model,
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
    thinkingFrom: noted.omitted > 0 ? decision.thinkingFrom : 0,
    reset: memo?.reset,
  }
  const { previous } = decision
  const draft = describeCall({
    ...{
      request,
      digests,
      blocks,
      markers,
      delivery,
      time: now,
      session: inputs.session.id,
      lifetime: request.lifetime,
    },
    purpose: settings.purpose === "pre-warm" ? "pre-warm" : undefined,
    // Only a call that was answered has left a record.
    recorded: previous?.reply && !previous.reply.presumed ? previous.item.cache.prefix : undefined,
  })
  return { decision, planned, cache, sizes, omitted: noted.omitted, draft }
}
