import { costUsd } from "@warmline/models"
import type { CallRecord } from "../records/record.ts"
import type { SectionState } from "../records/sent-request.ts"
import type { TurnRecord } from "../records/turn-record.ts"
import { type AuditedCall, tokensIn } from "./audited-call.ts"
import { boundedMap } from "./bounded.ts"
import { stillCarried } from "./dead-text.ts"
import { addUsd, type SectionReport } from "./findings.ts"

const rememberedSessions = 50_000

type Row = { -readonly [Key in keyof SectionReport]: SectionReport[Key] }

/** The digest of each section's text, as a session's latest record gave it. */
interface LastDigests {
  readonly digests: Map<string, string>
  /** Whether a section that is absent from `digests` is known to have had no text. */
  complete: boolean
  resets: number
}

export interface Change extends SectionState {
  readonly change: "edited" | "added" | "removed"
}

/** How much more the call would have cost with this many more tokens written and read. */
function extraCost(call: AuditedCall, written: number, read: number): number | null {
  const { usage, modelInfo } = call
  const long = (usage.writtenLong ?? 0) > usage.written / 2 ? written : 0
  const other = {
    ...usage,
    written: usage.written + written,
    writtenLong: (usage.writtenLong ?? 0) + long,
    read: usage.read + read,
  }
  const paid = costUsd(modelInfo, usage)
  return paid === null ? null : (costUsd(modelInfo, other) ?? 0) - paid
}

/** Follows each section through the records: its changes, its notes and its breaks. */
export class SectionTotals {
  readonly #rows = new Map<string, Row>()
  readonly #lastDigests = boundedMap<LastDigests>(rememberedSessions)

  get rows(): SectionReport[] {
    return [...this.#rows.values()]
      .map((row) => ({ ...row }))
      .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.breaks - a.breaks || b.changes - a.changes)
  }

  forgetSessions(): void {
    this.#lastDigests.clear()
  }

  blame(name: string, cost: number | null): void {
    const row = this.#row(name)
    row.breaks++
    row.costUsd = addUsd(row.costUsd, cost)
  }

  /**
   * The changes of a turn that broke the cache: all of them, unless a clear or a compact came between.
   * A session that has called through an adapter is audited by those calls, in which a change may have been a note.
   */
  turn(record: TurnRecord, counted: boolean): readonly Change[] {
    const sessionKey = JSON.stringify(record.session)
    if (this.#lastDigests.get(sessionKey)) return []
    const key = `turn${sessionKey}`
    // A count of quiet turns can arrive late from another worker, and says nothing new.
    if (!record.full && record.sections.length === 0) {
      if (counted) for (const [name, digest] of this.#lastDigests.get(key)?.digests ?? []) if (digest) this.#row(name)
      return []
    }
    const before = this.#lastDigests.get(key)?.resets
    const resets = record.reset?.count ?? 0
    const changes = this.#follow(key, record.sections, record.full, resets, counted)
    return before === resets ? changes : []
  }

  call(record: CallRecord, call: AuditedCall, previous: AuditedCall | undefined, counted: boolean): void {
    const { delivery } = record
    const laidOut = call.toolsAndSystem?.system.flatMap(({ sections = [] }) => sections) ?? []
    if (!delivery && laidOut.length === 0) return
    const current = new Map([...laidOut, ...(delivery?.current ?? [])].map((section) => [section.name, section]))
    // A keep-alive repeats an old request, which says nothing of the current values.
    const changes = call.purpose ? [] : this.#follow(call.sessionKey, [...current.values()], true, 0, counted)
    call.notes = stillCarried(call, previous, previous?.notes)
    if (counted) for (const [name, tokens] of call.notes ?? []) this.#save(name, extraCost(call, 0, -tokens))
    const notes = call.purpose ? [] : (delivery?.notes ?? [])
    const carried = new Map(notes.length > 0 ? call.notes : undefined)
    if (notes.length > 0) call.notes = carried
    for (const { section, chars, as } of notes) {
      const tokens = call.lastMessage ? tokensIn(call, chars) : Math.ceil(chars / 4)
      if (as !== "passing") carried.set(section, (carried.get(section) ?? 0) + tokens)
      if (!counted) continue
      const row = this.#row(section)
      // The first record of a fork, or the first that was kept, has nothing to be compared with.
      if (changes === firstRecord) row.changes++
      row.notes++
      row.noteTokens += tokens
      const kept = this.#tokensKeptWarm(call, section) / notes.length
      this.#save(section, extraCost(call, kept - tokens, -kept))
    }
  }

  /** The tokens that were read and would not have been, had the section been rewritten in place. */
  #tokensKeptWarm(call: AuditedCall, name: string): number {
    const { tools = [], system = [] } = call.toolsAndSystem ?? {}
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
    const known = this.#lastDigests.get(key)
    const lastDigests = known ?? { digests: new Map<string, string>(), complete: false, resets }
    const listed = new Set(sections.map(({ name }) => name))
    const gone = full ? [...lastDigests.digests.keys()].filter((name) => !listed.has(name)) : []
    const changes: Change[] = []
    for (const section of [...sections, ...gone.map((name): SectionState => ({ name, digest: "" }))]) {
      const { name, digest } = section
      const old = lastDigests.digests.get(name) ?? (lastDigests.complete ? "" : digest)
      lastDigests.digests.set(name, digest)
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
    lastDigests.complete ||= full
    lastDigests.resets = resets
    if (known) return changes
    this.#lastDigests.set(key, lastDigests)
    return firstRecord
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

const firstRecord: readonly Change[] = []
