import { costUsd, type Ttl, ttlMillis, type Usage } from "@warmline/models"
import { type AuditedCall, idleBefore, tokensIn } from "./audited-call.ts"
import { boundedMap } from "./bounded.ts"
import { type Loss, withHit } from "./loss.ts"

/** Estimates the bill had every marker asked for five minutes, and had every marker asked for an hour. */
export class TtlBills {
  /** How much more each lifetime would have cost than was paid. */
  readonly #more: Record<Ttl, number> = { "5m": 0, "1h": 0 }
  readonly #toolsAndSystems = boundedMap<{ readonly time: number }>(1000)
  #timed = false

  totals(paid: number | null): Record<Ttl, number> | null {
    return paid === null || !this.#timed ? null : { "5m": paid + this.#more["5m"], "1h": paid + this.#more["1h"] }
  }

  add(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss | undefined): void {
    if (!call.cacheRules.usesMarkers || call.time === undefined) return
    this.#timed = true
    const idle = previous ? idleBefore(call, previous) : 0
    const long = loss?.why.cause === "expired" && idle < ttlMillis["1h"] ? withHit(call.usage, loss.tokens) : call.usage
    const short = idle >= ttlMillis["5m"] ? this.#afterExpiry(call, call.time) : call.usage
    const paid = costUsd(call.modelInfo, call.usage) ?? 0
    this.#more["1h"] += (costUsd(call.modelInfo, { ...long, writtenLong: long.written }) ?? 0) - paid
    this.#more["5m"] += (costUsd(call.modelInfo, { ...short, writtenLong: 0 }) ?? 0) - paid
    if (call.toolsAndSystem) this.#toolsAndSystems.set(call.toolsAndSystem.key, { time: call.time })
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
