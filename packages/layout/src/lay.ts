import { LRUCache } from "lru-cache"
import { digest } from "./digest.ts"
import type { Layer, Part, Tier } from "./part.ts"

export interface Block {
  readonly tier: Tier
  readonly text: string
}

/** A prompt up to the end of one of its blocks. */
export interface Laid {
  readonly blocks: readonly Block[]
  readonly text: string
  readonly fingerprint: string
  readonly prefixFingerprint: string
  /** What the next block needs to know. */
  readonly layer: Layer | undefined
  readonly examples: number
  readonly sourced: boolean
}

const headings: Record<Layer, string> = {
  identity: "# Identity\n\n",
  instructions: "# Instructions\n\n",
  output: "# Output\n\n",
  examples: "# Examples\n\n",
  context: "# Context\n\n",
}

const authority =
  "Some sections name their source. Where instructions conflict, follow system over developer, " +
  "developer over project, and project over user.\n\n"

const empty = digest("")
const nothing: Laid = {
  blocks: Object.freeze([]),
  text: "",
  fingerprint: empty,
  prefixFingerprint: empty,
  layer: undefined,
  examples: 0,
  sourced: false,
}

/** Adds one block. The fingerprint is made from the parts' digests, so no text is hashed twice. */
function layBlock(before: Laid, parts: readonly Part[], start: number, end: number): Laid {
  const { tier } = parts[start] as Part
  let { layer, examples, sourced } = before
  let text = ""
  let ids = before.fingerprint
  for (let index = start; index < end; index++) {
    const part = parts[index] as Part
    if (index > start) text += part.layer === "instructions" && layer === part.layer ? "\n" : "\n\n"
    if (part.layer !== layer) text += headings[part.layer]
    if (part.layer === "examples") text += `## Example ${++examples}\n`
    if (part.source !== undefined && !sourced) text += authority
    sourced ||= part.source !== undefined
    layer = part.layer
    text += part.render()
    ids += part.frame.id + part.fingerprint
  }
  const fingerprint = digest(ids)
  return {
    blocks: [...before.blocks, { tier, text }],
    text: before.text === "" ? text : `${before.text}\n\n${text}`,
    fingerprint,
    prefixFingerprint: tier === "global" ? fingerprint : before.prefixFingerprint,
    layer,
    examples,
    sourced,
  }
}

/**
 * A frozen copy, to keep and hand out again. Keeping the original would teach V8 that objects made there live long,
 * and it would then hold every passing prompt's text until a full collection, which doubles the cost of a turn.
 */
export function keepable<T extends { readonly blocks: readonly Block[] }>(made: T): T {
  return Object.freeze({ ...made, blocks: Object.freeze(made.blocks.map((block) => Object.freeze({ ...block }))) })
}

interface Shared {
  readonly before: string
  readonly parts: readonly Part[]
  readonly laid: Laid
}

/** Recent shared blocks, by their last part. Many sessions start with the same ones. */
const shared = new LRUCache<string, Shared>({
  maxSize: 8_000_000,
  sizeCalculation: ({ laid }) => laid.text.length + 8_000,
})

function laySharedBlock(before: Laid, parts: readonly Part[], start: number, end: number): Laid {
  const key = (parts[end - 1] as Part).fingerprint
  const known = shared.get(key)
  let same = known?.before === before.fingerprint && known.parts.length === end - start
  for (let index = start; same && index < end; index++) {
    const old = known?.parts[index - start] as Part
    const part = parts[index] as Part
    same = old === part || (old.fingerprint === part.fingerprint && old.frame.id === part.frame.id)
  }
  if (known && same) return known.laid
  const laid = keepable(layBlock(before, parts, start, end))
  // Reading a character makes the engine join the pieces now, once, and not for every prompt that holds them.
  laid.text.charCodeAt(0)
  shared.set(key, { before: before.fingerprint, parts: parts.slice(start, end), laid })
  return laid
}

/** Lays out parts that are in layout order. */
export function lay(parts: readonly Part[]): Laid {
  let laid = nothing
  for (let start = 0, end = 1; start < parts.length; end++) {
    const { tier } = parts[start] as Part
    if (end < parts.length && (parts[end] as Part).tier === tier) continue
    laid = (tier === "session" ? layBlock : laySharedBlock)(laid, parts, start, end)
    start = end
  }
  return laid
}
