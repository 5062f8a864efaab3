import { sharedFraction } from "../records/line-hashes.ts"
import type { BlockRecord } from "../records/record.ts"
import { type AuditedCall, isLive, markersOnly, sameSetup, tokensIn } from "./audited-call.ts"
import { boundedMap, pushRecent } from "./bounded.ts"
import { addUsd, type Stranded } from "./findings.ts"
import { ignoredLoss, type Loss, priceOf, startedTogether } from "./loss.ts"
import { ownBlockChanges, sectionChanges } from "./prompt-changes.ts"

/** The characters of `after` that `before` has too, from block `index` on. */
function sharedChars(before: readonly BlockRecord[], after: readonly BlockRecord[], index: number): number {
  const known = new Set(before.map(({ hash }) => hash))
  let chars = 0
  for (const [at, { hash, lines, chars: size }] of after.entries()) {
    const theirs = before[at]?.lines
    if (at < index) continue
    if (known.has(hash)) chars += size
    else if (lines && theirs) chars += size * sharedFraction(theirs, lines)
  }
  return chars
}

/** Compares the first call of a conversation with those of other conversations. */
export class ConversationStarts {
  readonly #openings = boundedMap<AuditedCall[]>(1000)
  readonly #stranded = new Map<string, Stranded>()

  get stranded(): Stranded[] {
    return [...this.#stranded.values()].sort((a, b) => b.tokens - a.tokens)
  }

  /** Gives the loss if the call raced another to write the same prefix. */
  open(call: AuditedCall, counted: boolean): Loss | undefined {
    if (!call.toolsAndSystem) return undefined
    const key = `${call.toolsAndSystem.toolsKey} ${call.model}`
    const others = this.#openings.get(key) ?? []
    const racer = others.find(
      (other) => other.usage.written > 0 && sameSetup(other, call) && startedTogether(other, call),
    )
    const otherStart = others.find((other) => isLive(other, call))
    if (counted && otherStart && !others.some((other) => other.toolsAndSystem?.key === call.toolsAndSystem?.key))
      this.#compare(otherStart, call)
    pushRecent(this.#openings, key, call, 8)
    return racer && this.#raced(racer, call)
  }

  #raced(racer: AuditedCall, call: AuditedCall): Loss | undefined {
    const marker = racer.request?.markers.findLast(({ area }) => area !== "messages")
    const { tools = [], system = [] } = call.toolsAndSystem ?? {}
    const marked =
      marker?.area === "tools"
        ? tools.slice(0, marker.index + 1)
        : [...tools, ...system.slice(0, (marker?.index ?? -1) + 1)]
    const toolsAndSystem = marker
      ? tokensIn(
          call,
          marked.reduce((sum, part) => sum + part.chars, 0),
        )
      : 0
    const shared = racer.lastMessage?.prefix === call.lastMessage?.prefix ? racer.cachedTokens : toolsAndSystem
    const tokens = Math.min(shared - call.usage.read, call.usage.written)
    // The rival must have been cold too, or the entry was there to be read.
    const lost =
      shared >= call.modelInfo.minimum &&
      racer.usage.read < shared / 2 &&
      tokens > Math.max(shared / 2, ignoredLoss(call, shared, true))
    return lost ? { why: { cause: "parallel-start" }, tokens, racer } : undefined
  }

  #compare(otherStart: AuditedCall, call: AuditedCall): void {
    const [before = [], after = []] = [otherStart.toolsAndSystem?.system, call.toolsAndSystem?.system]
    const changes = [...ownBlockChanges(before, after), ...sectionChanges(before, after)]
    const index = changes.reduce((first, { at }) => Math.min(first, at?.index ?? 0), Number.POSITIVE_INFINITY)
    const earliest = changes.filter(({ at }) => at?.index === index)
    if (earliest.length === 0 || (markersOnly(call) && call.usage.written === 0)) return
    const tokens = Math.min(tokensIn(call, sharedChars(before, after, index)), call.usage.written + call.usage.uncached)
    if (tokens < call.modelInfo.minimum) return
    const cost = priceOf(call, { why: { cause: "system" }, tokens })
    // Each section that differs in that block would strand the same text.
    for (const { at = { area: "system" } as const, section } of earliest) {
      const key = JSON.stringify([at, section])
      const sum = this.#stranded.get(key) ?? {
        at,
        ...(section && { section }),
        conversations: 0,
        tokens: 0,
        costUsd: 0,
      }
      this.#stranded.set(key, {
        ...sum,
        conversations: sum.conversations + 1,
        tokens: sum.tokens + Math.round(tokens / earliest.length),
        costUsd: addUsd(sum.costUsd, cost && cost / earliest.length),
      })
    }
  }
}
