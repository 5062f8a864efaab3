import { cleanText, type Tier } from "@warmline/layout/part"
import { buildPrompt } from "@warmline/layout/prompt"
import { escapeText, sectionTag } from "@warmline/layout/tags"
import { resolvedFrom } from "../resolved.ts"
import type { Value } from "../stored.ts"

// A stored baseline is laid out again by every worker, so this wording and the layout are part of the stored format.

const explanation =
  "Sections can change during this conversation. The application then adds a <system-update> tag. Each section in " +
  'it replaces any earlier one of the same name, or amends it if marked change="edit", or withdraws it if marked ' +
  'change="removed". A <context-update> tag works the same way, but holds reference material, not instructions.'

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

export function noteText(changes: readonly string[], untrusted: boolean): string {
  const tag = untrusted ? "context-update" : "system-update"
  return `<${tag}>\n${changes.join("\n")}\n</${tag}>`
}
