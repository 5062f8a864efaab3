import { type BilledCall, type ModelOverrides, PriceList, type Usage } from "@warmline/models"
import { cacheRulesOf } from "@warmline/providers"
import type { AuditRecord, CallRecord } from "../records/record.ts"
import type { TurnRecord } from "../records/turn-record.ts"
import { Adviser } from "./advice.ts"
import { type AuditedCall, lifetimeOf, sameSetup, tokensCachedBy } from "./audited-call.ts"
import { ConversationStarts } from "./conversation-starts.ts"
import { DeadTextTotals, sectionTextOf } from "./dead-text.ts"
import { addUsd, type Break, type ComparedCall, type Reason, type Report, type ReportSource } from "./findings.ts"
import { findLoss, type Loss, priceOf } from "./loss.ts"
import { type Predecessor, Predecessors } from "./predecessors.ts"
import { SectionTotals } from "./section-totals.ts"
import { type CallLabels, RunningTotals } from "./totals.ts"
import { TtlBills } from "./ttl-bills.ts"
import { UnreadWriteFinder } from "./unread-writes.ts"
import { type AppBehaviour, behaviourOf, explain } from "./wording.ts"

export interface AuditOptions {
  readonly models?: ModelOverrides | undefined
  /** Leaves out what came before this time. Earlier records still serve as predecessors. */
  readonly since?: number | Date | undefined
}

export interface AuditorOptions extends AuditOptions {
  /** The start of the ids of the sessions that the caller has chosen. It is only reported. */
  readonly prefix?: readonly string[] | undefined
  /** Hears of each record that is counted. */
  readonly onCall?: ((record: AuditRecord, verdict: Verdict) => void) | undefined
}

/** What one record added to the report. */
export interface Verdict {
  /** The number of its call, counted from 1. */
  readonly call: number
  readonly conversation: string
  readonly costUsd: number | null
  readonly breaks: readonly Break[]
}

const noSession = "[]"

/** Leaves out the undefined fields, so that a report is the same after a trip through JSON. */
function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields
}

/** Some gateways drop the split by lifetime, which the markers can give back. */
function usageOf({ usage, request, server }: CallRecord): Usage {
  const allLong = request?.markers[0] && request.markers.every(({ ttl }) => ttl === "1h")
  return allLong && !server && usage.writtenLong === undefined ? { ...usage, writtenLong: usage.written } : usage
}

/** A session's id as the report spells it. No two ids are spelled alike. */
function conversationName(session: readonly string[]): string {
  return session.map((part) => (/^[\w.@:-]+$/.test(part) ? part : JSON.stringify(part))).join("/")
}

function comparedCallOf({ number, id, time, model, conversation }: AuditedCall): ComparedCall {
  return withoutUndefined({ call: number, id, time, model, conversation })
}

/** Builds a report from records given one at a time, each after its predecessor. Its memory of calls is bounded. */
export class Auditor {
  readonly #options: AuditorOptions
  readonly #since: number
  readonly #prices: PriceList
  readonly #predecessors = new Predecessors()
  readonly #starts = new ConversationStarts()
  readonly #sections = new SectionTotals()
  readonly #ttl = new TtlBills()
  readonly #breaks: Break[] = []
  readonly #totals = new RunningTotals()
  readonly #deadText = new DeadTextTotals()
  readonly #unreadWrites = new UnreadWriteFinder()
  readonly #adviser = new Adviser()
  readonly #unpriced = new Set<string>()
  readonly #cacheOnlyCalls = {
    "keep-alive": { calls: 0, costUsd: 0 as number | null },
    "pre-warm": { calls: 0, costUsd: 0 as number | null },
  }
  #latest = { session: undefined as CallRecord["session"], key: noSession, name: "" }
  #period: { from: number; to: number } | null = null
  #calls = 0
  #turns = 0
  #unnamedConversations = 0
  #cost: number | null = 0

  constructor(options: AuditorOptions = {}) {
    this.#options = options
    this.#prices = new PriceList(options.models)
    this.#since = Number(options.since ?? Number.NEGATIVE_INFINITY)
    if (Number.isNaN(this.#since)) throw new RangeError("`since` must be a Date or a time in epoch milliseconds.")
  }

  /** Gives undefined for a record from before `since`. */
  add(record: AuditRecord): Verdict | undefined {
    const { time } = record
    if (!this.isInPeriod(time)) return void this.addEarlier(record)
    if (time !== undefined) {
      this.#period ??= { from: time, to: time }
      this.#period.from = Math.min(this.#period.from, time)
      this.#period.to = Math.max(this.#period.to, time)
    }
    const start = this.#breaks.length
    const { conversation, costUsd } = record.kind === "turn" ? this.#turn(record) : this.#call(record, true)
    const verdict = { call: this.#calls, conversation, costUsd, breaks: this.#breaks.slice(start) }
    this.#options.onCall?.(record, verdict)
    return verdict
  }

  /** Takes a record that later ones may be compared with, and that is not itself counted. */
  addEarlier(record: AuditRecord): void {
    if (record.kind === "turn") this.#sections.turn(record, false)
    else this.#call(record, false)
  }

  /** Takes a call again, as a resumed transcript repeats it. It serves as a predecessor, and only new output counts. */
  repeat(record: CallRecord, moreOutput: number): void {
    const { call } = this.#call(record, false)
    const usage = { uncached: 0, written: 0, read: 0, output: moreOutput }
    if (moreOutput === 0 || !this.isInPeriod(record.time)) return
    const { tier, regional } = record.billing ?? {}
    this.#spend(call, { model: call.model, time: call.time, usage, billing: { tier, regional } })
  }

  isInPeriod(time: number | undefined): boolean {
    return time === undefined || time >= this.#since
  }

  /** Frees the memory of the calls so far, once no later record will continue one of them. */
  forgetCalls(): void {
    this.#predecessors.clear()
    this.#sections.forgetSessions()
  }

  /** For an auditor that lives as long as its process and acts on each verdict: nothing then grows. */
  forgetBreaks(): void {
    this.#breaks.length = 0
    this.#totals.forgetRows()
    this.#unreadWrites.forget()
  }

  report(sources: readonly ReportSource[] = []): Report {
    const unread = this.#unreadWrites.summarise()
    const { all, ...groups } = this.#totals.summarise(unread.writes)
    const deadText = this.#deadText.rows
    const expected = this.#breaks.filter((found) => found.expected)
    const waste = [...this.#breaks.filter((found) => !found.expected), ...deadText, unread.totals]
    const isPriced = ({ costUsd }: Pick<Break, "costUsd">): boolean => costUsd !== null
    const priced = {
      costUsd: all.costUsd,
      wasteUsd: all.wasteUsd,
      expectedUsd: expected.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0),
      unpricedCalls: all.unpricedCalls,
    }
    const findings = { priced, deadText, unreadWrites: unread.totals, stranded: this.#starts.stranded }
    const cost = this.#turns > 0 && this.#turns === this.#calls ? null : this.#cost
    const { since, prefix } = this.#options
    return {
      calls: this.#calls,
      turns: this.#turns,
      usage: all.usage,
      costUsd: cost,
      wasteUsd: waste.every(isPriced) ? priced.wasteUsd : null,
      expectedUsd: expected.every(isPriced) ? priced.expectedUsd : null,
      ...findings,
      advice: this.#adviser.rank(findings, this.#ttl.savings),
      sources,
      period: this.#period && { ...this.#period },
      filters: { ...(since !== undefined && { since: this.#since }), ...(prefix?.length && { prefix }) },
      ...groups,
      breaks: [...this.#breaks],
      sections: this.#sections.rows,
      keepAlive: { ...this.#cacheOnlyCalls["keep-alive"] },
      preWarm: { ...this.#cacheOnlyCalls["pre-warm"] },
      costByTtl: this.#ttl.totals(cost),
      unpricedModels: [...this.#unpriced].sort(),
    }
  }

  #turn(record: TurnRecord): { conversation: string; costUsd: null } {
    const { time, session } = record
    const labels = { time, conversation: conversationName(session), model: "" }
    const { conversation } = labels
    for (const { name, reason, change } of this.#sections.turn(record, true)) {
      const where = { call: this.#calls + 1, time, session, conversation, lostTokens: null, costUsd: null }
      this.#adviser.addBreak(this.#found({ cause: "section", section: name, reason, change }, where, {}, labels), null)
    }
    this.#totals.addCalls(labels, record.turns, false)
    this.#calls += record.turns
    this.#turns += record.turns
    return { conversation, costUsd: null }
  }

  #call(record: CallRecord, counted: boolean): { call: AuditedCall; conversation: string; costUsd: number | null } {
    const [call, predecessor] = this.#place(record, counted)
    const previous = predecessor?.call
    call.conversation ||= previous?.conversation ?? `#${++this.#unnamedConversations}`
    call.sectionText = sectionTextOf(call, previous)
    let loss = predecessor ? findLoss(predecessor, call) : this.#starts.open(call, counted)
    if (loss && previous && !sameSetup(previous, call) && this.#predecessors.returned(call, previous)) loss = undefined
    const firstModel =
      loss?.why.cause === "model" ? (previous?.earlierModel ?? previous?.modelInfo) : previous?.earlierModel
    if (firstModel !== call.modelInfo && loss?.why.cause !== "compaction") call.earlierModel = firstModel
    call.lostTokens = loss?.tokens ?? 0
    call.cachedTokens = tokensCachedBy(call, previous)
    call.lifetime = lifetimeOf(call, previous)
    this.#sections.call(record, call, previous, counted)
    this.#unreadWrites.add(call, previous, loss)
    const costUsd = counted ? this.#count(call, previous, loss) : null
    if (previous) {
      previous.isReplyKept ||= call.lastMessage?.index !== previous.lastMessage?.index || predecessor.how !== "extends"
      previous.isContinued = true
      if (call.usage.read >= previous.cachedTokens) previous.lastUsed = call.time ?? previous.lastUsed
    }
    this.#predecessors.add(call)
    return { call, conversation: call.conversation, costUsd }
  }

  /** Turns a record into an `AuditedCall`, and finds its predecessor. */
  #place(record: CallRecord, isCounted: boolean): [AuditedCall, Predecessor | undefined] {
    const { request, continues, session } = record
    if (session !== this.#latest.session)
      this.#latest = {
        session,
        key: session ? JSON.stringify(session) : noSession,
        name: conversationName(session ?? []),
      }
    const sessionKey = this.#latest.key
    const visible = request && continues === undefined
    const named = visible
      ? undefined
      : this.#predecessors.named(continues, sessionKey, session !== undefined && (!request || continues === ""))
    const cacheRules = cacheRulesOf(record.provider)
    const inherited = continues !== undefined && cacheRules.serverKeepsPrompt
    const call: AuditedCall = {
      provider: record.provider,
      model: record.model || (named?.model ?? ""),
      time: record.time,
      session,
      purpose: record.purpose,
      delivery: record.delivery,
      reset: record.reset,
      source: record.source,
      id: record.id,
      answered: record.answered,
      extra: record.extra,
      billing: record.billing,
      prices: record.prices,
      hint: record.hint,
      blind: record.blind,
      retention: record.retention,
      diagnosis: record.diagnosis,
      server: record.server,
      sessionKey,
      cacheRules,
      modelInfo: this.#prices.modelOf(record, record.model || (named?.model ?? "")),
      usage: usageOf(record),
      request: request && {
        settings: request.settings,
        markers: request.markers,
        markersOnly: request.markersOnly,
        strings: request.strings,
        lifetime: request.lifetime,
        offset: request.offset,
      },
      toolsAndSystem: inherited ? named?.toolsAndSystem : request && this.#predecessors.toolsAndSystem(request),
      lastMessage: visible ? this.#predecessors.lastMessage(request) : undefined,
      thinkingFrom: record.delivery?.thinkingFrom ?? 0,
      isCounted,
      number: undefined,
      conversation: this.#latest.name,
      earlierModel: undefined,
      lostTokens: 0,
      sectionText: undefined,
      isContinued: false,
      cachedTokens: 0,
      lastUsed: record.time,
      lifetime: 0,
      isReplyKept: false,
      notes: undefined,
    }
    return [call, visible ? this.#predecessors.predecessor(call) : named && { call: named, how: "extends" }]
  }

  #count(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss | undefined): number | null {
    const cost = this.#spend(call, call)
    call.number = ++this.#calls
    this.#totals.addCalls(call, 1, cost !== null)
    this.#totals.addWaste(call, this.#deadText.add(call), 0)
    this.#adviser.addCall(call)
    this.#ttl.add(call, previous, loss)
    if (call.purpose) {
      const cacheOnlyCalls = this.#cacheOnlyCalls[call.purpose]
      cacheOnlyCalls.calls++
      cacheOnlyCalls.costUsd = addUsd(cacheOnlyCalls.costUsd, cost)
    }
    if (loss) this.#countLoss(call, previous, loss)
    return cost
  }

  #countLoss(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss): void {
    const { id, time, session, conversation, source, model, diagnosis } = call
    const compared = previous ?? loss.racer
    const comparison = { comparedWith: compared?.source, comparedCall: compared && comparedCallOf(compared) }
    const where = { call: this.#calls, id, time, session, conversation, source, model, diagnosis, ...comparison }
    const price = priceOf(call, loss)
    const breaks = (loss.shares ?? [{ why: loss.why, fraction: 1 }]).map(({ why, fraction }) => {
      const figures = { lostTokens: Math.round(loss.tokens * fraction), costUsd: price && price * fraction }
      return this.#found(why, { ...where, ...figures }, behaviourOf(call, previous), call)
    })
    this.#adviser.addLoss(call, previous, loss, breaks)
  }

  #found(
    why: Reason,
    where: Omit<Break, keyof Reason | "expected" | "summary" | "fix">,
    app: AppBehaviour,
    labels: CallLabels,
  ): Break {
    const expected = why.cause === "compaction" || why.rewriteCause === "dead-text"
    const found = withoutUndefined({ ...why, ...where, expected, ...explain(why, app) })
    this.#breaks.push(found)
    if (expected) return found
    this.#totals.addWaste(labels, where.costUsd, 1)
    if (why.section !== undefined) this.#sections.blame(why.section, where.costUsd)
    return found
  }

  /** Gives null if a part of the cost has no price. The other parts still count in the totals. */
  #spend(call: AuditedCall, billed: BilledCall): number | null {
    const { usd, unpricedModels } = this.#prices.costOf(billed)
    for (const model of unpricedModels) this.#unpriced.add(model)
    this.#totals.addUsage(call, billed.usage, usd)
    for (const pass of billed.extra ?? []) this.#totals.addUsage(call, pass, 0)
    const cost = unpricedModels.length > 0 ? null : usd
    this.#cost = addUsd(this.#cost, cost)
    return cost
  }
}
