import { InvalidInputError } from "@warmline/errors"
import { digest } from "./digest.ts"
import { inSectionTag, sectionSuffix, tagAttributes } from "./tags.ts"

export const layers = ["identity", "instructions", "output", "examples", "context"] as const
export const tiers = ["global", "group", "session"] as const
/** From the highest authority to the lowest. */
export const sources = ["system", "developer", "project", "user"] as const
export const placements = ["system", "user"] as const

export type Layer = (typeof layers)[number]
/** How widely a text is shared: by every session, by those with equal `uses` values, or by none. */
export type Tier = (typeof tiers)[number]
export type Source = (typeof sources)[number]
export type Placement = (typeof placements)[number]

/** One piece of text to lay out. */
export interface SectionText {
  /** A named section is wrapped in a tag, so that a later note can refer to it. */
  readonly name?: string | undefined
  /** Null or blank leaves the section out. */
  readonly text: string | null
  /** Default `"context"`. */
  readonly layer?: Layer | undefined
  /** Default `"session"`. */
  readonly tier?: Tier | undefined
  /** Default 0. */
  readonly order?: number | undefined
  readonly source?: Source | undefined
}

/** Well-formed text, or null for blank text: providers refuse both lone surrogates and empty blocks. */
export function cleanText(text: string | null): string | null {
  return text !== null && /\S/.test(text) ? text.toWellFormed() : null
}

/** Where a section goes in the prompt, and what surrounds its text there. */
export interface Frame {
  readonly name: string
  readonly layer: Layer
  readonly tier: Tier
  readonly order: number
  readonly source: Source | undefined
  /** Its tier and layer as one number, to sort by. */
  readonly rank: number
  /** The attributes of its tag. A part that has none needs no tag. */
  readonly attributes: string
  readonly bullet: string
  /** A digest of all that it adds to the prompt, for the fingerprint. */
  readonly id: string
}

export function frameOf(section: Omit<SectionText, "text">): Frame {
  const { layer = "context", tier = "session", order = 0, source } = section
  const name = section.name?.toWellFormed() ?? ""
  const attributes = tagAttributes({ name: name || undefined, source })
  const bullet = layer === "instructions" ? "- " : ""
  const open = attributes === "" ? bullet : `<section${attributes}>\n${bullet}`
  const rank = tiers.indexOf(tier) * layers.length + layers.indexOf(layer)
  const id = digest(`${rank}${open}`).slice(0, 12)
  return Object.freeze({ name, layer, tier, order, source, rank, attributes, bullet, id })
}

/** A section that is ready to lay out. It never changes, so work done on it is done once. */
export class Part {
  readonly name: string
  readonly text: string
  readonly layer: Layer
  readonly tier: Tier
  readonly order: number
  readonly source: Source | undefined
  /** A digest of the text alone. */
  readonly fingerprint: string
  readonly #frame: Frame
  readonly #suffix: string

  /** `text` must have been through `cleanText`, and `fingerprint` must be its digest. */
  constructor(frame: Frame, text: string, fingerprint: string = digest(text)) {
    this.name = frame.name
    this.text = text
    this.layer = frame.layer
    this.tier = frame.tier
    this.order = frame.order
    this.source = frame.source
    this.fingerprint = fingerprint
    this.#frame = frame
    this.#suffix = sectionSuffix(text)
    Object.freeze(this)
  }

  get frame(): Frame {
    return this.#frame
  }

  /** The text inside its tag. */
  render(): string {
    const { attributes, bullet } = this.#frame
    const text = bullet + this.text
    return attributes === "" && this.#suffix === "" ? text : inSectionTag(attributes, text, this.#suffix)
  }
}

/** Layout order: tier, layer, order, then name by code unit. It never depends on locale, import or completion order. */
export function compareFrames(a: Frame, b: Frame): number {
  return a.rank - b.rank || a.order - b.order || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0)
}

export function compareParts(a: Part, b: Part): number {
  return compareFrames(a.frame, b.frame)
}

function problemWith({ name, text, layer, tier, source, order }: SectionText): string | undefined {
  if (typeof text !== "string" && text !== null) return "`text` must be a string, or null to leave it out."
  if (name !== undefined && typeof name !== "string") return "`name` must be a string."
  if (order !== undefined && !Number.isFinite(order)) return "`order` must be a finite number."
  const choices = [
    ["layer", layer, layers],
    ["tier", tier, tiers],
    ["source", source, sources],
  ] as const
  for (const [field, value, allowed] of choices) {
    if (value === undefined || (allowed as readonly string[]).includes(value)) continue
    return `Its \`${field}\` is ${JSON.stringify(value)}. Use one of: ${allowed.join(", ")}.`
  }
  return undefined
}

function toPart(section: SectionText): Part | undefined {
  if (section instanceof Part) return section
  const problem = problemWith(section ?? {})
  if (problem) {
    const name = typeof section?.name === "string" ? section.name : undefined
    const message = `Section ${JSON.stringify(name ?? "(unnamed)")} cannot be laid out. ${problem}`
    throw new InvalidInputError({ section: name, message })
  }
  const text = cleanText(section.text)
  return text === null ? undefined : new Part(frameOf(section), text)
}

/** The sections that have text, in layout order. Throws `InvalidInputError`. */
export function toParts(sections: readonly SectionText[]): readonly Part[] {
  return sections
    .map(toPart)
    .filter((part) => part !== undefined)
    .sort(compareParts)
}
