import { costUsd, type Ttl, ttlMillis, type Usage } from "@warmline/models"
import { type AuditedCall, costOf, idleBefore, tokensIn } from "./audited-call.ts"
import { boundedMap } from "./bounded.ts"
import { type Loss, priceOf, withHit } from "./loss.ts"

/** What each way of keeping entries alive would have saved. A negative saving is a higher bill. */
export interface LifetimeSavings {
  readonly fiveMinutes: number
  readonly hour: number
  /** For the best limit on how long an idle conversation is renewed. */
  readonly keepAlive: { readonly minutes: number; readonly savedUsd: number }
}

/** A keep-alive renews a five-minute entry this often. */
const renewalMs = 270_000
const mostRenewals = 13

function renewalCost(call: AuditedCall): number {
  if (call.lifetime !== ttlMillis["5m"] || call.time === undefined) return 0
  return costOf(call, { read: call.cachedTokens, written: 0, uncached: 0, output: 0 }) ?? 0
}

/** Estimates the bill had every marker asked for five minutes, or for an hour, or had idle entries been renewed. */
export class TtlBills {
  /** How much more each lifetime would have cost than was paid. */
  readonly #more: Record<Ttl, number> = { "5m": 0, "1h": 0 }
  readonly #toolsAndSystems = boundedMap<{ readonly time: number }>(1000)
  /**
   * By the renewals that a pause would have taken: the cost of one renewal of each such pause, and the cost of the
   * expiries among them. The last is for longer pauses, and for those that never end.
   */
  readonly #pauses = Array.from({ length: mostRenewals + 2 }, () => ({ renewalUsd: 0, expiredUsd: 0 }))
  #timed = false

  get savings(): LifetimeSavings {
    let keepAlive = { minutes: 0, savedUsd: 0 }
    for (let limit = 1; limit <= mostRenewals; limit++) {
      const savedUsd = this.#pauses.reduce(
        (sum, { renewalUsd, expiredUsd }, needed) =>
          sum + (needed <= limit ? expiredUsd : 0) - renewalUsd * Math.min(needed, limit),
        0,
      )
      if (savedUsd > keepAlive.savedUsd) keepAlive = { minutes: Math.ceil((limit * renewalMs) / 60_000), savedUsd }
    }
    return { fiveMinutes: -this.#more["5m"], hour: -this.#more["1h"], keepAlive }
  }

  totals(paid: number | null): Record<Ttl, number> | null {
    return paid === null || !this.#timed ? null : { "5m": paid + this.#more["5m"], "1h": paid + this.#more["1h"] }
  }

  add(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss | undefined): void {
    if (!call.cacheRules.usesMarkers || call.time === undefined) return
    this.#timed = true
    const idle = previous ? idleBefore(call, previous) : 0
    this.#addPause(call, previous, idle, loss)
    const long = loss?.why.cause === "expired" && idle < ttlMillis["1h"] ? withHit(call.usage, loss.tokens) : call.usage
    const short = idle >= ttlMillis["5m"] ? this.#afterExpiry(call, call.time) : call.usage
    const paid = costUsd(call.modelInfo, call.usage) ?? 0
    this.#more["1h"] += (costUsd(call.modelInfo, { ...long, writtenLong: long.written }) ?? 0) - paid
    this.#more["5m"] += (costUsd(call.modelInfo, { ...short, writtenLong: 0 }) ?? 0) - paid
    if (call.toolsAndSystem) this.#toolsAndSystems.set(call.toolsAndSystem.key, { time: call.time })
  }

  /** Each call starts a pause that is taken to be endless, until a later call ends it. */
  #addPause(call: AuditedCall, previous: AuditedCall | undefined, idle: number, loss: Loss | undefined): void {
    const endless = this.#pauses[mostRenewals + 1]
    const ended = this.#pauses[Math.floor(Math.max(0, idle) / renewalMs)] ?? endless
    if (!endless || !ended) return
    endless.renewalUsd += renewalCost(call)
    if (!previous?.isCounted || previous.isContinued) return
    const renewal = renewalCost(previous)
    endless.renewalUsd -= renewal
    ended.renewalUsd += renewal
    if (renewal > 0 && loss?.why.cause === "expired") ended.expiredUsd += priceOf(call, loss) ?? 0
  }

  /** The usage after an expiry. The tools and system prompt are still read if other conversations kept them warm. */
  #afterExpiry(call: AuditedCall, time: number): Usage {
    const { toolsAndSystem, usage } = call
    const warm =
      toolsAndSystem &&
      time - (this.#toolsAndSystems.get(toolsAndSystem.key)?.time ?? Number.NEGATIVE_INFINITY) < ttlMillis["5m"]
    const read = warm ? Math.min(usage.read, tokensIn(call, toolsAndSystem.chars)) : 0
    return { ...usage, read, written: usage.written + usage.read - read }
  }
}
