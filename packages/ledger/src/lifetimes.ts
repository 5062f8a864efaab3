import type { Tier } from "@warmline/layout"
import { estimateTokens, type Model, type Ttl, ttlMillis } from "@warmline/models"
import { addCounts, type Counts, chanceOf, hit, trial } from "./habits.ts"
import type { CacheState } from "./planner-state.ts"

// A prefix is used for a period, which ends when it is left alone for five minutes. The hour pays where enough periods
// are followed by a return within it. Until the registry has seen such returns, everything gets five minutes.

/** A cache entry is renewed this long before it would expire. */
export const renewalMargin = 30_000

/** A request's size in characters. */
export interface Sizes {
  readonly tools: number
  /** What no other conversation keeps cached: the session block and the history. */
  readonly own: number
  readonly all: number
}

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
  /** Pauses will be bridged by renewals. */
  readonly isKeptAlive: boolean
}

export interface Lifetimes {
  readonly ttls: Readonly<Record<Tier, Ttl>>
  /** The kind of period that the conversation is in. */
  readonly period?: string | undefined
  readonly learned?: Counts | undefined
}

const expected = { shared: 0.2, tenant: 0.7, agent: 0.3, chat: 0.05 }

const isPause = (gap: number): boolean => gap >= ttlMillis["5m"] && gap < ttlMillis["1h"]

/**
 * The long lifetime costs its premium on every token now. The short one costs nothing now, and if a pause comes, the
 * token is written again at the long price where it could have been read.
 */
function lifetimeFor(chance: number, { read, write, writeLong }: Model): Ttl {
  return chance * (writeLong - read) > writeLong - write ? "1h" : "5m"
}

/** Whether even a full hour of renewals costs less than the long lifetime's premium. */
function renewalsAreCheaper({ read, write, writeLong }: Model): boolean {
  return read * (ttlMillis["1h"] / (ttlMillis["5m"] - renewalMargin)) < writeLong - write
}

/** Agents and chats pause differently, so each is learned apart. */
export function sessionKind({ tools, all }: Sizes): "agent" | "chat" {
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
  const servesTenants = tier === "group" && isShared && (counts["group trials"] ?? 0) > 0
  const [prior, weight] = servesTenants ? [expected.tenant, 20] : [expected.shared, 3]
  const ttl = lifetimeFor(chanceOf(addCounts(counts, returned), tier, prior, weight), model)
  if (gap >= ttlMillis["5m"]) return [ttl, addCounts(returned, trial(counts, tier))]
  return [ttl, tier === "group" && tier in idle && !previous && !isShared ? { "group shared": 1 } : {}]
}

/** A period counts for its own kind, such as `agent/new/11` by its start and size, and for its family, from which a rare kind takes after. */
const withFamily = (period: string): string[] => [period.split("/")[0] as string, period]

function historyLifetime(counts: Counts, inputs: LifetimeInputs): Omit<Lifetimes, "ttls"> & { readonly ttl: Ttl } {
  const { now, model, previous, isWarm } = inputs
  if (!inputs.isReused) return { ttl: "5m" }
  const gap = previous ? now - previous.at : Infinity
  if (previous && gap < ttlMillis["5m"]) return { ttl: previous.ttl, period: previous.period }

  const returned = addCounts(...(previous?.period && isPause(gap) ? withFamily(previous.period).map(hit) : []))
  const family = sessionKind(inputs.sizes)
  const start = isPause(gap) ? "paused" : previous ? "resumed" : inputs.hasEarlierCalls ? "changed" : "new"
  const size = Math.floor(Math.log(inputs.sizes.all) / Math.log(3))
  const period = `${family}/${start}/${size}`
  const known = addCounts(counts, returned)
  const chance = chanceOf(known, period, chanceOf(known, family, expected[family], 2), 5)
  const chosen = inputs.isKeptAlive && renewalsAreCheaper(model) ? "5m" : lifetimeFor(chance, model)
  const learned = addCounts(returned, ...withFamily(period).map((kind) => trial(counts, kind)))
  // Changing the lifetime of a cached history would write all of it again, so the choice waits until it is cold.
  return { ttl: previous && isWarm ? previous.ttl : chosen, period, learned }
}

/** The chance that a conversation which has been idle for five minutes comes back soon, as a keep-alive should reckon it. */
export function chanceOfReturn(counts: Counts, sizes: Sizes): number {
  return Math.min(expected.agent, chanceOf(counts, sessionKind(sizes), expected.agent, 30))
}

/** Chooses each tier's lifetime, and says what this request adds to the counts. */
export function chooseLifetimes(counts: Counts, inputs: LifetimeInputs): Lifetimes {
  if (inputs.isUnsteady) return { ttls: { global: "5m", group: "5m", session: "5m" } }
  const [global, ofGlobal] = sharedLifetime(counts, "global", inputs)
  const [group, ofGroup] = sharedLifetime(counts, "group", inputs)
  const { ttl, period, learned } = historyLifetime(counts, inputs)
  return { ttls: { global, group, session: ttl }, period, learned: addCounts(ofGlobal, ofGroup, learned) }
}
