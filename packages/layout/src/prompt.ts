import { digest } from "./digest.ts"
import { type Layer, type Part, type SectionText, type Tier, toParts } from "./part.ts"

export interface Block {
  readonly tier: Tier
  readonly text: string
}

export interface Prompt {
  /** The blocks, joined by blank lines. */
  readonly text: string
  /** At most one for each tier, the most widely shared first. None is empty. */
  readonly blocks: readonly Block[]
  /** Changes whenever `text` does. The same in every process and on every platform. */
  readonly fingerprint: string
  /** The same for the global block alone. */
  readonly prefixFingerprint: string
  /** The sections with `placement: "user"`, for the app to put in a user message. Empty if there are none. */
  readonly userText: string
}

export interface PromptInput {
  readonly sections: readonly SectionText[]
  readonly userSections?: readonly SectionText[]
}

const headings: Record<Layer, string> = {
  identity: "# Identity",
  instructions: "# Instructions",
  output: "# Output",
  examples: "# Examples",
  context: "# Context",
}

const authority =
  "Some sections name their source. Where instructions conflict, follow system over developer, " +
  "developer over project, and project over user."

/** Lays resolved sections out. Pure: the same sections give the same bytes. */
export function buildPrompt(input: PromptInput): Prompt {
  const blocks: Array<{ tier: Tier; text: string }> = []
  let previous: Part | undefined
  let ids = ""
  let prefixIds = ""
  let examples = 0
  let sourced = false
  for (const part of toParts(input.sections)) {
    const opens = part.tier !== previous?.tier
    if (opens) blocks.push({ tier: part.tier, text: "" })
    let lead = opens ? "" : part.layer === "instructions" && previous?.layer === part.layer ? "\n" : "\n\n"
    if (part.layer !== previous?.layer) lead += `${headings[part.layer]}\n\n`
    if (part.layer === "examples") lead += `## Example ${++examples}\n`
    if (part.source !== undefined && !sourced) {
      sourced = true
      lead += `${authority}\n\n`
    }
    const block = blocks.at(-1) as { text: string }
    block.text += lead + part.render()
    ids += part.frame.id + part.fingerprint
    if (part.tier === "global") prefixIds = ids
    previous = part
  }
  return {
    text: blocks.map((block) => block.text).join("\n\n"),
    blocks,
    fingerprint: digest(ids),
    prefixFingerprint: digest(prefixIds),
    userText: toParts(input.userSections ?? [])
      .map((part) => part.render())
      .join("\n\n"),
  }
}
