import { sharedFraction } from "../records/lines.ts"
import type { BlockRecord } from "../records/record.ts"
import { bounded, remember } from "./bounded.ts"
import { type Call, isLive, markersOnly, sameSetup, tokensIn } from "./call.ts"
import { addUsd, type Stranded } from "./findings.ts"
import { ownBlockChanges, sectionChanges } from "./head-changes.ts"
import { type Loss, priceOf, startedTogether, tolerance } from "./judge.ts"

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
export class Strangers {
  readonly #openings = bounded<Call[]>(1000)
  readonly #stranded = new Map<string, Stranded>()

  get stranded(): Stranded[] {
    return [...this.#stranded.values()].sort((a, b) => b.tokens - a.tokens)
  }

  /** Gives the loss if the call raced another to write the same prefix. */
  open(call: Call, counted: boolean): Loss | undefined {
    if (!call.head) return undefined
    const key = `${call.head.toolsKey} ${call.model}`
    const others = this.#openings.get(key) ?? []
    const rival = others.find(
      (other) => other.usage.written > 0 && sameSetup(other, call) && startedTogether(other, call),
    )
    const neighbour = others.find((other) => isLive(other, call))
    if (counted && neighbour && !others.some((other) => other.head?.key === call.head?.key))
      this.#compare(neighbour, call)
    remember(this.#openings, key, call, 8)
    return rival && this.#raced(rival, call)
  }

  #raced(rival: Call, call: Call): Loss | undefined {
    const marker = rival.request?.markers.findLast(({ area }) => area !== "messages")
    const { tools = [], system = [] } = call.head ?? {}
    const marked =
      marker?.area === "tools"
        ? tools.slice(0, marker.index + 1)
        : [...tools, ...system.slice(0, (marker?.index ?? -1) + 1)]
    const head = marker
      ? tokensIn(
          call,
          marked.reduce((sum, part) => sum + part.chars, 0),
        )
      : 0
    const shared = rival.tip?.prefix === call.tip?.prefix ? rival.cached : head
    const tokens = Math.min(shared - call.usage.read, call.usage.written)
    // The rival must have been cold too, or the entry was there to be read.
    const lost =
      shared >= call.facts.minimum &&
      rival.usage.read < shared / 2 &&
      tokens > Math.max(shared / 2, tolerance(call, shared, true))
    return lost ? { why: { cause: "parallel-start" }, tokens } : undefined
  }

  #compare(neighbour: Call, call: Call): void {
    const [before = [], after = []] = [neighbour.head?.system, call.head?.system]
    const changes = [...ownBlockChanges(before, after), ...sectionChanges(before, after)]
    const index = changes.reduce((first, { at }) => Math.min(first, at?.index ?? 0), Number.POSITIVE_INFINITY)
    const earliest = changes.filter(({ at }) => at?.index === index)
    if (earliest.length === 0 || (markersOnly(call) && call.usage.written === 0)) return
    const tokens = Math.min(tokensIn(call, sharedChars(before, after, index)), call.usage.written + call.usage.uncached)
    if (tokens < call.facts.minimum) return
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
