import type { Seen } from "@warmline/audit/history"
import type { ReplyItem } from "../stored.ts"
import type { Checkpoint, Ledger, Notes } from "./ledger.ts"

/** All that the ledger knows of a message. */
export type Message = Pick<Seen, "role" | "history" | "thinking" | "compaction">

/** A run of messages from one compaction block to the next. The provider reads only the last run. */
export interface Segment {
  readonly start: number
  readonly end: number
  /** The checkpoint that it continues, and the index of that one's reply. */
  readonly continues: Checkpoint | undefined
  readonly replyAt: number
  /** The checkpoint whose reply was the compaction block that it starts with. */
  readonly compacted: Checkpoint | undefined
}

/** Tells a reply from others to the same request: by its thinking if it has any, or else by what it says. */
function replyId(reply: Message): string {
  return reply.thinking ?? reply.history
}

export function replyItem(checkpoint: string, reply: Message): ReplyItem {
  return { type: "reply", id: `${checkpoint}/reply`, checkpoint, reply: replyId(reply), compaction: reply.compaction }
}

/** How much of a segment a checkpoint is keyed by. A prefill is left out, as the reply is joined to it. */
export function keyedEnd(history: readonly Message[], start: number): number {
  let end = history.length
  while (end > start + 1 && history[end - 1]?.role === "assistant") end--
  return end
}

/** The checkpoint of the request that this history repeats, with or without the start of that one's reply. */
export function original(ledger: Ledger, history: readonly Message[]): Checkpoint | undefined {
  const start = Math.max(
    0,
    history.findLastIndex(({ compaction }) => compaction !== undefined),
  )
  const candidates = ledger.at(history[keyedEnd(history, start) - 1]?.history ?? "")
  // The latest may be a repeat itself, on another model.
  const latest = candidates.at(-1)?.item
  return candidates.find(({ item }) => item.frame === latest?.frame && item.noted === latest.noted)
}

/** The checkpoint with the longest history that the messages extend by a reply. */
function longest(ledger: Ledger, history: readonly Message[], start: number, last: number): [Checkpoint, number] | [] {
  for (let index = last; index > start; index--) {
    const reply = history[index] as Message
    if (reply.role !== "assistant") continue
    const candidates = ledger.at((history[index - 1] as Message).history)
    if (candidates.length === 0) continue
    const id = replyId(reply)
    // A reply with thinking that no checkpoint holds can only be from a call that was never settled.
    const chosen =
      candidates.findLast((candidate) => candidate.reply === id) ??
      (reply.thinking ? candidates.findLast((candidate) => candidate.reply === undefined) : undefined)
    return [chosen ?? (candidates.at(-1) as Checkpoint), index]
  }
  return []
}

export function segmentsOf(ledger: Ledger, history: readonly Message[]): Segment[] {
  const segments: Segment[] = []
  let start = 0
  for (let end = 1; end <= Math.max(history.length, 1); end++) {
    if (end < history.length && history[end]?.compaction === undefined) continue
    const [continues, replyAt = start] = longest(ledger, history, start, Math.min(end, history.length - 1))
    const block = history[start]?.compaction
    const before = segments.at(-1)
    const compacted = (block && ledger.compactedAt(block)) || (before?.replyAt === start ? before.continues : undefined)
    segments.push({ start, end: Math.min(end, history.length), continues, replyAt, compacted })
    start = end
  }
  return segments
}

/** Oldest first. */
export function listNotes(notes: Notes | undefined): Notes[] {
  const list: Notes[] = []
  for (let link = notes; link; link = link.before) list.push(link)
  return list.reverse()
}

export function notedDigest(notes: Notes | undefined, systemMessages: boolean): string {
  return (systemMessages ? notes?.asWritten : notes?.asUser) ?? ""
}

/**
 * The index after the last message in a segment whose thinking would be refused, or 0. Thinking is safe only if the
 * request that produced it had the frame, the history and the notes that are about to be sent before it.
 */
export function safeThinkingFrom(
  ledger: Ledger,
  history: readonly Message[],
  { start, end, compacted }: Segment,
  sending: { readonly frame: string; readonly notes: readonly Notes[]; readonly systemMessages: boolean },
): number {
  let from = 0
  let replyAt = start + 1
  let noteCount = 0
  for (let index = start; index < end; index++) {
    const { role, thinking } = history[index] as Message
    if (role !== "assistant") replyAt = index + 1
    if (thinking === undefined) continue
    if (index === start) {
      if (compacted?.item.frame !== sending.frame) from = index + 1
      continue
    }
    while (start + (sending.notes[noteCount]?.note.at ?? Infinity) <= replyAt) noteCount++
    const noted = notedDigest(sending.notes[noteCount - 1], sending.systemMessages)
    const candidates = ledger.at((history[replyAt - 1] as Message).history)
    const known = candidates.findLast(({ reply }) => reply === thinking)
    const origins = known ? [known] : candidates.filter(({ reply }) => reply === undefined)
    const safe = origins.length > 0 && origins.every(({ item }) => item.frame === sending.frame && item.noted === noted)
    if (!safe) from = index + 1
    for (const { item } of origins) if (item.thinkingFrom) from = Math.max(from, start + item.thinkingFrom)
  }
  return from
}
