import { type AuditedCall, isLive, writePremium } from "./audited-call.ts"
import { boundedMap } from "./bounded.ts"
import { addUsd, type UnreadWrites } from "./findings.ts"
import type { Loss } from "./loss.ts"
import type { LateWaste } from "./totals.ts"

/** A smaller unread write is within the error of the estimates. */
const leastTokens = 1024
/** Calls count as one-shot when at least this many, and this share of an app's conversations, ended unread. */
const oneShot = { calls: 3, share: 0.75 }

/** A write that no later call read. Its `costUsd` leaves out what a break has been charged for. */
interface UnreadWrite extends LateWaste {
  readonly tokens: number
  readonly premiumUsd: number | null
}

/** The first calls of one app's conversations. An app is known by its model and its tools. */
interface Starts {
  count: number
  /** The latest. How much of its write others can share shows only in what the next one reads. */
  latest: AuditedCall | undefined
  readonly unread: Set<UnreadWrite>
}

function unreadWrite(call: AuditedCall, tokens: number, outsideBreaks = tokens): UnreadWrite {
  const { conversation, time, model } = call
  const premiumUsd = writePremium(call, tokens)
  return { conversation, time, model, tokens, premiumUsd, costUsd: premiumUsd && (premiumUsd * outsideBreaks) / tokens }
}

/**
 * Finds the cache writes that an app makes again and again and never reads. A single one is left alone: the last
 * call of every conversation writes for a next call that never comes, and so does one whose message the user edits.
 */
export class UnreadWriteFinder {
  readonly #apps = boundedMap<Starts>(1000)
  readonly #repeated = new Set<UnreadWrite>()
  /** For a first call that nothing has continued yet, the way to take its write off the list. */
  readonly #listed = new WeakMap<AuditedCall, () => void>()
  /** For a call whose predecessor's write went unread, that write. */
  readonly #missedBy = new WeakMap<AuditedCall, UnreadWrite>()

  add(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss | undefined): void {
    if (previous) this.#continues(call, previous, loss)
    // Without a request or a session, a call that continues another looks like a first call.
    else if (!call.purpose && (call.request || call.session)) this.#starts(call)
  }

  forget(): void {
    this.#apps.clear()
    this.#repeated.clear()
  }

  summarise(): { writes: readonly LateWaste[]; totals: UnreadWrites } {
    const oneShots = [...this.#apps.values()].flatMap(({ count, unread }) =>
      unread.size >= Math.max(oneShot.calls, (count - 1) * oneShot.share) ? [...unread] : [],
    )
    const writes = [...this.#repeated, ...oneShots]
    const sum = (field: "costUsd" | "premiumUsd"): number | null =>
      writes.reduce<number | null>((sum, write) => addUsd(sum, write[field]), 0)
    const tokens = writes.reduce((sum, write) => sum + write.tokens, 0)
    return { writes, totals: { calls: writes.length, tokens, premiumUsd: sum("premiumUsd"), costUsd: sum("costUsd") } }
  }

  #continues(call: AuditedCall, previous: AuditedCall, loss: Loss | undefined): void {
    if (previous.isContinued) return
    this.#listed.get(previous)?.()
    const unread = previous.cachedTokens - call.usage.read
    const tokens = Math.min(unread, previous.usage.written)
    if (tokens < leastTokens || !previous.isCounted || call.blind || call.server || previous.server) return
    if (!isLive(previous, call) || loss?.why.cause === "compaction") return
    const outsideBreaks = Math.min(previous.usage.written - previous.lostTokens, unread - (loss?.tokens ?? 0))
    const write = unreadWrite(previous, tokens, Math.max(0, outsideBreaks))
    if (write.premiumUsd === 0) return
    this.#missedBy.set(call, write)
    const before = this.#missedBy.get(previous)
    if (before) this.#repeated.add(before).add(write)
  }

  #starts(call: AuditedCall): void {
    if (!call.isCounted) return
    const key = `${call.toolsAndSystem?.toolsKey} ${call.model}`
    const app = this.#apps.get(key) ?? { count: 0, latest: undefined, unread: new Set() }
    this.#apps.set(key, app)
    const { latest } = app
    app.count++
    app.latest = call
    if (!latest || latest.isContinued) return
    const tokens = Math.min(latest.usage.written - latest.lostTokens, latest.cachedTokens - call.usage.read)
    const write = tokens >= leastTokens && unreadWrite(latest, tokens)
    if (!write || write.premiumUsd === 0) return
    app.unread.add(write)
    this.#listed.set(latest, () => app.unread.delete(write))
  }
}
