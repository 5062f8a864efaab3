import { type AuditedCall, costOf, type SectionText, tokensIn } from "./audited-call.ts"
import { addUsd, type DeadText } from "./findings.ts"
import { firstChangedBaselineBlock } from "./prompt-changes.ts"

/** Old values of a section that is shorter than this, such as a clock, are the normal price of keeping it fresh. */
const smallSectionChars = 1000
/** A call's dead text counts once it reaches both of these. */
const floor = { tokens: 2000, shareOfInput: 0.1 }

/** What the predecessor's notes left in this call's history. A new baseline drops it all, and a cut some sections'. */
export function stillCarried<Value>(
  { delivery, toolsAndSystem }: AuditedCall,
  previous: AuditedCall | undefined,
  bySection: ReadonlyMap<string, Value> | undefined,
): ReadonlyMap<string, Value> | undefined {
  if (!delivery?.continued || !bySection) return undefined
  const changed = firstChangedBaselineBlock(previous?.toolsAndSystem?.system ?? [], toolsAndSystem?.system ?? [])
  if (changed !== undefined) return undefined
  if (delivery.rewritten.length === 0) return bySection
  return new Map([...bySection].filter(([name]) => !delivery.rewritten.includes(name)))
}

/** Records give no size for one section of a block, so it is taken to be as long as the note that replaces it. */
function inBaseline(call: AuditedCall, section: string, noteChars: number): SectionText {
  const block = call.toolsAndSystem?.system.find(({ sections }) => sections?.some(({ name }) => name === section))
  return { noteChars: 0, liveChars: Math.min(noteChars, block?.chars ?? 0), deadChars: 0, smallDeadChars: 0 }
}

/** How much of each noted section's text this call carries. */
export function sectionTextOf(call: AuditedCall, previous: AuditedCall | undefined): AuditedCall["sectionText"] {
  const carried = stillCarried(call, previous, previous?.sectionText)
  if (!call.delivery?.notes.length) return carried
  const texts = new Map(carried)
  for (const { section, chars, as } of call.delivery.notes) {
    if (as === "passing") continue
    const text = { ...(texts.get(section) ?? inBaseline(call, section, chars)) }
    if (as !== "diff") {
      text[text.liveChars < smallSectionChars ? "smallDeadChars" : "deadChars"] += text.liveChars
      text.liveChars = 0
    }
    text.liveChars += chars
    text.noteChars += chars
    texts.set(section, text)
  }
  return texts
}

/** The dead characters of each large section. The record's own total is used where it has one. */
function deadChars({ sectionText, delivery }: AuditedCall): Array<readonly [string | undefined, number]> {
  const texts = [...(sectionText ?? [])]
  const estimates = texts.flatMap(([name, text]) => (text.deadChars > 0 ? [[name, text.deadChars] as const] : []))
  if (delivery?.deadChars === undefined) return estimates
  const stated = Math.max(0, delivery.deadChars - texts.reduce((sum, [, text]) => sum + text.smallDeadChars, 0))
  const estimated = estimates.reduce((sum, [, chars]) => sum + chars, 0)
  return estimated === 0
    ? [[undefined, stated]]
    : estimates.map(([name, chars]) => [name, (chars * stated) / estimated])
}

/** Sums what calls paid to read text that a later note had replaced. */
export class DeadTextTotals {
  readonly #rows = new Map<string | undefined, DeadText>()

  get rows(): DeadText[] {
    return [...this.#rows.values()].sort((a, b) => b.tokens - a.tokens)
  }

  /** Gives what this call paid. Only the read price counts: where the text was written again, a break has the rest. */
  add(call: AuditedCall): number | null {
    if (!call.delivery) return 0
    const sections = deadChars(call)
    const chars = sections.reduce((sum, [, chars]) => sum + chars, 0)
    const tokens = call.lastMessage ? tokensIn(call, chars) : Math.ceil(chars / 4)
    const { read, written, uncached } = call.usage
    if (tokens < Math.max(floor.tokens, (read + written + uncached) * floor.shareOfInput)) return 0
    const cost = costOf(call, { read: tokens, written: 0, uncached: 0, output: 0 })
    for (const [section, own] of sections) {
      const sum = this.#rows.get(section) ?? { ...(section && { section }), calls: 0, tokens: 0, costUsd: 0 }
      this.#rows.set(section, {
        ...sum,
        calls: sum.calls + 1,
        tokens: sum.tokens + Math.round((tokens * own) / chars),
        costUsd: addUsd(sum.costUsd, cost && (cost * own) / chars),
      })
    }
    return cost
  }
}
