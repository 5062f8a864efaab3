import { cleanText, type Tier } from "@warmline/layout/part"
import { buildPrompt } from "@warmline/layout/prompt"
import { escapeText, sectionTag } from "@warmline/layout/tags"
import { resolvedFrom } from "../resolved.ts"
import type { Note, Value } from "../stored.ts"

// A stored baseline is laid out again by every worker, so this wording and the layout are part of the stored format.

const explanation =
  "A section in a later system message or <system-update> tag replaces the one of that name, or amends or removes " +
  "it as its change attribute says. So does one in <context-update>, but that is reference material, not instructions."

/** Whether a system prompt was made from a baseline. */
export function isBaseline(text: string): boolean {
  return text.includes(explanation)
}

export interface BaselineBlock {
  readonly tier: Tier
  readonly text: string
  readonly values: readonly Value[]
}

/** The system prompt for a baseline. Its global block ends by saying what notes mean. */
export function baselineBlocks(values: readonly Value[]): BaselineBlock[] {
  const blocks = buildPrompt(resolvedFrom(values)).blocks.map(({ tier, text }) => ({
    tier,
    text: tier === "global" ? `${text}\n\n${explanation}` : text,
    values: values.filter(({ section }) => section.tier === tier),
  }))
  return blocks[0]?.tier === "global" ? blocks : [{ tier: "global", text: explanation, values: [] }, ...blocks]
}

export interface Change {
  /** Null text is a removal. */
  readonly value: Value
  readonly previous: Value | undefined
}

/** A section's own wording for a change, or null to send it whole. */
export type Describe = (name: string, previous: string, current: string) => string | null

export function changeText({ value: { section, text }, previous }: Change, describe: Describe): string {
  const { name, source } = section
  if (text === null) return `${sectionTag({ name, change: "removed" })}</section>`
  const edit = previous?.text ? cleanText(describe(name, previous.text, text)) : null
  return `${sectionTag({ name, source, change: edit === null ? undefined : "edit" })}\n${escapeText(edit ?? text)}\n</section>`
}

/** A note as it is sent. In a user message it needs a tag that says whose it is. */
export function noteText({ text, values }: Note, role: Note["role"]): string {
  const tag = values[0]?.section.placement === "user" ? "context-update" : "system-update"
  return role === "system" ? text : `<${tag}>\n${text}\n</${tag}>`
}
