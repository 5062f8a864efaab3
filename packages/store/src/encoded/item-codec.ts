import type { BaselineItem, LogItem, Note, SentBlock, ToldValue, Value } from "@warmline/ledger"
import { hasSharedText, pack, type Restorer } from "./codec.ts"
import { migrateBaseline, migrateCheckpoint } from "./format-1.ts"
import type { StoredItem, StoredNote, StoredToldValue } from "./schema.ts"

// A log item keeps its private text inside it, since the memo drops a text as soon as it is replaced. A value whose
// text stands in what was sent is stored as its place there.

/** The blocks of an item that are stored once for all sessions. */
export function sharedBlocks(item: LogItem): SentBlock[] {
  return item.type === "baseline" ? item.blocks.filter(({ tier }) => tier !== "session") : []
}

function withPlace({ text, ...value }: ToldValue, sent: string | undefined): StoredToldValue {
  const start = text === null ? -1 : (sent?.indexOf(text) ?? -1)
  return text === null || start < 0 ? { ...value, text } : { ...value, place: [start, start + text.length] }
}

const withPlaces = (note: Note): StoredNote => ({ ...note, values: note.values.map((v) => withPlace(v, note.text)) })

const textOfTier = (blocks: readonly SentBlock[], { section }: Pick<Value, "section">): string | undefined =>
  blocks.find(({ tier }) => tier === section.tier)?.text

export function packItem(item: LogItem): string {
  if (item.type === "reply" || item.type === "tools") return pack(item)
  if (item.type === "checkpoint") {
    return pack({ ...item, notes: item.notes?.map(withPlaces), passing: item.passing?.map(withPlaces) })
  }
  const blocks = item.blocks.map((block) => (block.tier === "session" ? block : { ...block, text: undefined }))
  return pack({ ...item, blocks, values: item.values.map((value) => withPlace(value, textOfTier(item.blocks, value))) })
}

/** The digests of the shared texts that are needed to restore an item. */
export function sharedDigests(item: StoredItem): string[] {
  if (item.type !== "baseline" || !item.blocks) return sharedValueDigests(item)
  return item.blocks.filter(({ tier }) => tier !== "session").map(({ digest }) => digest)
}

/** The digests of a baseline's shared values, from which a block that is gone can be laid out again. */
export function sharedValueDigests(item: StoredItem): string[] {
  return item.type === "baseline" ? item.values.filter(hasSharedText).map(({ digest }) => digest) : []
}

function allOrNone<Item>(items: ReadonlyArray<Item | undefined>): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[])
}

/** Part of an item would be a prompt that was never sent. So if a text is missing, this is undefined or incomplete. */
export function restoreItem(
  item: StoredItem,
  shared: ReadonlyMap<string, string>,
  restorer: Restorer,
): LogItem | undefined {
  const restore = ({ place, ...value }: StoredToldValue, sent: string | undefined): ToldValue | undefined =>
    restorer.value(value, () => (place && sent ? sent.slice(...place) : shared.get(value.digest)))
  const restoreNote = (note: StoredNote): Note | undefined => {
    const values = allOrNone(note.values.map((value) => restore(value, note.text)))
    return values && { ...note, values }
  }

  if (item.type === "reply" || item.type === "tools") return item
  if (item.type === "checkpoint") {
    const [notes, passing] = [item.notes, item.passing].map((list) => list && allOrNone(list.map(restoreNote)))
    if ((item.notes && !notes) || (item.passing && !passing)) return undefined
    const { conversation, ...checkpoint } = { ...item, notes, passing }
    return conversation === undefined ? migrateCheckpoint(checkpoint) : { ...checkpoint, conversation }
  }
  const blocks = (item.blocks ?? []).map(({ tier, digest, text = shared.get(digest) ?? "" }) => ({
    tier,
    digest,
    text,
  }))
  const values = item.values.map((value) => restore(value, textOfTier(blocks, value)))
  const { tagSuffix } = item
  const whole = blocks.every(({ text }) => text !== "") && allOrNone(values)
  if (!whole) {
    const known = item.values.map(({ place: _, ...value }, at) => values[at] ?? { ...value, text: null })
    return { ...item, blocks, values: known, tagSuffix: tagSuffix ?? "", isIncomplete: true }
  }
  return tagSuffix === undefined
    ? migrateBaseline({ ...item, values: whole })
    : { ...item, blocks, values: whole, tagSuffix }
}

export function isIncomplete(item: LogItem): item is BaselineItem {
  return item.type === "baseline" && item.isIncomplete === true
}
