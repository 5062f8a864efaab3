import type { Model } from "@warmline/models"
import { costUsd, type ModelOverrides, modelFor, type Usage } from "@warmline/models"
import { cacheRulesOf } from "@warmline/providers"
import type { AuditRecord, CallRecord } from "../records/record.ts"
import type { TurnRecord } from "../records/turn-record.ts"
import { type AuditedCall, lifetimeOf, sameSetup, tokensCachedBy } from "./audited-call.ts"
import { ConversationStarts } from "./conversation-starts.ts"
import { addUsd, type Break, type Reason, type Report } from "./findings.ts"
import { findLoss, type Loss, priceOf } from "./loss.ts"
import { type Predecessor, Predecessors } from "./predecessors.ts"
import { SectionTotals } from "./section-totals.ts"
import { TtlBills } from "./ttl-bills.ts"
import { type AppBehaviour, explain } from "./wording.ts"

export interface AuditOptions {
  readonly models?: ModelOverrides | undefined
  /** Leaves out what came before this time. Earlier records still serve as predecessors. */
  readonly since?: number | Date | undefined
}

/** What one record added to the report. */
export interface Verdict {
  /** The number of its call, counted from 1. */
  readonly call: number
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

function behaviourOf(call: AuditedCall, previous: AuditedCall | undefined): AppBehaviour {
  const length = (of: AuditedCall | undefined): number => (of?.lastMessage?.index ?? 0) + 1
  return {
    adapter: call.delivery !== undefined,
    previousPurpose: previous?.purpose,
    largeTrim: length(call) <= length(previous) * 0.75,
  }
}

/** Builds a report from records given one at a time, each after its predecessor. Its memory of calls is bounded. */
export class Auditor {
  readonly #overrides: ModelOverrides | undefined
  readonly #since: number
  readonly #models = new Map<string, Model>()
  readonly #predecessors = new Predecessors()
  readonly #starts = new ConversationStarts()
  readonly #sections = new SectionTotals()
  readonly #ttl = new TtlBills()
  readonly #breaks: Break[] = []
  readonly #usage = { uncached: 0, written: 0, read: 0, output: 0 }
  readonly #unpriced = new Set<string>()
  readonly #cacheOnlyCalls = {
    "keep-alive": { calls: 0, costUsd: 0 as number | null },
    "pre-warm": { calls: 0, costUsd: 0 as number | null },
  }
  #latest = { session: undefined as CallRecord["session"], key: noSession }
  #calls = 0
  #turns = 0
  #cost: number | null = 0

  constructor({ models, since = Number.NEGATIVE_INFINITY }: AuditOptions = {}) {
    this.#overrides = models
    this.#since = Number(since)
    if (Number.isNaN(this.#since)) throw new RangeError("`since` must be a Date or a time in epoch milliseconds.")
  }

  /** Gives undefined for a record from before `since`. */
  add(record: AuditRecord): Verdict | undefined {
    const counted = this.#counts(record.time)
    const start = this.#breaks.length
    const cost = record.kind === "turn" ? this.#turn(record, counted) : this.#call(record, counted)
    return counted ? { call: this.#calls, costUsd: cost, breaks: this.#breaks.slice(start) } : undefined
  }

  /** Takes a call again, as a resumed transcript repeats it. It serves as a predecessor, and only new output counts. */
  repeat(record: CallRecord, moreOutput: number): void {
    this.#call(record, false)
    if (this.#counts(record.time)) this.#spend(record.model, { uncached: 0, written: 0, read: 0, output: moreOutput })
  }

  /** For an auditor that lives as long as its process and acts on each verdict: nothing then grows. */
  forgetBreaks(): void {
    this.#breaks.length = 0
  }

  report(): Report {
    const total = (expected: boolean): number | null =>
      this.#breaks.reduce<number | null>(
        (sum, found) => (found.expected === expected ? addUsd(sum, found.costUsd) : sum),
        0,
      )
    const cost = this.#turns > 0 && this.#turns === this.#calls ? null : this.#cost
    return {
      calls: this.#calls,
      turns: this.#turns,
      usage: { ...this.#usage },
      costUsd: cost,
      wasteUsd: total(false),
      expectedUsd: total(true),
      breaks: [...this.#breaks],
      sections: this.#sections.rows,
      stranded: this.#starts.stranded,
      keepAlive: { ...this.#cacheOnlyCalls["keep-alive"] },
      preWarm: { ...this.#cacheOnlyCalls["pre-warm"] },
      costByTtl: this.#ttl.totals(cost),
      unpricedModels: [...this.#unpriced].sort(),
    }
  }

  #counts(time: number | undefined): boolean {
    return time === undefined || time >= this.#since
  }

  #turn(record: TurnRecord, counted: boolean): null {
    const changes = this.#sections.turn(record, counted)
    if (!counted) return null
    const { time, session } = record
    for (const { name, reason, change } of changes) {
      this.#found(
        { cause: "section", section: name, reason, change },
        { call: this.#calls + 1, time, session, lostTokens: null, costUsd: null },
        {},
      )
    }
    this.#calls += record.turns
    this.#turns += record.turns
    return null
  }

  #call(record: CallRecord, counted: boolean): number | null {
    const [call, predecessor] = this.#place(record)
    const previous = predecessor?.call
    let loss = predecessor ? findLoss(predecessor, call) : this.#starts.open(call, counted)
    if (loss && previous && !sameSetup(previous, call) && this.#predecessors.returned(call, previous)) loss = undefined
    this.#sections.call(record, call, previous, counted)
    const cost = counted ? this.#count(call, previous, loss) : null
    call.cachedTokens = tokensCachedBy(call, previous)
    call.lifetime = lifetimeOf(call, previous)
    if (previous) {
      previous.hasSuccessor ||= call.lastMessage?.index !== previous.lastMessage?.index || predecessor.how !== "extends"
      if (call.usage.read >= previous.cachedTokens) previous.lastUsed = call.time ?? previous.lastUsed
    }
    this.#predecessors.add(call)
    return cost
  }

  /** Turns a record into an `AuditedCall`, and finds its predecessor. */
  #place(record: CallRecord): [AuditedCall, Predecessor | undefined] {
    const { request, continues, session } = record
    if (session !== this.#latest.session) this.#latest = { session, key: session ? JSON.stringify(session) : noSession }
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
      blind: record.blind,
      retention: record.retention,
      diagnosis: record.diagnosis,
      server: record.server,
      sessionKey,
      cacheRules,
      modelInfo: this.#model(record.model || (named?.model ?? "")),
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
      cachedTokens: 0,
      lastUsed: record.time,
      lifetime: 0,
      hasSuccessor: false,
      notes: undefined,
    }
    return [call, visible ? this.#predecessors.predecessor(call) : named && { call: named, how: "extends" }]
  }

  #count(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss | undefined): number | null {
    const { id, time, session, source, model, diagnosis } = call
    let cost = this.#spend(model, call.usage)
    for (const usage of call.extra ?? []) cost = addUsd(cost, this.#spend(model, usage))
    this.#calls++
    this.#ttl.add(call, previous, loss)
    if (call.purpose) {
      const cacheOnlyCalls = this.#cacheOnlyCalls[call.purpose]
      cacheOnlyCalls.calls++
      cacheOnlyCalls.costUsd = addUsd(cacheOnlyCalls.costUsd, cost)
    }
    if (loss) {
      const where = { call: this.#calls, id, time, session, source, model, diagnosis, comparedWith: previous?.source }
      const price = priceOf(call, loss)
      for (const { why, fraction } of loss.shares ?? [{ why: loss.why, fraction: 1 }]) {
        const figures = { lostTokens: Math.round(loss.tokens * fraction), costUsd: price && price * fraction }
        this.#found(why, { ...where, ...figures }, behaviourOf(call, previous))
      }
    }
    return cost
  }

  #found(why: Reason, where: Omit<Break, keyof Reason | "expected" | "summary" | "fix">, app: AppBehaviour): void {
    const expected = why.cause === "compaction"
    this.#breaks.push(withoutUndefined({ ...why, ...where, expected, ...explain(why, app) }))
    if (why.section !== undefined && !expected) this.#sections.blame(why.section, where.costUsd)
  }

  #spend(model: string, usage: Usage): number | null {
    this.#usage.uncached += usage.uncached
    this.#usage.written += usage.written
    this.#usage.read += usage.read
    this.#usage.output += usage.output
    const cost = costUsd(this.#model(model), usage)
    if (cost === null) this.#unpriced.add(model)
    this.#cost = addUsd(this.#cost, cost)
    return cost
  }

  #model(id: string): Model {
    let model = this.#models.get(id)
    if (!model) {
      model = modelFor(id, this.#overrides)
      this.#models.set(id, model)
    }
    return model
  }
}
