import type { LogItem, Note, SentBlock, ToldValue, Value } from "@warmline/ledger"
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
  if (item.type !== "baseline") return []
  const shared = item.blocks?.filter(({ tier }) => tier !== "session") ?? item.values.filter(hasSharedText)
  return shared.map(({ digest }) => digest)
}

function allOrNone<Item>(items: ReadonlyArray<Item | undefined>): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[])
}

/** Undefined if a text is missing: part of an item would be a prompt that was never sent. */
export function restoreItem(
  item: StoredItem,
  shared: ReadonlyMap<string, string>,
  restorer: Restorer,
): LogItem | undefined {
  const restore = ({ place, ...value }: StoredToldValue, sent: string | undefined): ToldValue | undefined =>
    restorer.value(value, () => (place ? sent?.slice(...place) : shared.get(value.digest)))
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
  const blocks = allOrNone(
    (item.blocks ?? []).map(({ tier, digest, text = shared.get(digest) }) =>
      text ? { tier, digest, text } : undefined,
    ),
  )
  const values = blocks && allOrNone(item.values.map((value) => restore(value, textOfTier(blocks, value))))
  if (!blocks || !values) return undefined
  const { tagSuffix } = item
  return tagSuffix === undefined ? migrateBaseline({ ...item, values }) : { ...item, blocks, values, tagSuffix }
}
