import { digest } from "@warmline/layout/digest"
import { none } from "../resolved.ts"
import type { BaselineItem, CheckpointItem, Note, Value } from "../stored.ts"
import { type Checkpoint, type Ledger, type Notes, withNotes } from "./ledger.ts"
import {
  keyedEnd,
  listNotes,
  type Message,
  notedDigest,
  original,
  type Segment,
  safeThinkingFrom,
  segmentsOf,
} from "./match.ts"
import { type Change, changeText, type Describe, noteText } from "./wording.ts"

export interface Request {
  readonly history: readonly Message[]
  /** What is true now. */
  readonly values: readonly Value[]
  /** A digest of the tools and of the app's own system prompt. */
  readonly frame: string
  readonly model: { readonly systemMessages: boolean; readonly bindsThinking: boolean }
  /** `closed`: nothing may follow the last message. `repeat`: the body must equal an earlier one. */
  readonly mode?: "closed" | "repeat" | undefined
  /** The provider has refused this history's thinking, whatever the ledger believes. */
  readonly withoutThinking?: boolean | undefined
  readonly describe: Describe
}

export interface PlacedNote {
  /** It follows this many messages: as a system message there, or at the end of the last user message among them. */
  readonly at: number
  readonly role: "system" | "user"
  readonly text: string
}

export interface Decision {
  readonly baseline: BaselineItem
  /** Every note to send, in order. */
  readonly notes: readonly PlacedNote[]
  /** Leave thinking out of the messages before this index. */
  readonly thinkingFrom: number
  /** The changes that this request is the first to tell. */
  readonly told: ReadonlyArray<{ readonly section: string; readonly chars: number }>
  readonly deferred: readonly string[]
  readonly rewritten: readonly string[]
  /** The checkpoint that this request continues or repeats. */
  readonly previous: Checkpoint | undefined
  /** How many of the messages the checkpoint covers: all but a prefill. */
  readonly length: number
  /** How many of the messages the conversation's previous request sent. */
  readonly previousLength: number
  readonly continued: boolean
  readonly checkpoint: Omit<CheckpointItem, "id" | "cache">
}

const isUntrusted = ({ section }: Value): boolean => section.placement === "user"
const byName = (a: Value, b: Value): number => (a.section.name < b.section.name ? -1 : 1)
const bare = ({ section, text, digest }: Value): Value => ({ section, text, digest })

function baselineOf(ledger: Ledger, current: readonly Value[]): BaselineItem {
  const values = current.filter((value) => value.text !== null && !isUntrusted(value)).sort(byName)
  const parts = values.map(({ section: s, digest }) => [s.name, digest, s.tier, s.layer, s.order, s.source, s.onChange])
  const id = digest(JSON.stringify(parts))
  return ledger.baseline(id) ?? { type: "baseline", id, values: values.map(bare) }
}

/** How the current values differ from what a baseline and its notes have told. */
function changesSince(baseline: BaselineItem, notes: readonly Notes[], current: readonly Value[]): Change[] {
  const told = new Map<string, Value>()
  for (const value of baseline.values) told.set(value.section.name, value)
  for (const { note } of notes) for (const value of note.values) told.set(value.section.name, value)
  const changes: Change[] = []
  for (const value of current) {
    const previous = told.get(value.section.name)
    told.delete(value.section.name)
    const same =
      value.digest === (previous?.digest ?? "") &&
      (value.text === null ||
        (value.section.source === previous?.section.source && value.section.placement === previous?.section.placement))
    if (!same) changes.push({ value: bare(value), previous })
  }
  for (const previous of told.values()) {
    if (previous.text !== null) changes.push({ value: { section: previous.section, text: null, digest: "" }, previous })
  }
  return changes.sort((a, b) => byName(a.value, b.value))
}

function needsRewrite({ value, previous }: Change): boolean {
  if (!previous?.text) return value.section.onChange === "rewrite" && !isUntrusted(value)
  const rewrites = value.section.onChange === "rewrite" || previous.section.onChange === "rewrite"
  return rewrites || isUntrusted(value) !== isUntrusted(previous)
}

function writeNotes(
  changes: readonly Change[],
  at: number,
  request: Request,
): Pick<Decision, "told"> & { notes: Note[] } {
  const notes: Note[] = []
  const told: Array<Decision["told"][number]> = []
  for (const untrusted of [true, false]) {
    const group = changes.filter(({ value }) => isUntrusted(value) === untrusted)
    if (group.length === 0) continue
    const texts = group.map((change) => {
      const text = changeText(change, request.describe)
      told.push({ section: change.value.section.name, chars: text.length })
      return text
    })
    const role = request.model.systemMessages && !untrusted ? "system" : "user"
    notes.push({ at, role, text: texts.join("\n"), values: group.map(({ value }) => value) })
  }
  return { notes, told }
}

/** Decides what a request tells the model. Pure: it reads the ledger, and returns the checkpoint to add to it. */
export function decide(ledger: Ledger, request: Request): Decision {
  const { history, values, model, mode } = request
  const segments = segmentsOf(ledger, history)
  const last = segments.at(-1) as Segment
  const end = keyedEnd(history, last.start)
  const key = history[end - 1]?.history ?? ""
  const repeated = mode === "repeat" ? original(ledger, history) : undefined
  const previous = repeated ?? last.continues
  const inherited = (previous ?? last.compacted)?.baseline

  let baseline = inherited ?? baselineOf(ledger, values)
  let before = previous?.notes
  let changes = changesSince(baseline, listNotes(before), values)
  const rewritten = repeated ? none : changes.filter(needsRewrite).map(({ value }) => value.section.name)
  if (rewritten.length > 0) {
    baseline = baselineOf(ledger, values)
    before = undefined
    changes = changesSince(baseline, none, values)
  }

  // Where nothing has been sent before, a note can go ahead of a prefill.
  const fresh = !inherited || rewritten.length > 0
  const lastSpeaker = history.findLast(({ role }, index) => role !== "system" && (!fresh || index < end))
  const open = lastSpeaker?.role === "user" && mode !== "closed" && !repeated
  const { notes: added, told } = writeNotes(open ? changes : none, end - last.start, request)
  const latest = withNotes(before, added)

  const frame = digest(`${baseline.id} ${request.frame}`)
  const notes: PlacedNote[] = []
  let thinkingFrom = request.withoutThinking ? history.length : 0
  for (const segment of segments) {
    const { start, continues } = segment
    const earlier = continues?.baseline.id === baseline.id ? continues.notes : undefined
    const list = listNotes(segment === last ? latest : earlier)
    for (const { note } of list) {
      const role = model.systemMessages ? note.role : "user"
      notes.push({ at: start + note.at, role, text: noteText(note, role) })
    }
    const omitted = (segment === last ? previous : continues)?.item.thinkingFrom
    if (omitted) thinkingFrom = Math.max(thinkingFrom, start + omitted)
    if (!model.bindsThinking) continue
    const sending = { frame, notes: list, systemMessages: model.systemMessages }
    thinkingFrom = Math.max(thinkingFrom, safeThinkingFrom(ledger, history, segment, sending))
  }

  return {
    baseline,
    notes,
    thinkingFrom,
    told,
    deferred: open ? none : changes.map(({ value }) => value.section.name),
    rewritten,
    previous,
    length: end,
    previousLength: repeated ? (segmentsOf(ledger, history.slice(0, end)).at(-1) as Segment).replyAt : last.replyAt,
    continued: inherited !== undefined,
    checkpoint: {
      type: "checkpoint",
      history: key,
      baseline: baseline.id,
      parent: before && (previous?.item.notes ? previous.item.id : previous?.item.parent),
      notes: added.length > 0 ? added : undefined,
      frame,
      noted: notedDigest(latest, model.systemMessages),
      thinkingFrom: thinkingFrom > last.start ? thinkingFrom - last.start : undefined,
    },
  }
}
