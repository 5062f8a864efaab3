import { digest } from "@warmline/layout/digest"
import { none } from "../resolved.ts"
import type { BaselineItem, CheckpointItem, LogItem, Note } from "../stored.ts"
import { itemOverhead, itemValues, valuesWeight } from "../weight.ts"

/** The notes of a conversation, newest first. Conversations that branch share what they have in common. */
export interface Notes {
  readonly note: Note
  readonly before: Notes | undefined
  /** Digests of all the notes up to here: as they were written, and as a model without system messages gets them. */
  readonly asWritten: string
  readonly asUser: string
}

export interface Checkpoint {
  readonly item: CheckpointItem
  readonly baseline: BaselineItem
  readonly notes: Notes | undefined
  /** Undefined until the call is settled. */
  reply: string | undefined
}

export function withNotes(before: Notes | undefined, added: readonly Note[]): Notes | undefined {
  let notes = before
  for (const note of added) {
    const text = `${note.at} ${digest(note.text)}`
    const asWritten = digest(`${notes?.asWritten} ${note.role} ${text}`)
    notes = { note, before: notes, asWritten, asUser: digest(`${notes?.asUser} user ${text}`) }
  }
  return notes
}

/** What a session has told the model, built from its log. Items may come twice, and in any order. */
export class Ledger {
  /** How far the store's log has been read. */
  cursor = ""
  weight = 0
  /** When the latest request left. */
  latest = -Infinity
  /** Items that were made here while the store was down. */
  unwritten: LogItem[] = []
  readonly #baselines = new Map<string, BaselineItem>()
  readonly #checkpoints = new Map<string, Checkpoint>()
  readonly #byHistory = new Map<string, Checkpoint[]>()
  readonly #byCompaction = new Map<string, Checkpoint>()
  /** Items by the id of another that they need and that has not come. */
  readonly #waiting = new Map<string, LogItem[]>()

  add(first: LogItem): void {
    const queue = [first]
    for (const item of queue) {
      const missing = this.#apply(item)
      if (missing !== undefined) this.#waiting.set(missing, [...(this.#waiting.get(missing) ?? none), item])
      else if (this.#waiting.has(item.id)) {
        queue.push(...(this.#waiting.get(item.id) ?? none))
        this.#waiting.delete(item.id)
      }
    }
  }

  baseline(id: string): BaselineItem | undefined {
    return this.#baselines.get(id)
  }

  /** The checkpoints of requests that sent this history, oldest first. */
  at(history: string): readonly Checkpoint[] {
    return this.#byHistory.get(history) ?? none
  }

  /** The checkpoint whose reply held this compaction block. */
  compactedAt(block: string): Checkpoint | undefined {
    return this.#byCompaction.get(block)
  }

  /** Returns the id of what the item still needs, if anything. */
  #apply(item: LogItem): string | undefined {
    if (item.type === "reply") {
      const checkpoint = this.#checkpoints.get(item.checkpoint)
      if (!checkpoint) return item.checkpoint
      checkpoint.reply = item.reply
      if (item.compaction) this.#byCompaction.set(item.compaction, checkpoint)
      return undefined
    }
    if (this.#baselines.has(item.id) || this.#checkpoints.has(item.id)) return undefined
    if (item.type === "baseline") this.#baselines.set(item.id, item)
    else {
      const baseline = this.#baselines.get(item.baseline)
      const parent = item.parent === undefined ? undefined : this.#checkpoints.get(item.parent)
      if (!baseline) return item.baseline
      if (item.parent !== undefined && !parent) return item.parent
      const checkpoint = { item, baseline, notes: withNotes(parent?.notes, item.notes ?? none), reply: undefined }
      this.#checkpoints.set(item.id, checkpoint)
      this.latest = Math.max(this.latest, item.cache.at)
      const siblings = this.#byHistory.get(item.history)
      if (siblings) siblings.push(checkpoint)
      else this.#byHistory.set(item.history, [checkpoint])
    }
    this.weight += itemOverhead(item) + valuesWeight(itemValues(item))
    return undefined
  }
}
