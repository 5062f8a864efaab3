import { costUsd } from "@warmline/models"
import type { CallRecord } from "../records/record.ts"
import type { SectionState } from "../records/sent-request.ts"
import type { TurnRecord } from "../records/turn-record.ts"
import { bounded } from "./bounded.ts"
import { type Call, tokensIn } from "./call.ts"
import { addUsd, type SectionReport } from "./findings.ts"
import { firstChangedBaselineBlock } from "./head-changes.ts"

type Row = { -readonly [Key in keyof SectionReport]: SectionReport[Key] }

/** What a session's sections last held. */
interface Held {
  readonly digests: Map<string, string>
  /** Whether a section that is absent from `digests` is known to have had no text. */
  complete: boolean
  resets: number
}

export interface Change extends SectionState {
  readonly change: "edited" | "added" | "removed"
}

/** What `tokens` cost to write above the price of reading them, at this call's prices. */
function premium(call: Call, written: number, read: number): number | null {
  const { usage, facts } = call
  const long = (usage.writtenLong ?? 0) > usage.written / 2 ? written : 0
  const other = {
    ...usage,
    written: usage.written + written,
    writtenLong: (usage.writtenLong ?? 0) + long,
    read: usage.read + read,
  }
  const paid = costUsd(facts, usage)
  return paid === null ? null : (costUsd(facts, other) ?? 0) - paid
}

/** The earlier notes that a call still carries. A new baseline drops them all, and a cut those of its sections. */
function keptNotes({ delivery, head }: Call, previous: Call | undefined): Call["notes"] {
  if (!delivery?.continued || !previous?.notes) return undefined
  if (firstChangedBaselineBlock(previous.head?.system ?? [], head?.system ?? []) !== undefined) return undefined
  if (delivery.rewritten.length === 0) return previous.notes
  const kept = new Map(previous.notes)
  for (const name of delivery.rewritten) kept.delete(name)
  return kept
}

/** Follows each section through the records: its changes, its notes and its breaks. */
export class Sections {
  readonly #rows = new Map<string, Row>()
  readonly #held = bounded<Held>(50_000)

  get rows(): SectionReport[] {
    return [...this.#rows.values()]
      .map((row) => ({ ...row }))
      .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.breaks - a.breaks || b.changes - a.changes)
  }

  blame(name: string, cost: number | null): void {
    const row = this.#row(name)
    row.breaks++
    row.costUsd = addUsd(row.costUsd, cost)
  }

  /**
   * The changes of a turn that broke the cache: all of them, unless a clear or a compact came between.
   * A session that has called through an adapter is judged by those calls, in which a change may have been a note.
   */
  turn(record: TurnRecord, counted: boolean): readonly Change[] {
    const sessionKey = JSON.stringify(record.session)
    if (this.#held.get(sessionKey)) return []
    const key = `turn${sessionKey}`
    // A count of quiet turns can arrive late from another worker, and says nothing new.
    if (!record.full && record.sections.length === 0) {
      if (counted) for (const [name, digest] of this.#held.get(key)?.digests ?? []) if (digest) this.#row(name)
      return []
    }
    const before = this.#held.get(key)?.resets
    const resets = record.reset?.count ?? 0
    const changes = this.#follow(key, record.sections, record.full, resets, counted)
    return before === resets ? changes : []
  }

  call(record: CallRecord, call: Call, previous: Call | undefined, counted: boolean): void {
    const { delivery } = record
    const laidOut = call.head?.system.flatMap(({ sections = [] }) => sections) ?? []
    if (!delivery && laidOut.length === 0) return
    const current = new Map([...laidOut, ...(delivery?.current ?? [])].map((section) => [section.name, section]))
    // A keep-alive repeats an old request, which says nothing of the current values.
    const changes = call.purpose ? [] : this.#follow(call.sessionKey, [...current.values()], true, 0, counted)
    call.notes = keptNotes(call, previous)
    if (counted) for (const [name, tokens] of call.notes ?? []) this.#save(name, premium(call, 0, -tokens))
    const notes = call.purpose ? [] : (delivery?.notes ?? [])
    const carried = new Map(notes.length > 0 ? call.notes : undefined)
    if (notes.length > 0) call.notes = carried
    for (const { section, chars } of notes) {
      const tokens = call.tip ? tokensIn(call, chars) : Math.ceil(chars / 4)
      carried.set(section, (carried.get(section) ?? 0) + tokens)
      if (!counted) continue
      const row = this.#row(section)
      // The first record of a fork, or the first that was kept, has nothing to be compared with.
      if (changes === noHistory) row.changes++
      row.notes++
      row.noteTokens += tokens
      const spared = this.#spared(call, section) / notes.length
      this.#save(section, premium(call, spared - tokens, -spared))
    }
  }

  /** The tokens that were read and would not have been, had the section been rewritten in place. */
  #spared(call: Call, name: string): number {
    const { tools = [], system = [] } = call.head ?? {}
    const block = system.findIndex(({ sections }) => sections?.some((section) => section.name === name))
    const before = [...tools, ...system.slice(0, block === -1 ? undefined : block)]
    return Math.max(
      0,
      call.usage.read -
        tokensIn(
          call,
          before.reduce((sum, part) => sum + part.chars, 0),
        ),
    )
  }

  #save(name: string, amount: number | null): void {
    const row = this.#row(name)
    row.savedUsd = addUsd(row.savedUsd, amount)
  }

  #follow(
    key: string,
    sections: readonly SectionState[],
    full: boolean,
    resets: number,
    counted: boolean,
  ): readonly Change[] {
    const known = this.#held.get(key)
    const held = known ?? { digests: new Map<string, string>(), complete: false, resets }
    const listed = new Set(sections.map(({ name }) => name))
    const gone = full ? [...held.digests.keys()].filter((name) => !listed.has(name)) : []
    const changes: Change[] = []
    for (const section of [...sections, ...gone.map((name): SectionState => ({ name, digest: "" }))]) {
      const { name, digest } = section
      const old = held.digests.get(name) ?? (held.complete ? "" : digest)
      held.digests.set(name, digest)
      if (!counted || (old === "" && digest === "" && !listed.has(name))) continue
      const row = this.#row(name)
      if (section.reason !== undefined) row.reason = section.reason
      if (old === digest) continue
      row.changes++
      changes.push({
        ...section,
        reason: row.reason,
        change: old === "" ? "added" : digest === "" ? "removed" : "edited",
      })
    }
    held.complete ||= full
    held.resets = resets
    if (known) return changes
    this.#held.set(key, held)
    return noHistory
  }

  #row(name: string): Row {
    const row = this.#rows.get(name) ?? {
      name,
      changes: 0,
      breaks: 0,
      costUsd: 0,
      notes: 0,
      noteTokens: 0,
      savedUsd: 0,
    }
    this.#rows.set(name, row)
    return row
  }
}

const noHistory: readonly Change[] = []
