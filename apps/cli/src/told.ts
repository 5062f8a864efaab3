import { moment, table } from "@warmline/audit"
import type { ToldNote, ToldTurn } from "@warmline/core"

/** How many turns are listed, up to the one that is shown. */
const turnsListed = 20

function whyDropped({ rewriteCause, rewritten }: ToldTurn): string {
  return [rewriteCause, rewritten.length > 0 && `(${rewritten.join(", ")})`].filter(Boolean).join(" ")
}

function noteText({ afterMessages, role, text, isNew, isPassing, sections }: ToldNote): string {
  const kind = isPassing ? "passing note" : isNew ? "new note" : "note"
  const reasons = sections.map(({ name, as, why, cacheBreak }) => {
    const details = [as, why && `computed because: ${why}`, cacheBreak && `cacheBreak: ${JSON.stringify(cacheBreak)}`]
    return `${name} (${details.filter(Boolean).join(", ")})`
  })
  return `--- ${kind} after message ${afterMessages}, as ${role} text: ${reasons.join(", ")}\n${text}`
}

/** One turn in full, under a list of those before it. `number` counts from 1, and defaults to the last. */
export function showTold(turns: readonly ToldTurn[], number = turns.length): { data: object; text: string } {
  if (turns.length === 0)
    return { data: { turns: 0 }, text: "The ledger holds no turn. Only calls through an adapter leave one." }
  const turn = turns[number - 1]
  if (!turn) throw new Error(`There is no turn ${number}. The ledger holds turns 1 to ${turns.length}.`)
  const first = Math.max(0, number - turnsListed)
  const rows = turns
    .slice(first, number)
    .map((listed, index) => [
      String(first + index + 1),
      moment(listed.time),
      listed.model,
      listed.notes.flatMap(({ isNew, sections }) => (isNew ? sections.map(({ name }) => name) : [])).join(", "),
      whyDropped(listed),
    ])
  const paragraphs = [
    table([["turn", "time (UTC)", "model", "new notes", "dropped text because"], ...rows], [0]),
    `What the model was told at turn ${number} of ${turns.length}:`,
    ...turn.baseline.map(
      ({ tier, sections, text }) => `--- system prompt, ${tier} block: ${sections.join(", ")}\n${text}`,
    ),
    ...turn.notes.map(noteText),
  ]
  return { data: { turns: turns.length, turn: number, told: turn }, text: paragraphs.join("\n\n") }
}
