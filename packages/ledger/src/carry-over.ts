import { newBaseline, takenSuffixes } from "./baseline.ts"
import { type Change, changesSince, editBetween, isUntrusted, toldBy } from "./changes.ts"
import { weighDeadText } from "./dead-text.ts"
import { changesTooOften, type DeliveryInput, mayGoSoon } from "./delivery.ts"
import type { BaselineItem, Note } from "./items.ts"
import { type Checkpoint, type Ledger, listNotes, type NoteChain } from "./ledger.ts"
import { inheritedNotes } from "./locate.ts"
import { paceOf, smallChars } from "./paces.ts"
import { charsUpTo } from "./planner-input.ts"
import { type CurrentValue, type Revoked, revokedAmong } from "./revoke.ts"
import type { RewriteCause } from "./rewrite-cause.ts"

// What a request keeps of the one before it: its baseline and all its notes, unless some of that text has to go or is
// cheaper gone.

interface Reasons {
  /** Why text was dropped, if any was, and the sections whose text forced it. */
  readonly cause: RewriteCause | undefined
  readonly rewritten: readonly string[]
}

export interface CarriedOver extends Reasons {
  readonly baseline: BaselineItem
  readonly notes: NoteChain | undefined
  /** What is still to be told after those. */
  readonly changes: readonly Change[]
  /** How many of the messages are expected to be read from the cache. */
  readonly readLength: number
  /** How many characters of superseded text the request carries. */
  readonly deadChars: number
  /** See `CheckpointItem.escapedBefore`. Counted from the start of the history. */
  readonly escapedBefore: number
}

export interface CarryInput extends DeliveryInput {
  /** How many of the messages the provider has cached, if nothing is dropped. */
  readonly cachedLength: number
  /** The history is expected to be read again. */
  readonly isReused: boolean
  /** A note can be added to this request. */
  readonly isOpen: boolean
  /** Whether a note is a change of tools that must not be sent again. */
  isVoid(note: Note): boolean
}

/** A clear is expected and any other cause is not, so it is named only when it is alone. */
function reasonsOf(revoked: readonly Revoked[]): Reasons {
  const unexpected = revoked.filter(({ cause }) => cause !== "clear")
  const blamed = unexpected.length > 0 ? unexpected : revoked
  return { cause: blamed[0]?.cause, rewritten: [...new Set(blamed.map(({ section }) => section))].sort() }
}

/** Says which private values a new baseline leaves to notes, so that their changes do not cost what follows them. */
function leftOutOfBaseline(carry: CarryInput): (value: CurrentValue) => boolean {
  const { input, paces, sent, isReused, isOpen } = carry
  if (!isOpen || input.isPlain) return () => false
  const isMovable = ({ section }: CurrentValue): boolean => section.tier === "session" && section.onChange !== "rewrite"
  if (!isReused) {
    // With no history to cache, the session block is what can be: worth it if enough of it stays the same.
    const isChanging = (value: CurrentValue): boolean => (paceOf(paces, value)?.changes ?? 0) > 0.5
    const steady = [...input.present.values.values()].filter(
      (value) => isMovable(value) && !isUntrusted(value) && !isChanging(value),
    )
    const isWorthIt = sent.size > 0 && steady.reduce((sum, { text }) => sum + (text?.length ?? 0), 0) >= smallChars
    return (value) => isWorthIt && isMovable(value) && isChanging(value)
  }
  return (value) => {
    const pace = paceOf(paces, value)
    if (!pace || !isMovable(value) || !changesTooOften(value, carry)) return false
    if (!mayGoSoon(value, carry)) return editBetween(sent.get(value.section.name), value, input.describe) === null
    // A first hand-over may be the last, and while the history is short another would cost little.
    return (
      pace.changes > 1 ||
      charsUpTo(input.history, input.history.length) > 3 * Math.max(value.text?.length ?? 0, smallChars)
    )
  }
}

function startAgain(ledger: Ledger, carry: CarryInput, reasons: Reasons): CarriedOver {
  const { input, position } = carry
  const baseline = newBaseline(ledger, input, position.source?.baseline, leftOutOfBaseline(carry))
  const changes = changesSince(toldBy(baseline, undefined), input.present.values.values(), input.describe)
  return { baseline, notes: undefined, changes, readLength: 0, deadChars: 0, escapedBefore: 0, ...reasons }
}

/** The conversation with only the notes before `cut`, or with all of them. */
function goOn(carry: CarryInput, source: Checkpoint, all: NoteChain | undefined, cut: NoteChain | undefined) {
  const { input, position, cachedLength } = carry
  const notes = cut ? cut.before : all
  const changes = changesSince(toldBy(source.baseline, notes), input.present.values.values(), input.describe)
  const beforeCut = cut ? position.start + (cut.note.entry?.length ?? 0) : Infinity
  const escapedBefore = Math.min(position.start + (position.previous?.item.escapedBefore ?? 0), position.shared)
  return {
    baseline: source.baseline,
    notes,
    changes,
    escapedBefore,
    cachedLength: Math.min(cachedLength, beforeCut),
    readLength: Math.min(position.shared, beforeCut),
  }
}

export function carryOver(ledger: Ledger, carry: CarryInput): CarriedOver {
  const { input, position } = carry
  const { present } = input
  const { source } = position
  if (!source) return startAgain(ledger, carry, reasonsOf([]))
  const inBaseline = revokedAmong(source.baseline.values, source, present)
  if (inBaseline.length > 0) return startAgain(ledger, carry, reasonsOf(inBaseline))
  if (source.baseline.isIncomplete) return startAgain(ledger, carry, { cause: "lost", rewritten: [] })

  const inherited = inheritedNotes(input, position)
  const links = listNotes(inherited)
  const revoked = links.map(({ note }) => revokedAmong(note.values, source, present))
  const firstToGo = links.find(({ note }, index) => revoked[index]?.length || carry.isVoid(note))
  const kept = goOn(carry, source, inherited, firstToGo)

  const system = kept.changes.filter(({ value }) => !isUntrusted(value)).map(({ value }) => value.section)
  if (input.isPlain && (system.length > 0 || kept.notes)) {
    return startAgain(ledger, carry, { cause: "plain", rewritten: system.map(({ name }) => name) })
  }
  const neverNoted = system.filter(({ onChange }) => onChange === "rewrite").map(({ name }) => name)
  if (neverNoted.length > 0) return startAgain(ledger, carry, { cause: "on-change", rewritten: neverNoted })
  const texts = kept.changes.map(({ wording }) => wording)
  if (takenSuffixes(input, texts, kept.escapedBefore).has(source.baseline.tagSuffix)) {
    return startAgain(ledger, carry, { cause: "forged-tag", rewritten: [] })
  }

  const dead = weighDeadText(kept, carry)
  const forced = reasonsOf(revoked.flat())
  // Text that is dropped has to be told again, so that waits for a request with a place for a note.
  if (!dead.cut || !carry.isOpen) return { ...kept, ...forced, deadChars: dead.chars }
  const reasons: Reasons = forced.cause ? forced : { cause: "dead-text", rewritten: dead.sections.toSorted() }
  if (dead.cut === "baseline") return startAgain(ledger, carry, reasons)
  const trimmed = goOn(carry, source, kept.notes, dead.cut)
  return { ...trimmed, ...reasons, deadChars: weighDeadText(trimmed, carry).chars }
}
