import { tiers } from "@warmline/layout"
import { writePrice } from "@warmline/models"
import type { Change } from "./changes.ts"
import type { DeliveryInput } from "./delivery.ts"
import type { BaselineItem, ToldValue } from "./items.ts"
import { listNotes, type NoteChain } from "./ledger.ts"
import { paceOf } from "./paces.ts"
import { charsUpTo, type PlannerInput, worthThinkingChars, worthwhileChars } from "./planner-input.ts"

// Superseded text is dead: every request pays to read it. It is dropped once that has cost as much as dropping it would.

/** How many further requests dead text is assumed to be read by. */
const lookahead = 4

/**
 * Dead text goes at any price once it is six tenths of all the rest, and longer than about two thousand tokens. The rest
 * is the app's request from the message at `start` on, and `liveChars` of warmline's.
 */
export function isTooMuchDead(
  dead: number,
  { history, frameChars }: PlannerInput,
  start: number,
  liveChars = 0,
): boolean {
  const rest = frameChars + liveChars + charsUpTo(history, history.length) - charsUpTo(history, start)
  return dead > Math.max(2 * worthwhileChars, 0.6 * rest)
}

/** What a baseline or a note holds. */
interface Tally {
  live: number
  dead: number
  /** Its dead characters, each times the requests that read it so. */
  wasted: number
  readonly sections: Set<string>
}

export interface DeadText {
  /** How many characters of the request are dead, if nothing is dropped. */
  readonly chars: number
  /** What to drop, if anything: this note and those after it or, with `baseline`, everything. */
  readonly cut?: NoteChain | "baseline" | undefined
  /** The sections whose text that drops. */
  readonly sections: readonly string[]
}

/** Tallies for the suffixes of a conversation, from its last note back to its baseline. */
function* talliesOf(
  baseline: BaselineItem,
  links: readonly NoteChain[],
  changes: readonly Change[],
  { paces, position }: DeliveryInput,
): Generator<[NoteChain | "baseline", Tally]> {
  /** By section, the request that next told its whole text. */
  const replacedAt = new Map<string, number>()
  for (const { value } of changes) {
    if (!value.edits) replacedAt.set(value.section.name, paceOf(paces, value)?.passingSince ?? position.number)
  }
  const tally: Tally = { live: 0, dead: 0, wasted: 0, sections: new Set() }
  const add = ({ section: { name }, text, chars = text?.length ?? 0, edits }: ToldValue, number: number): void => {
    // An edit makes the lines that it replaces dead, and repeats them, which together is about its own length.
    const diedAt = replacedAt.get(name) ?? (edits ? number : undefined)
    if (!edits) replacedAt.set(name, number)
    if (diedAt === undefined) tally.live += chars
    else {
      tally.dead += chars
      tally.wasted += chars * (position.number - diedAt + 1 + lookahead)
      tally.sections.add(name)
    }
  }
  for (const link of links.toReversed()) {
    for (const value of link.note.values) add(value, link.note.number ?? 0)
    yield [link, tally]
  }
  for (const value of baseline.values) add(value, 0)
  yield ["baseline", tally]
}

/** The blocks before the first that holds dead text stay cached under a new baseline. This is the size of their values. */
function unchangedBlockChars({ values }: BaselineItem, dead: ReadonlySet<string>): number {
  const rank = ({ section }: ToldValue): number => tiers.indexOf(section.tier)
  const first = Math.min(tiers.length - 1, ...values.filter(({ section }) => dead.has(section.name)).map(rank))
  return values.reduce((sum, value) => sum + (rank(value) < first ? (value.text?.length ?? 0) : 0), 0)
}

/** `cachedLength` is how many of the messages the provider still has cached. */
export function weighDeadText(
  {
    baseline,
    notes,
    changes,
    cachedLength,
  }: { baseline: BaselineItem; notes: NoteChain | undefined; changes: readonly Change[]; cachedLength: number },
  delivery: DeliveryInput,
): DeadText {
  const { history, model, now, reasoningIsFragile } = delivery.input
  const { start, previous, holdsLoopReasoning, isRepeat } = delivery.position
  // A cut loses the bound thinking after it. To err towards not cutting, the cache counts as lost from the first block.
  const sentThinkingFrom = start + (previous?.item.thinkingFrom ?? 0)
  const firstThinking = history.findIndex(({ thinking }, index) => thinking && index >= sentThinkingFrom)
  const safeLength = reasoningIsFragile && model.bindsThinking && firstThinking >= 0 ? firstThinking : Infinity

  const write = writePrice(model, previous?.item.cache.ttl ?? "5m")
  let best: Pick<DeadText, "cut" | "sections"> & { readonly gain: number } = { gain: 0, sections: [] }
  let total: Tally | undefined
  for (const [cut, tally] of talliesOf(baseline, listNotes(notes), changes, delivery)) {
    total = tally
    if (tally.dead < worthThinkingChars) continue
    const entry = cut === "baseline" ? undefined : cut.note.entry
    const kept = entry && now < entry.expires && start + entry.length <= safeLength ? start + entry.length : start
    const live = tally.live - (cut === "baseline" ? unchangedBlockChars(baseline, tally.sections) : 0)
    const rewritten =
      cachedLength === 0 ? 0 : Math.max(0, charsUpTo(history, cachedLength) - charsUpTo(history, kept)) + live
    if (rewritten > 0 && tally.dead < worthwhileChars) continue
    // Where nothing is cached, the dead text would be written again.
    const gain = tally.wasted * model.read + (cachedLength === 0 ? tally.dead : 0) - rewritten * (write - model.read)
    if (gain > best.gain) best = { gain, cut, sections: [...tally.sections] }
  }

  const { dead = 0, live = 0, sections = [] } = total ?? {}
  if (holdsLoopReasoning || isRepeat) return { chars: dead, sections: [] }
  const pending = changes.reduce((sum, { wording }) => sum + wording.length, 0)
  const isTooMuch = isTooMuchDead(dead, delivery.input, start, live + pending)
  return { chars: dead, ...(isTooMuch && !best.cut ? { cut: "baseline", sections: [...sections] } : best) }
}
