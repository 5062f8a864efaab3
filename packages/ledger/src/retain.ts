import type { LogItem } from "./items.ts"
import type { Checkpoint, Ledger } from "./ledger.ts"
import { itemWeight } from "./weight.ts"

/** A session's ledger is cut to half of this many bytes when it outgrows them. Its latest baseline is not counted. */
const maxLedgerBytes = 4_000_000
/** What a fork copies besides the conversations that its parent is in the middle of. */
const forkBytes = 128_000

/** A checkpoint's own items. */
function itemsOf({ item, baseline, tools, reply }: Checkpoint): LogItem[] {
  return [baseline, tools, item, reply].filter((own) => own !== undefined)
}

/** Everything that one conversation needs, oldest first. */
export function conversationItems(ledger: Ledger, conversation: string): LogItem[] {
  const checkpoints = ledger.checkpoints().filter(({ item }) => item.conversation === conversation)
  return [...new Set(checkpoints.flatMap(itemsOf))]
}

/**
 * Each conversation's checkpoints, newest first. Those with several calls and those with one take turns, so that a
 * flood of single calls pushes out no conversation, and old conversations leave room for one that has just begun.
 */
function conversationsByClaim(ledger: Ledger): Checkpoint[][] {
  const storable = ledger.checkpoints().filter(({ baseline }) => !baseline.isIncomplete)
  const all = [...Map.groupBy(storable.reverse(), ({ item }) => item.conversation).values()]
  const several = all.filter(({ length }) => length > 1)
  const single = all.filter(({ length }) => length === 1)
  const [first, second] = all[0] === several[0] ? [several, single] : [single, several]
  return all.flatMap((_, index) => [first[index], second[index]].filter((conversation) => conversation !== undefined))
}

/** The items of the conversations with the best claims. The first two may fill `bytes`, and the rest `otherBytes`. */
function bestItems(ledger: Ledger, bytes: number, otherBytes: number): LogItem[] {
  const kept = new Set<LogItem>(ledger.newest ? [ledger.newest.baseline] : [])
  /** Keeps a checkpoint with those whose notes come before its own, if there is room. Gives what they weigh. */
  const keep = (checkpoint: Checkpoint, room: number): number | undefined => {
    const needed = new Set<LogItem>()
    for (let link: Checkpoint | undefined = checkpoint; link && !kept.has(link.item); link = link.parent) {
      for (const item of itemsOf(link)) if (!kept.has(item)) needed.add(item)
    }
    const weight = [...needed].reduce((sum, item) => sum + itemWeight(item), 0)
    if (weight > room) return undefined
    for (const item of needed) kept.add(item)
    return weight
  }
  let room = bytes
  for (const [rank, conversation] of conversationsByClaim(ledger).entries()) {
    if (rank === 2) room = Math.min(room, otherBytes)
    for (const checkpoint of conversation) {
      const weight = keep(checkpoint, room)
      if (weight === undefined) break
      room -= weight
    }
  }
  return [
    ...new Set(ledger.checkpoints().flatMap((checkpoint) => (kept.has(checkpoint.item) ? itemsOf(checkpoint) : []))),
  ]
}

/** What a ledger that has outgrown its limit should keep, or undefined while it fits. */
export function itemsToRetain(ledger: Ledger): LogItem[] | undefined {
  if (ledger.weight <= maxLedgerBytes) return undefined
  if (ledger.newest && ledger.weight - itemWeight(ledger.newest.baseline) <= maxLedgerBytes) return undefined
  return bestItems(ledger, maxLedgerBytes / 2, Infinity)
}

/** What a fork needs in order to go on from its parent's recent conversations with the same bytes. */
export function itemsForFork(ledger: Ledger): LogItem[] {
  return bestItems(ledger, maxLedgerBytes, forkBytes)
}
