import type { Tier } from "@warmline/layout"
import type { Model } from "@warmline/models"
import { estimateTokens, type Ttl, ttlMillis } from "@warmline/models"
import type { CacheState } from "./items.ts"
import { isPause, type Pauses, renewalMargin } from "./pauses.ts"

/** A request's size in characters. */
export interface Sizes {
  readonly tools: number
  /** What no other conversation keeps cached: the session block and the history. */
  readonly own: number
  readonly all: number
}

export interface Circumstances {
  readonly session: string
  readonly now: number
  readonly model: Model
  /** What the conversation's previous request left in the cache, and whether this one starts with the same bytes. */
  readonly previous: CacheState | undefined
  readonly intact: boolean
  /** The tools or the system prompt are not those of the previous request. */
  readonly reframed: boolean
  /** The session has sent other histories. */
  readonly hasEarlierCalls: boolean
  /** Digests of the prefixes that end with each shared block. */
  readonly shared: Readonly<Partial<Record<Tier, string>>>
  readonly sizes: Sizes
  /** When a keep-alive last renewed what the previous request left. */
  readonly renewed: number | undefined
  /** Pauses will be bridged by renewals. */
  readonly keepAlive: boolean
}

export interface Lifetimes extends Pick<CacheState, "spell"> {
  readonly ttls: Readonly<Record<Tier, Ttl>>
}

/** What to expect before anything has been seen: the chance of a pause that only the long lifetime bridges. */
const expected = { shared: 0.7, agent: 0.55, chat: 0.15 }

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

/** Chooses each tier's lifetime from the pauses seen so far and, unless `learn` is off, adds this request to them. */
export function chooseLifetimes(pauses: Pauses, facts: Circumstances, learn: boolean): Lifetimes {
  const { session, now, model, previous, intact, shared } = facts
  const follow = (key: string, kind: string, gap: number | undefined): void => {
    if (learn && (gap === undefined || !pauses.use(key, kind, now, gap))) pauses.begin(key, kind, now)
  }
  const tier = (name: Tier): Ttl => {
    const key = shared[name]
    if (key !== undefined) follow(key, name, pauses.idle(key, now))
    return lifetimeFor(pauses.chance(name, expected.shared, now), model)
  }
  const family = sessionKind(facts.sizes)
  const gap = previous ? now - previous.at : Infinity
  if (facts.keepAlive) follow(session, `idle ${family}`, previous && gap)
  // A prompt that has just changed may change again before anything reads it.
  if (facts.reframed) return { ttls: { global: "5m", group: "5m", session: "5m" } }

  const tiers = { global: tier("global"), group: tier("group") }
  const spell = intact ? previous?.spell : undefined
  const goesOn = spell && (!learn || pauses.use(`${session}${spell.since}`, spell.kind, now, gap))
  // Changing the lifetime of a cached history would write all of it again, so the choice waits until it is cold.
  if (previous && intact && now - (facts.renewed ?? previous.at) < ttlMillis[previous.ttl]) {
    return { spell: goesOn ? spell : undefined, ttls: { ...tiers, session: previous.ttl } }
  }
  const paused = isPause(gap)
  const start = intact ? "resumed" : facts.hasEarlierCalls ? "changed" : "new"
  const size = Math.floor(Math.log(Math.max(facts.sizes.all, 1)) / Math.log(3))
  const kind = paused ? `paused ${family}/${size}` : `${family}/${start}/${size}`
  const chance = pauses.chance(kind, expected[family] + (paused ? 0.15 : 0), now)
  if (learn) pauses.begin(`${session}${now}`, kind, now)
  return {
    spell: { kind, since: now },
    ttls: { ...tiers, session: facts.keepAlive && renewalsAreCheaper(model) ? "5m" : lifetimeFor(chance, model) },
  }
}
