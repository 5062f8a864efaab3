import { costUsd, type Ttl, ttlMillis, type Usage } from "@warmline/models"
import { bounded } from "./bounded.ts"
import { type Call, idleBefore, tokensIn } from "./call.ts"
import { type Loss, withHit } from "./judge.ts"

/** Estimates the bill had every marker asked for five minutes, and had every marker asked for an hour. */
export class TtlBills {
  /** Each is the difference from what was paid. */
  readonly #more: Record<Ttl, number> = { "5m": 0, "1h": 0 }
  readonly #heads = bounded<{ readonly time: number }>(1000)
  #timed = false

  totals(paid: number | null): Record<Ttl, number> | null {
    return paid === null || !this.#timed ? null : { "5m": paid + this.#more["5m"], "1h": paid + this.#more["1h"] }
  }

  add(call: Call, previous: Call | undefined, loss: Loss | undefined): void {
    if (!call.cacheRules.usesMarkers || call.time === undefined) return
    this.#timed = true
    const idle = previous ? idleBefore(call, previous) : 0
    const long = loss?.why.cause === "expired" && idle < ttlMillis["1h"] ? withHit(call.usage, loss.tokens) : call.usage
    const short = idle >= ttlMillis["5m"] ? this.#afterExpiry(call, call.time) : call.usage
    const paid = costUsd(call.facts, call.usage) ?? 0
    this.#more["1h"] += (costUsd(call.facts, { ...long, writtenLong: long.written }) ?? 0) - paid
    this.#more["5m"] += (costUsd(call.facts, { ...short, writtenLong: 0 }) ?? 0) - paid
    if (call.head) this.#heads.set(call.head.key, { time: call.time })
  }

  /** Only a head that other conversations kept warm would still have been read. */
  #afterExpiry(call: Call, time: number): Usage {
    const { head, usage } = call
    const warm = head && time - (this.#heads.get(head.key)?.time ?? Number.NEGATIVE_INFINITY) < ttlMillis["5m"]
    const read = warm ? Math.min(usage.read, tokensIn(call, head.chars)) : 0
    return { ...usage, read, written: usage.written + usage.read - read }
  }
}
