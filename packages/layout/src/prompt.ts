import { InvalidInputError } from "@warmline/errors"
import { type Block, emptyLayout, extendLayout, type Layout } from "./lay.ts"
import { type SectionText, toParts } from "./part.ts"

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

const sharedLayout = Symbol("warmline/sharedLayout")

/**
 * Attaches the layout of an input's first sections, those of the global and group tiers, so that `buildPrompt` need not
 * lay them out again. It does not show when the input is printed, compared or copied.
 */
export function withSharedLayout<Input extends PromptInput>(input: Input, layout: Layout): Input {
  return Object.defineProperty(input, sharedLayout, { value: layout })
}

function layOut(input: PromptInput & { readonly [sharedLayout]?: Layout }): Layout {
  const { sections, [sharedLayout]: shared } = input
  // The app may have edited the list since the layout was attached.
  if (shared?.parts.every((part, index) => part === sections[index])) {
    const rest = toParts(sections.slice(shared.parts.length))
    if (rest.every(({ tier }) => tier === "session")) return extendLayout(shared, rest)
  }
  return extendLayout(emptyLayout, toParts(sections))
}

/** Lays resolved sections out. Pure: the same sections give the same bytes. Throws `InvalidInputError`. */
export function buildPrompt(input: PromptInput): Prompt {
  const userSections = input?.userSections ?? []
  if (!Array.isArray(input?.sections) || !Array.isArray(userSections)) {
    const message = "buildPrompt needs a list of `sections`. Give it the result of `await session.resolve(ctx)`."
    throw new InvalidInputError({ message })
  }
  const { text, blocks, fingerprint, prefixFingerprint } = layOut(input)
  const userText = toParts(userSections)
    .map((part) => part.render())
    .join("\n\n")
  return { text, blocks: [...blocks], fingerprint, prefixFingerprint, userText }
}
