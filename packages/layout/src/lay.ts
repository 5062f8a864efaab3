import { digest } from "./digest.ts"
import { type Layer, type Part, type Tier, tiers } from "./part.ts"

export interface Block {
  readonly tier: Tier
  readonly text: string
}

/** A prompt as far as the end of one of its blocks. It never changes, so many prompts can start from the same one. */
export interface Layout {
  /** What has been laid out, in order. */
  readonly parts: readonly Part[]
  readonly blocks: readonly Block[]
  readonly text: string
  readonly fingerprint: string
  readonly prefixFingerprint: string
  /** How many examples there have been, since the next block goes on numbering them. */
  readonly examples: number
  /** The order of authority is stated once, before the first part that names its source. */
  readonly hasStatedAuthority: boolean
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

export const emptyLayout: Layout = {
  parts: [],
  blocks: [],
  text: "",
  fingerprint: digest(""),
  prefixFingerprint: digest(""),
  examples: 0,
  hasStatedAuthority: false,
}

/** The fingerprint is made from the parts' digests, so no text is hashed twice. */
function addBlock(before: Layout, tier: Tier, parts: readonly Part[]): Layout {
  let { examples, hasStatedAuthority } = before
  let layer = before.parts.at(-1)?.layer
  const pieces: string[] = []
  let ids = before.fingerprint
  for (const part of parts) {
    if (pieces.length > 0) pieces.push(part.layer === "instructions" && layer === part.layer ? "\n" : "\n\n")
    if (part.layer !== layer) pieces.push(headings[part.layer])
    if (part.layer === "examples") pieces.push(`## Example ${++examples}\n`)
    if (part.source !== undefined && !hasStatedAuthority) pieces.push(authority)
    hasStatedAuthority ||= part.source !== undefined
    layer = part.layer
    pieces.push(part.render())
    ids += part.frame.id + part.fingerprint
  }
  const text = pieces.join("")
  const fingerprint = digest(ids)
  return {
    parts: before.parts.concat(parts),
    blocks: [...before.blocks, Object.freeze({ tier, text })],
    text: before.text === "" ? text : `${before.text}\n\n${text}`,
    fingerprint,
    prefixFingerprint: tier === "global" ? fingerprint : before.prefixFingerprint,
    examples,
    hasStatedAuthority,
  }
}

/** Adds a block for each tier that has parts. They must be in layout order, and of later tiers than those of `start`. */
export function extendLayout(start: Layout, parts: readonly Part[]): Layout {
  return tiers.reduce((layout, tier) => {
    const ofTier = parts.filter((part) => part.tier === tier)
    return ofTier.length === 0 ? layout : addBlock(layout, tier, ofTier)
  }, start)
}
