import { digest } from "@warmline/layout"
import type { BaselineItem, CheckpointItem, LogItem, Note, ReplyItem, ToolListItem } from "./items.ts"
import { itemWeight } from "./weight.ts"

/** The notes of a conversation, newest first. Conversations that branch share what they have in common. */
export interface NoteChain {
  readonly note: Note
  /** The id of the checkpoint that added the note. */
  readonly checkpoint: string
  readonly before: NoteChain | undefined
  /** Digests of all the notes up to here: as they were written, and as a model without system messages gets them. */
  readonly asWritten: string
  readonly asUser: string
}

export interface Checkpoint {
  readonly item: CheckpointItem
  /** An incomplete one is replaced if the whole one comes. */
  baseline: BaselineItem
  readonly tools: ToolListItem | undefined
  readonly parent: Checkpoint | undefined
  readonly notes: NoteChain | undefined
  /** Undefined until the call is settled, or a later request shows how the conversation went on. */
  reply: ReplyItem | undefined
}

/** A chance match would cost some cache and nothing else, since every note is checked against the current values. */
export const trailDigestLength = 8

export function withNotes(
  before: NoteChain | undefined,
  added: readonly Note[],
  checkpoint: string,
): NoteChain | undefined {
  let notes = before
  for (const note of added) {
    const text = `${note.at} ${digest(note.text + (note.tools?.leadsTo ?? ""))}`
    const asWritten = digest(`${notes?.asWritten} ${note.role} ${text}`)
    notes = { note, checkpoint, before: notes, asWritten, asUser: digest(`${notes?.asUser} user ${text}`) }
  }
  return notes
}

/** Oldest first. */
export function listNotes(notes: NoteChain | undefined): NoteChain[] {
  const list: NoteChain[] = []
  for (let link = notes; link; link = link.before) list.push(link)
  return list.reverse()
}

function addTo<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key)
  if (list) list.push(item)
  else lists.set(key, [item])
}

/** What a session has told the model, built from its log. Items may come twice, and in any order. */
export class Ledger {
  /** How far the store's log has been read. */
  cursor = ""
  /** An estimate of its size in bytes. */
  weight = 0
  /** The checkpoint that was added last, and when the latest request left. */
  newest: Checkpoint | undefined
  latest = -Infinity
  /** Some request was sent in the plainest form. */
  hasPlain = false
  /** Some call was settled, so the app is not one that never settles. */
  hasSettled = false
  /** Items that were made here while the store was down. */
  unwritten: LogItem[] = []
  readonly #baselines = new Map<string, BaselineItem>()
  readonly #toolLists = new Map<string, ToolListItem>()
  readonly #checkpoints = new Map<string, Checkpoint>()
  readonly #byHistory = new Map<string, Checkpoint[]>()
  readonly #byCompaction = new Map<string, Checkpoint>()
  readonly #byReply = new Map<string, Checkpoint>()
  /** The latest checkpoint of each conversation, and the latest whose trail has each short digest. */
  readonly #byConversation = new Map<string, Checkpoint>()
  readonly #byTrail = new Map<string, Checkpoint>()
  readonly #byTrimBoundary = new Map<string, Checkpoint>()
  /** Items by the id of another that they need and that has not come. */
  readonly #waiting = new Map<string, LogItem[]>()

  add(first: LogItem): void {
    if (this.#has(first)) return
    this.weight += itemWeight(first)
    const queue = [first]
    for (const item of queue) {
      const missing = this.#has(item) ? undefined : this.#apply(item)
      if (missing !== undefined) addTo(this.#waiting, missing, item)
      else if (this.#waiting.has(item.id)) {
        queue.push(...(this.#waiting.get(item.id) ?? []))
        this.#waiting.delete(item.id)
      }
    }
  }

  /** Forgets everything but these items. */
  keepOnly(items: readonly LogItem[]): void {
    const indexes = [
      this.#baselines,
      this.#toolLists,
      this.#checkpoints,
      this.#byHistory,
      this.#byCompaction,
      this.#byReply,
    ]
    for (const index of [...indexes, this.#byConversation, this.#byTrail, this.#byTrimBoundary, this.#waiting])
      index.clear()
    this.weight = 0
    this.newest = undefined
    for (const item of items) this.add(item)
    const kept = new Set(items.map(({ id }) => id))
    this.unwritten = this.unwritten.filter(({ id }) => kept.has(id))
  }

  baseline(id: string): BaselineItem | undefined {
    const baseline = this.#baselines.get(id)
    return baseline?.isIncomplete ? undefined : baseline
  }

  incompleteBaselines(): BaselineItem[] {
    return [...this.#baselines.values()].filter(({ isIncomplete }) => isIncomplete)
  }

  toolList(id: string): ToolListItem | undefined {
    return this.#toolLists.get(id)
  }

  /** Every checkpoint, oldest first. */
  checkpoints(): Checkpoint[] {
    return [...this.#checkpoints.values()]
  }

  /** The checkpoints of requests that sent this history, oldest first. */
  at(history: string): readonly Checkpoint[] {
    return this.#byHistory.get(history) ?? []
  }

  /** The checkpoint whose reply held this compaction block. */
  compactedAt(block: string): Checkpoint | undefined {
    return this.#byCompaction.get(block)
  }

  /** The latest checkpoint that has this reply. */
  repliedWith(reply: string): Checkpoint | undefined {
    return this.#byReply.get(reply)
  }

  latestIn(conversation: string): Checkpoint | undefined {
    return this.#byConversation.get(conversation)
  }

  /** The latest checkpoint whose history is known to have begun with this one. */
  through(history: string): Checkpoint | undefined {
    return this.#byTrail.get(history.slice(0, trailDigestLength))
  }

  /** The latest checkpoint for each `TrimState.boundary`. */
  trimmed(): Checkpoint[] {
    return [...this.#byTrimBoundary.values()]
  }

  #has(item: LogItem): boolean {
    if (item.type === "tools") return this.#toolLists.has(item.id)
    if (item.type === "checkpoint") return this.#checkpoints.has(item.id)
    if (item.type === "baseline") return item.isIncomplete ? this.#baselines.has(item.id) : !!this.baseline(item.id)
    const known = this.#checkpoints.get(item.checkpoint)?.reply
    return known !== undefined && (!known.presumed || item.presumed === true)
  }

  #setBaseline(baseline: BaselineItem): void {
    const incomplete = this.#baselines.get(baseline.id)
    this.#baselines.set(baseline.id, baseline)
    if (!incomplete) return
    this.weight -= itemWeight(incomplete)
    for (const checkpoint of this.#checkpoints.values()) {
      if (checkpoint.baseline === incomplete) checkpoint.baseline = baseline
    }
  }

  /** Returns the id of what the item still needs, if anything. */
  #apply(item: LogItem): string | undefined {
    if (item.type === "baseline") this.#setBaseline(item)
    else if (item.type === "tools") this.#toolLists.set(item.id, item)
    else if (item.type === "reply") {
      const checkpoint = this.#checkpoints.get(item.checkpoint)
      if (!checkpoint) return item.checkpoint
      checkpoint.reply = item
      this.hasSettled ||= !item.presumed
      this.#byReply.set(item.reply, checkpoint)
      if (item.compaction) this.#byCompaction.set(item.compaction, checkpoint)
    } else {
      const baseline = this.#baselines.get(item.baseline)
      const parent = item.parent === undefined ? undefined : this.#checkpoints.get(item.parent)
      const tools = this.#toolLists.get(item.tools ?? "")
      if (!baseline) return item.baseline
      if (item.tools !== undefined && !tools) return item.tools
      if (item.parent !== undefined && !parent) return item.parent
      let before = parent?.notes
      const added = parent?.item.notes?.length ?? 0
      for (let left = added - (item.parentNotes ?? added); left > 0; left--) before = before?.before
      const notes = withNotes(before, item.notes ?? [], item.id)
      this.newest = { item, baseline, tools, parent, notes, reply: undefined }
      this.#checkpoints.set(item.id, this.newest)
      this.hasPlain ||= item.isPlain === true
      this.latest = Math.max(this.latest, item.cache.at)
      addTo(this.#byHistory, item.history, this.newest)
      this.#byConversation.set(item.conversation, this.newest)
      if (item.trim) this.#byTrimBoundary.set(item.trim.boundary, this.newest)
      const { trail = "" } = item
      for (let at = 0; at < trail.length; at += trailDigestLength) {
        this.#byTrail.set(trail.slice(at, at + trailDigestLength), this.newest)
      }
    }
    return undefined
  }
}
