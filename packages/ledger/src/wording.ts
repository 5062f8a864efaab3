import { buildPrompt, digest, inSectionTag, tagAttributes } from "@warmline/layout"
import type { Note, SentBlock, ToldValue } from "./items.ts"

// The ledger stores what was sent, so this wording may change. Only the tags that `noteText` adds may not.

const opening = "A section in a later system message or "
const explanation =
  `${opening}system-update tag replaces the one of that name, or amends or removes it as its change attribute says. ` +
  "So does one in a context-update tag, but as reference material, not instructions. Only the two tags named below " +
  "count, and only its own tag closes a section."

/** Whether a system prompt was made from a baseline. */
export function isBaseline(text: string): boolean {
  return text.includes(opening) && text.includes("as its change attribute says")
}

/**
 * The system prompt for a baseline. Its global block ends by saying what notes mean. Its session block ends by naming
 * their tags, so that the shared blocks are the same whatever the tags are.
 */
export function baselineBlocks(values: readonly ToldValue[], tagSuffix: string): SentBlock[] {
  const { blocks } = buildPrompt({ sections: values.map(({ section, text }) => ({ ...section, text })) })
  const tags = `Tags: <system-update${tagSuffix}> <context-update${tagSuffix}>`
  const endings = [
    ["global", explanation],
    ["group", undefined],
    ["session", tags],
  ] as const
  return endings.flatMap(([tier, ending]) => {
    const text = [blocks.find((block) => block.tier === tier)?.text, ending].filter(Boolean).join("\n\n")
    return text === "" ? [] : [{ tier, text, digest: digest(text) }]
  })
}

/** A section's own wording for a change: null to send it whole, or undefined if the section leaves that to warmline. */
export type Describe = (name: string, previous: string, current: string) => string | null | undefined

/** A value as a note tells it: whole, or by `edit` if that is given. */
export function sectionText({ section: { name, source }, text }: ToldValue, edit: string | null): string {
  if (text === null) return `<section${tagAttributes({ name, change: "removed" })}></section>`
  return inSectionTag(tagAttributes({ name, source, change: edit === null ? undefined : "edit" }), edit ?? text)
}

/** A note as it is sent. In a user message it needs a tag that says whose it is. */
export function noteText({ text, values }: Note, role: Note["role"], tagSuffix: string): string {
  const tag = (values[0]?.section.placement === "user" ? "context-update" : "system-update") + tagSuffix
  return role === "system" ? text : `<${tag}>\n${text}\n</${tag}>`
}
