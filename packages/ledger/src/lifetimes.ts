import type { Tier } from "@warmline/layout"
import { estimateTokens, type Model, type Ttl, ttlMillis } from "@warmline/models"
import { addCounts, type Counts, chanceOf, hit, trial } from "./habits.ts"
import type { CacheState } from "./planner-state.ts"
import { pauseHit, pauseTrials, planRenewals, type RenewalFacts, returnCurve, type Sizes } from "./renewals.ts"

// A prefix is used for a period, which ends when it is left alone for five minutes. The hour pays where enough periods
// are followed by a return within it. Until the registry has seen such returns, everything gets five minutes.

export interface LifetimeInputs {
  readonly now: number
  readonly model: Model
  readonly sizes: Sizes
  /** What the conversation's latest request left, if it went to this model. */
  readonly previous: CacheState | undefined
  /** This request can read some of its history from the provider's cache. */
  readonly isWarm: boolean
  /** The session has sent other histories. */
  readonly hasEarlierCalls: boolean
  /** The tools or the app's system prompt have just changed, and may do so again before anything reads them. */
  readonly isUnsteady: boolean
  /** The history is expected to be read again. */
  readonly isReused: boolean
  /** For each shared block, how long its prefix has gone unused. It is left out where that is unknown. */
  readonly idle: Readonly<Partial<Record<Tier, number>>>
  /** The longest pause that renewals may bridge, in milliseconds. Undefined without a keep-alive. */
  readonly maxIdle: number | undefined
}

export interface Lifetimes {
  readonly ttls: Readonly<Record<Tier, Ttl>>
  /** The kind of period that the conversation is in. */
  readonly period?: string | undefined
  readonly learned?: Counts | undefined
}

const expected = { shared: 0.2, tenant: 0.7, agent: 0.3, chat: 0.05, keptAlive: 0.6 }

const isPause = (gap: number): boolean => gap >= ttlMillis["5m"] && gap < ttlMillis["1h"]

/**
 * The long lifetime costs its premium on every token now. The short one costs nothing now, and if a pause comes, the
 * token is written again at the long price where it could have been read.
 */
function lifetimeFor(chance: number, { read, write, writeLong }: Model): Ttl {
  return chance * (writeLong - read) > writeLong - write ? "1h" : "5m"
}

/** Agents and chats pause differently, so each is learned apart. */
function sessionKind({ tools, all }: Sizes): "agent" | "chat" {
  return estimateTokens(tools) >= 4_000 || estimateTokens(all) >= 20_000 ? "agent" : "chat"
}

/**
 * A registry whose conversations share a group block, and that then meets another, serves tenants, who come and go. One long
 * write then bridges many pauses, so it is expected to pay before any has been seen.
 */
function sharedLifetime(counts: Counts, tier: Tier, { idle, model, previous }: LifetimeInputs): [Ttl, Counts] {
  const gap = idle[tier] ?? 0
  const returned = isPause(gap) ? hit(tier) : {}
  const isShared = "group shared" in counts
  // A new conversation has found its group block in use.
  const isJoined = tier === "group" && !previous && Number.isFinite(idle.group)
  const servesTenants =
    tier === "group" && (isShared || (isJoined && isPause(gap))) && (counts["group trials"] ?? 0) > 0
  const [prior, weight] = servesTenants ? [expected.tenant, 20] : [expected.shared, 3]
  const ttl = lifetimeFor(chanceOf(addCounts(counts, returned), tier, prior, weight), model)
  const sharing: Counts = isJoined && !isShared ? { "group shared": 1 } : {}
  return [ttl, addCounts(returned, sharing, gap >= ttlMillis["5m"] ? trial(counts, tier) : {})]
}

/** A period counts for its own kind, such as `agent/new/11` by its start and size, and for its family, from which a rare kind takes after. */
const withFamily = (period: string): string[] => [period.split("/")[0] as string, period]

/**
 * The lifetime whose premium, renewals and rewrites are expected to cost least over all the pauses to come. `chance` is
 * that of a return within the hour from this period, and `usual` from any.
 */
function keptAliveLifetime(counts: Counts, chance: number, usual: number, facts: RenewalFacts): Ttl {
  const { model, maxIdle } = facts
  const family = sessionKind(facts.sizes)
  // An agent's history soon outweighs the rest of its request.
  const sizes = family === "agent" ? { ...facts.sizes, own: facts.sizes.all, unmarked: 0 } : facts.sizes
  const isBackBy = returnCurve(counts, family, chance)
  const costOf = (ttl: Ttl): number => planRenewals(isBackBy, ttl, { model, sizes, maxIdle }).cost
  // Each return is followed by another pause, so the premium is spread over 1 / chanceOfEnd of them.
  const chanceOfEnd = 1 - returnCurve(counts, family, Math.min(chance, usual))(Math.max(maxIdle, ttlMillis["1h"]))
  return costOf("5m") - costOf("1h") > (model.writeLong - model.write) * sizes.own * chanceOfEnd ? "1h" : "5m"
}

function historyLifetime(counts: Counts, inputs: LifetimeInputs): Omit<Lifetimes, "ttls"> & { readonly ttl: Ttl } {
  const { now, model, previous, isWarm, maxIdle } = inputs
  if (!inputs.isReused) return { ttl: "5m" }
  const gap = previous ? now - previous.at : Infinity
  if (previous && gap < ttlMillis["5m"]) return { ttl: previous.ttl, period: previous.period }

  const ended = previous?.period ? withFamily(previous.period) : []
  const returned = addCounts(
    ...(isPause(gap) ? ended.map(hit) : []),
    ended[0] && maxIdle !== undefined ? pauseHit(ended[0], gap) : {},
  )
  const family = sessionKind(inputs.sizes)
  const start = isPause(gap) ? "paused" : previous ? "resumed" : inputs.hasEarlierCalls ? "changed" : "new"
  const size = Math.floor(Math.log(inputs.sizes.all) / Math.log(3))
  const period = `${family}/${start}/${size}`
  const known = addCounts(counts, returned)
  const usual = chanceOf(known, family, expected[family], 2)
  const chance = chanceOf(known, period, usual, 5)
  const chosen =
    maxIdle === undefined ? lifetimeFor(chance, model) : keptAliveLifetime(known, chance, usual, { ...inputs, maxIdle })
  const learned = addCounts(
    returned,
    ...withFamily(period).map((kind) => trial(counts, kind)),
    maxIdle === undefined ? {} : pauseTrials(counts, family),
  )
  // Changing the lifetime of a cached history would write all of it again, so the choice waits until it is cold.
  return { ttl: previous && isWarm ? previous.ttl : chosen, period, learned }
}

/** How many renewals an idle conversation is worth. An app that asks for them is taken to expect its users back. */
export function chooseRenewals(
  counts: Counts,
  { ttl, period }: Pick<CacheState, "ttl" | "period">,
  facts: RenewalFacts,
): number {
  const family = period?.split("/")[0] ?? sessionKind(facts.sizes)
  const usual = chanceOf(counts, family, expected.keptAlive, 10)
  const chance = period ? chanceOf(counts, period, usual, 5) : usual
  return planRenewals(returnCurve(counts, family, chance), ttl, facts).count
}

/** Chooses each tier's lifetime, and says what this request adds to the counts. */
export function chooseLifetimes(counts: Counts, inputs: LifetimeInputs): Lifetimes {
  if (inputs.isUnsteady) return { ttls: { global: "5m", group: "5m", session: "5m" } }
  const [global, ofGlobal] = sharedLifetime(counts, "global", inputs)
  const [group, ofGroup] = sharedLifetime(counts, "group", inputs)
  const { ttl, period, learned } = historyLifetime(counts, inputs)
  return { ttls: { global, group, session: ttl }, period, learned: addCounts(ofGlobal, ofGroup, learned) }
}
