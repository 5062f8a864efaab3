import { LRUCache } from "lru-cache"
import { type Block, keepable, lay } from "./lay.ts"
import { Part, type SectionText, toParts } from "./part.ts"

export type { Block }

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

function build(input: PromptInput): Prompt {
  const { sections, userSections } = input ?? {}
  const { text, blocks, fingerprint, prefixFingerprint } = lay(toParts(sections))
  const rendered = userSections?.length ? toParts(userSections).map((part) => part.render()) : undefined
  return { text, blocks, fingerprint, prefixFingerprint, userText: rendered?.join("\n\n") ?? "" }
}

// A warm session resolves to the same frozen object on every turn. The prompts of the busiest are kept: keeping every
// session's would multiply the heap.
const capacity = 32_000_000
const weigh = ({ text }: Prompt): number => text.length + 2_000
const recent = new LRUCache<PromptInput, Prompt>({ maxSize: capacity, sizeCalculation: weigh })
/** When each input was last built, counted in characters built. */
const lastBuilt = new WeakMap<PromptInput, number>()
let built = 0

function isImmutable(input: PromptInput): boolean {
  const lists = [input.sections, input.userSections]
  return lists.every((list) => !list || (Object.isFrozen(list) && list.every((section) => section instanceof Part)))
}

/** Lays resolved sections out. Pure: the same sections give the same bytes. */
export function buildPrompt(input: PromptInput): Prompt {
  if (!Object.isFrozen(input)) return build(input)
  const known = recent.get(input)
  if (known) return known
  const prompt = build(input)
  built += weigh(prompt)
  // One that comes round more rarely than the cache does would only push others out.
  const recurs = built - (lastBuilt.get(input) ?? -Infinity) < capacity / 2
  lastBuilt.set(input, built)
  if (!recurs || !isImmutable(input)) return prompt
  const kept = keepable(prompt)
  recent.set(input, kept)
  return kept
}
