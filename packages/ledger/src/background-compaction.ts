import { maxEdits } from "./changes.ts"
import type { CheckpointItem, LogItem, Note } from "./items.ts"
import { type Checkpoint, type Ledger, listNotes, type NoteChain, withNotes } from "./ledger.ts"
import type { LedgerMessage, PlannerInput } from "./planner-input.ts"
import { notedDigest } from "./thinking.ts"

// A summary that the server makes on demand can arrive after the conversation has gone on. It replaces exactly the
// messages that it was made from, and the thinking of the later turns stays valid if their notes stay where they were.

function allNotes({ notes, item }: Checkpoint): NoteChain[] {
  return listNotes(withNotes(notes, item.passing ?? [], item.id))
}

/** An edit of a text that was summarised away tells the model too little, so the section is marked to be told again. */
function moved(note: Note, by: number, summarised: Set<string>): Note {
  const values = note.values.map((value) => {
    if (!value.edits) summarised.delete(value.section.name)
    return summarised.has(value.section.name) ? { ...value, digest: "?", edits: maxEdits } : value
  })
  return { ...note, at: note.at - by, entry: undefined, values }
}

interface MovedTurn {
  /** The index of its reply, and the digest of the history before that. */
  readonly index: number
  readonly key: string
  readonly origin: Checkpoint
}

/** The replies whose request the ledger knows, but not under the start that a compaction block has given the history. */
export function movedTurns(ledger: Ledger, history: readonly LedgerMessage[]): MovedTurn[] {
  if (history[0]?.compaction === undefined) return []
  return history.flatMap(({ thinking }, index) => {
    const origin = thinking === undefined ? undefined : ledger.repliedWith(thinking)
    const key = history[index - 1]?.history
    return origin && key && ledger.at(key).length === 0 ? [{ index, key, origin }] : []
  })
}

/**
 * Checkpoints for the turns that were made before the history's compaction block took the place of its start, as if
 * they had been made after it. There are none once the conversation has gone on from the block.
 */
export function movedCheckpoints(
  ledger: Ledger,
  { history, model, digestAlone }: Pick<PlannerInput, "history" | "model" | "digestAlone">,
): LogItem[] {
  const summary = ledger.compactedAt(history[0]?.compaction ?? "")
  const replaced = summary?.item.cache.sentLength
  if (!summary || !replaced || !model.bindsThinking) return []
  const { systemMessages } = model
  const shift = replaced - 1
  const summarised = allNotes(summary)
  const sections = new Set(summarised.flatMap(({ note }) => note.values.map(({ section }) => section.name)))
  const items: LogItem[] = []
  let chain: NoteChain | undefined
  for (const { index, key, origin } of movedTurns(ledger, history)) {
    const { item, reply } = origin
    const notes = allNotes(origin)
    const isSame =
      item.cache.length === index + shift &&
      item.frame === summary.item.frame &&
      (index === 1 ? item.history === summary.item.history : item.lastMessage === digestAlone(index - 1)) &&
      notedDigest(
        notes.findLast(({ note }) => note.at <= replaced),
        systemMessages,
      ) === summary.item.noted
    if (!isSame || !reply) continue
    const added = notes
      .slice(summarised.length + listNotes(chain).length)
      .map(({ note }) => moved(note, shift, sections))
    const id = `${item.id}/${summary.item.id}`
    const parent = chain?.checkpoint
    chain = withNotes(chain, added, id)
    const checkpoint: CheckpointItem = {
      ...item,
      ...{ id, parent, history: key, notes: added, noted: notedDigest(chain, systemMessages), isMoved: true },
      ...{
        parentNotes: undefined,
        passing: undefined,
        trail: undefined,
        trim: undefined,
        thinkingFrom: undefined,
        thinkingTo: item.thinkingTo && Math.max(1, item.thinkingTo - shift),
        escapedBefore: undefined,
      },
      cache: { ...item.cache, length: index, sentLength: index, stableLength: index, cachedLength: 0 },
    }
    items.push(checkpoint, { ...reply, id: `${id}/reply`, checkpoint: id })
  }
  return items
}
