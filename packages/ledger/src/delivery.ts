import { type Change, editBetween, isUntrusted, maxEdits } from "./changes.ts"
import type { Note, ToldValue } from "./items.ts"
import type { Position } from "./locate.ts"
import { chanceOfChange, type Paces, paceOf, smallChars } from "./paces.ts"
import {
  isQuestion,
  type LedgerMessage,
  type PlannerInput,
  worthThinkingChars,
  worthwhileChars,
} from "./planner-input.ts"
import type { CurrentValue } from "./revoke.ts"

// A kept note is written to the cache once and then read by every later request, even after it has been superseded.
// A passing note is paid for in full by each request that holds it, and leaves nothing behind.

export interface DeliveryInput {
  readonly input: PlannerInput
  readonly position: Position
  readonly paces: Paces
  /** What the previous request held. */
  readonly sent: ReadonlyMap<string, ToldValue>
}

/**
 * Text that must go takes with it all that was cached after it, so it is kept only once it, or the value before it, has
 * stayed a while. Sections with the same inputs go together, so they wait together, and not at all if one of them is
 * bound to the system prompt.
 */
export function mayGoSoon(value: ToldValue | CurrentValue, { input, position, paces }: DeliveryInput): boolean {
  const pace = paceOf(paces, value)
  if (!pace?.mustGo || !value.text) return false
  const sharesInputs = ({ section, inputs, text }: CurrentValue): boolean =>
    section.uses !== undefined && section.onChange !== "append" && inputs === value.inputs && text !== null
  const together = [...input.present.values.values()].filter(
    (other) => other.section.name === value.section.name || sharesInputs(other),
  )
  const isBound = (other: CurrentValue): boolean =>
    !isUntrusted(other) && (other.section.tier !== "session" || other.section.onChange === "rewrite")
  if (value.section.onChange !== "rewrite" && together.some(isBound)) return false
  const chars = together.reduce((sum, { text }) => sum + (text?.length ?? 0), 0)
  const stayedFor = Math.max(position.number - (pace.wentAt ?? 0), pace.stayedFor ?? 0)
  return stayedFor * chars < Math.max(3 * chars, 2 * worthwhileChars)
}

/** The share of the questions so far that the model answered with a tool call. */
function shareOfToolLoops(history: readonly LedgerMessage[]): number {
  const asked = history.filter(({ role }) => role === "user")
  const loops = asked.filter(({ isToolResult }, at) => isToolResult && isQuestion(asked[at - 1]))
  return loops.length / Math.max(1, asked.filter(isQuestion).length)
}

/** Whether a section's whole text changes so often that sending it on every request costs less than keeping each. */
export function changesTooOften(value: ToldValue | CurrentValue, delivery: DeliveryInput): boolean {
  const { input, position, paces } = delivery
  const { model, history, reasoningIsFragile } = input
  const { number } = position
  const pace = paceOf(paces, value)
  const chars = value.text?.length ?? 0
  if (!pace || chars === 0 || (value.section.onChange === "rewrite" && !isUntrusted(value))) return false
  const unchangedFor = number - pace.changedAt
  if (mayGoSoon(value, delivery)) return true
  const costsThinking = reasoningIsFragile && history.some(({ thinking }) => thinking)
  if (costsThinking && chars < worthThinkingChars) return false
  // There is little to save on a small text, so it has to have changed several times, and on most requests.
  // Nor is it worth the chance that the reply's reasoning is bound to it. A model with no price may be on a local
  // server, which ignores markers and does best with a prompt that only grows.
  const isRestless = pace.changes >= 2.5 && chanceOfChange(pace, number) > 0.6
  const mayPassSmall = !input.cachesAll && !reasoningIsFragile && model.price !== null
  if (chars < smallChars && !(mayPassSmall && isRestless)) return false
  if (pace.changes < 1.5 && !value.section.reason) return false
  // A conversation is taken to go on for about as long as it has lasted.
  const toKeep = model.write + model.read * Math.min(5 + number, 60)
  const toPass = (input.cachesAll ? model.write : 1) - model.read
  // A passing note that a tool loop's reasoning is bound to has to be kept after all.
  const chanceToPass = costsThinking ? 1 - shareOfToolLoops(history) : 1
  return unchangedFor < 2 * toKeep && chanceOfChange(pace, number) * chanceToPass * toKeep > toPass
}

/** Whether a change is better sent as a passing note than as a kept one. */
export function shouldPass({ value }: Change, delivery: DeliveryInput): boolean {
  const { input, position, paces, sent } = delivery
  const pace = paceOf(paces, value)
  const hasFragileThinking = input.reasoningIsFragile && input.history.some(({ thinking }) => thinking)
  if (!pace || position.holdsLoopReasoning) return false
  if (mayGoSoon(value, delivery)) return changesTooOften(value, delivery)
  if (value.edits) {
    // Each kept edit brings the next whole text nearer, so edits gather in a passing note until that has cost as much.
    const toKeep = ((value.text?.length ?? 0) * (input.model.write + 1)) / maxEdits
    const isWorthIt = toKeep > smallChars && chanceOfChange(pace, position.number) > 0.6
    return isWorthIt && !hasFragileThinking && (pace.paid ?? 0) < toKeep
  }
  // A text that is only being edited is kept whole, so that edits can follow it again.
  return changesTooOften(value, delivery) && editBetween(sent.get(value.section.name), value, input.describe) === null
}

/** The paces after a request in which these changes were passing. */
export function afterPassing(paces: Paces, passing: readonly Change[], number: number): Paces | undefined {
  const entries = Object.entries(paces).map(([name, { paid = 0, passingSince = number, ...pace }]) => {
    const change = passing.find(({ value }) => value.section.name === name)
    return [name, change ? { ...pace, paid: paid + change.wording.length, passingSince } : pace]
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** One note for the changes to untrusted sections, and one for the others. */
export function notesFor(
  changes: readonly Change[],
  systemMessages: boolean,
  place: Pick<Note, "at" | "number" | "entry">,
): Note[] {
  return [true, false].flatMap((untrusted) => {
    const group = changes.filter(({ value }) => isUntrusted(value) === untrusted)
    if (group.length === 0) return []
    const role = systemMessages && !untrusted ? "system" : "user"
    return [
      { ...place, role, text: group.map(({ wording }) => wording).join("\n"), values: group.map(({ value }) => value) },
    ]
  })
}
