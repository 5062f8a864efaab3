import { randomUUID } from "node:crypto"
import { type CallDraft, describeCall } from "@warmline/audit"
import { noteSuffixesIn, type Tier } from "@warmline/layout"
import type { Describe, Present, Sizes } from "@warmline/ledger"
import {
  addCounts,
  type CacheState,
  type Counts,
  chooseLifetimes,
  chooseRenewals,
  type Decision,
  decide,
  insertNotes,
  type Ledger,
  type LifetimeInputs,
  type Lifetimes,
  type LogItem,
  markRequest,
  movedCheckpoints,
  original,
  type PlannerInput,
  type TrimState,
} from "@warmline/ledger"
import { type Model, type ModelOverrides, modelFor, ttlMillis } from "@warmline/models"
import { cacheRulesOf } from "@warmline/providers"
import {
  allText,
  digestItem,
  type MarkerRules,
  type ParsedRequest,
  type PlannedRequest,
  type RequestDigests,
} from "@warmline/request"
import type { Memo } from "@warmline/store"
import type { SessionRef } from "../session/session-id.ts"
import { stateOf } from "../telemetry/section-state.ts"
import type { SystemBlock } from "./baseline.ts"
import type { CallState, KeptAlive } from "./call-state.ts"
import type { CallSettings } from "./port.ts"
import { appToolsOf, withToolList } from "./tool-lists.ts"

/** An app's request, and what is known when it is about to leave. */
export interface CallInputs<Message, Tool> {
  readonly models: ModelOverrides | undefined
  readonly describe: Describe
  readonly state: Pick<CallState["Service"], "lastUsed" | "baselines" | "alive" | "digester">
  readonly counts: Counts
  readonly session: SessionRef
  readonly request: ParsedRequest<Message, Tool>
  readonly digests: RequestDigests
  readonly trim?: TrimState | undefined
  readonly settings: Omit<CallSettings, "keepAlive"> & {
    readonly maxIdle: number | undefined
    readonly isPlain: boolean
  }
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
  /** How many times a keep-alive is to renew it. */
  readonly renewals: number
  /** How many messages lost their thinking. */
  readonly omitted: number
  readonly draft: CallDraft
  /** What to add to the ledger, and to the registry's counts. */
  readonly items: readonly LogItem[]
  readonly learned: Counts
}

const day = 86_400_000

/** Until when an entry that an earlier request left may still be in the provider's cache. */
export function expiryOf(
  { at, ttl, prefix }: CacheState,
  { slots, lifetime }: MarkerRules,
  keptAlive: KeptAlive | undefined,
): number {
  // A server that takes no markers promises no lifetime, and may keep an entry for as long as it has room.
  if (slots === 0) return at + day
  return (keptAlive?.prefix === prefix ? keptAlive.renewed : at) + (lifetime ?? ttlMillis[ttl])
}

/** Only Claude's older models are known not to mind a change ahead of their reasoning. */
export function isReasoningFragile({ provider }: Pick<ParsedRequest, "provider">, { bindsThinking }: Model): boolean {
  return bindsThinking || !cacheRulesOf(provider).usesMarkers
}

function noteSuffixesOutsideHistory({ settings }: Pick<ParsedRequest, "settings">, digests: RequestDigests): string[] {
  const named = [...digests.tools, ...digests.deferredTools, ...digests.system].flatMap(
    ({ noteSuffixes = [] }) => noteSuffixes,
  )
  return named.concat(noteSuffixesIn(allText(Object.values(settings))))
}

function plannerInput<Message, Tool>(inputs: CallInputs<Message, Tool>): PlannerInput {
  const { request, digests, settings, ledger, state } = inputs
  const { format, messages, slots } = request
  // A retry on another model has to repeat the body that the first one got.
  const spelledFor = request.mode === "repeat" ? original(ledger, digests.messages)?.item.cache.model : undefined
  const model = { ...(spelledFor ? modelFor(spelledFor, inputs.models) : inputs.model), ...request.accepts }
  return {
    id: randomUUID(),
    now: inputs.now,
    history: digests.messages,
    present: inputs.present,
    tools: appToolsOf(inputs, settings.purpose === "pre-warm"),
    ownSystem: String(digests.system.at(-1)?.history),
    frameChars: (digests.tools.at(-1)?.chars ?? 0) + (digests.system.at(-1)?.chars ?? 0),
    modelId: request.model,
    // Where nothing can be marked, nothing is charged for writing.
    model: { ...model, ...(slots === 0 && { write: 1 }), ...(settings.isPlain && { systemMessages: false }) },
    reasoningIsFragile: isReasoningFragile(request, model),
    cachesAll: slots === 0 || request.automatic !== undefined,
    counts: inputs.counts,
    mode: settings.purpose === "pre-warm" ? "closed" : request.mode,
    withoutThinking: settings.withoutThinking,
    refusesThinkingOf: request.refusesThinkingOf,
    isPlain: settings.isPlain,
    noteSuffixes: noteSuffixesOutsideHistory(request, digests),
    describe: inputs.describe,
    share: state.baselines.share,
    digestAlone: (index) =>
      index in messages ? digestItem(format.neutralMessage, messages[index] as Message, undefined).history : undefined,
    isTurnScoped: (index) =>
      digests.messages[index]?.role === "system" && !format.mark(messages[index] as Message, "5m"),
    trim: inputs.trim,
    expiryOf: (cache) => expiryOf(cache, request, state.alive.get(inputs.session.key)),
  }
}

function measure(digests: RequestDigests, blocks: readonly SystemBlock[], { reuse, notes }: Decision): Sizes {
  const [tools = 0, system = 0, history = 0] = [digests.tools, digests.system, digests.messages].map(
    (list) => list.at(-1)?.chars,
  )
  const session = blocks.find(({ tier }) => tier === "session")?.text.length ?? 0
  const marked = digests.messages[reuse.length - 1]?.chars ?? 0
  const passing = notes.reduce((sum, { text, isPassing }) => sum + (isPassing ? text.length : 0), 0)
  const all = blocks.reduce((sum, { text }) => sum + text.length, tools + system + history + passing)
  return { tools, own: marked + session, unmarked: history - marked + passing, all }
}

/** For each block, how long ago this worker or this conversation last sent the prefix that ends with it. */
function idleTimes<Message, Tool>(
  { state, request, digests, now }: CallInputs<Message, Tool>,
  { position, baseline, isReframed }: Decision,
  blocks: readonly SystemBlock[],
): Partial<Record<Tier, number>> {
  const { previous } = position
  const lastRequest = previous?.baseline.id === baseline.id && !isReframed ? previous.item.cache.at : -Infinity
  const above = `${request.model} ${digests.tools.at(-1)?.prefix} ${digests.system.at(-1)?.prefix}`
  const entries = blocks.map(({ tier, prefix }) => {
    const lastUsed = Math.max(state.lastUsed.get(above + prefix) ?? -Infinity, lastRequest)
    if (tier !== "session" || !previous) state.lastUsed.set(above + prefix, now)
    return [tier, now - lastUsed]
  })
  return Object.fromEntries(entries)
}

function lifetimesFor<Message, Tool>(
  { counts, request, digests, settings, ledger, model, now }: CallInputs<Message, Tool>,
  { position, reuse, cause, isWarm, isReframed, readLength }: Decision,
  facts: Pick<LifetimeInputs, "sizes" | "idle">,
): Lifetimes {
  const asked = request.lifetime === undefined ? settings.ttl : request.lifetime < ttlMillis["1h"] ? "5m" : "1h"
  const fixed = asked === "5m" || asked === "1h" ? { ttls: { global: asked, group: asked, session: asked } } : undefined
  // A keep-alive has to learn how long pauses last, whoever chooses the lifetime.
  if (fixed && settings.maxIdle === undefined) return fixed
  const left = position.previous?.item.cache
  if (position.isRepeat && left) {
    const { ttl, period, shared: [global = ttl, group = ttl] = [] } = left
    return { period, ttls: { global, group, session: ttl }, ...fixed }
  }
  // An edit far back continues an old request, which is no sign of a pause.
  const latest = position.previous && position.latest?.item.cache
  const isChosen = cause === undefined || cause === "dead-text" || cause === "trim"
  const chosen = chooseLifetimes(counts, {
    ...{ now, model, ...facts },
    previous: latest?.model === request.model ? latest : undefined,
    isWarm: isWarm && readLength > 0,
    hasEarlierCalls: ledger.newest !== undefined,
    isUnsteady: isReframed || (!isChosen && readLength === 0),
    isReused: reuse.length > 0 || digests.messages.length === 0,
    maxIdle: settings.maxIdle,
  })
  return { ...chosen, ...fixed }
}

/** Makes the request to send, and the audit's description of it. It does no I/O. */
export function compose<Message, Tool>(
  given: CallInputs<Message, Tool>,
): ComposedCall & { readonly planned: Omit<PlannedRequest<Message, Tool>, "cacheKeys"> } {
  const { settings, ledger, present, memo, now } = given
  const input = plannerInput(given)
  const moved = movedCheckpoints(ledger, input)
  for (const item of moved) ledger.add(item)
  const decision = decide(ledger, input)
  const { baseline, position, reuse, checkpoint, tools } = decision
  const { list } = tools
  const isOtherList = list && list.digest !== input.tools.digest
  const inputs = isOtherList ? { ...given, ...withToolList(given, list, given.state.digester) } : given
  const { request, digests } = inputs
  const history = digests.messages
  const isNewBaseline = !ledger.baseline(baseline.id)
  const blocks = inputs.state.baselines.blocks(baseline)
  const sizes = measure(digests, blocks, decision)
  const idle = idleTimes(inputs, decision, blocks)
  const { ttls, period, learned } = lifetimesFor(inputs, decision, { sizes, idle })
  const isPrewarm = settings.purpose === "pre-warm"
  const noted = insertNotes(request.format, request.messages, history, decision)
  const { planned, markers } = markRequest({
    ...{ history, blocks, noted, ttls, tools: digests.tools },
    request: settings.isPlain ? { ...request, slots: 0 } : request,
    reuse: isPrewarm ? { length: history.length } : reuse,
    readLength: decision.readLength,
    trimmedLength: Math.max(0, (inputs.trim?.clearedBefore ?? 0) - (inputs.trim?.start ?? 0)),
    stableLength: position.stableEnd,
    isSessionBlockReused: isPrewarm || reuse.length > 0 || !isNewBaseline || idle.session !== Infinity,
  })
  const cache = {
    ...checkpoint.cache,
    ttl: markers.at(-1)?.ttl ?? ttls.session,
    period,
    shared: [ttls.global, ttls.group],
  }
  const { previous } = position
  const { maxIdle } = settings
  const draft = describeCall({
    ...{ request, digests, blocks, markers, time: now, session: inputs.session.id, lifetime: request.lifetime },
    purpose: isPrewarm ? "pre-warm" : undefined,
    // Only a call that was answered has left a record.
    recorded: previous?.reply && !previous.reply.presumed ? previous.item.cache.prefix : undefined,
    delivery: {
      current: [...present.values.values()].filter(({ text }) => text !== null).map(stateOf),
      notes: decision.told,
      rewritten: decision.rewritten,
      rewriteCause: decision.cause,
      deadChars: decision.deadChars,
      continued: position.source !== undefined,
      thinkingFrom: noted.omitted > 0 ? decision.omittedThinking.from : 0,
      reset: memo?.reset,
    },
  })
  const needed = [...(isNewBaseline ? [baseline] : []), ...(list && !ledger.toolList(list.id) ? [list] : [])]
  const items = [...moved, ...position.presumed, ...needed, { ...checkpoint, cache }]
  return {
    decision,
    planned: { ...planned, betas: list?.betas, allowedTools: tools.isRestricted ? given.request.tools : undefined },
    cache,
    sizes,
    renewals: maxIdle === undefined ? 0 : chooseRenewals(inputs.counts, cache, { model: given.model, sizes, maxIdle }),
    draft,
    items,
    omitted: noted.omitted,
    learned: addCounts(decision.learned, learned),
  }
}
