import type { DigestedItem, MessageFormat } from "@warmline/request"
import type { Decision } from "./decide.ts"
import type { PlacedNote } from "./place-notes.ts"
import { blocksIn } from "./tools.ts"

/** The history as it is to be sent, before markers. The three lists run in step. */
export interface NotedHistory<Message> {
  readonly messages: Message[]
  /** The index of the app's message that each one is, or follows. */
  readonly sources: number[]
  /** The lookback positions up to the end of each. */
  readonly positions: number[]
  /** The notes that are still to go after the app's message at index `source`, once the markers are in place. */
  readonly uncached: { readonly source: number; readonly notes: readonly PlacedNote[] } | undefined
  /** How many messages lost their thinking. */
  readonly omitted: number
}

const wellFormed = (text: string): string => text.toWellFormed()
/** A conversation from format 1 goes on with the bytes that it was sent then. */
const escapedAsInFormat1 = (text: string): string =>
  text.replace(/<(?=\s*(?:\/\s*)?(?:system|context)-update(?![\w-]))/gi, "&lt;")

/** What to send in place of `message` so that the note follows it. */
export function withNote<Message, Tool>(
  format: MessageFormat<Message, Tool>,
  message: Message,
  { role, text, tools }: PlacedNote,
): readonly Message[] {
  if (tools) {
    const define = tools.define.map(({ json }): Tool => JSON.parse(json))
    return [message, format.toolChanges?.message?.({ ...tools, define }) as Message]
  }
  return role === "system" ? [message, format.systemNote(text)] : format.withUserNote(message, text)
}

/** Puts the ledger's notes into a history, and takes out what would be refused. */
export function insertNotes<Message, Tool>(
  format: MessageFormat<Message, Tool>,
  history: readonly Message[],
  digests: readonly DigestedItem[],
  { notes, omittedThinking, escapedBefore }: Pick<Decision, "notes" | "omittedThinking" | "escapedBefore">,
): NotedHistory<Message> {
  const after = new Map<number, PlacedNote[]>()
  for (const note of notes) {
    let index = note.at - 1
    while (note.role === "user" && index > 0 && digests[index]?.role !== "user") index--
    const others = after.get(index)
    if (others) others.push(note)
    else after.set(index, [note])
  }

  const messages: Message[] = []
  const sources: number[] = []
  const positions: number[] = []
  const gaps = new Set(omittedThinking.gaps)
  let omitted = 0
  let shift = 0
  let uncached: NotedHistory<Message>["uncached"]
  for (let index = 0; index < history.length; index++) {
    const facts = digests[index] as DigestedItem
    let message = history[index] as Message
    if (facts.thinking !== undefined && (index < omittedThinking.from || gaps.has(index))) {
      message = format.withoutThinking(message)
      shift += format.neutralMessage(message).positions - facts.positions + (digests[index - 1]?.positions ?? 0)
      omitted++
    }
    if (facts.illFormed) message = format.mapText(message, wellFormed)
    if (index < escapedBefore && facts.noteSuffixes && facts.role === "user") {
      message = format.mapText(message, escapedAsInFormat1)
    }
    messages.push(message)
    sources.push(index)
    positions.push(facts.positions + shift)
    const following = after.get(index)
    if (!following) continue
    following.sort((a, b) => Number(a.role === "system") - Number(b.role === "system"))
    const firstPassing = uncached ? -1 : following.findIndex(({ isPassing }) => isPassing)
    if (firstPassing >= 0) uncached = { source: index, notes: following.splice(firstPassing) }
    for (const note of following) {
      messages.push(...withNote(format, messages.pop() as Message, note))
      sources[messages.length - 1] = index
      shift += note.tools ? blocksIn(note.tools) : 1
      positions[messages.length - 1] = facts.positions + shift
    }
  }
  return { messages, sources, positions, uncached, omitted }
}
