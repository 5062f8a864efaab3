import { compareFrames, frameOf, type Layer, type Placement, type Source, type Tier } from "@warmline/layout"
import type { Declared } from "@warmline/ledger"
import { estimateTokens } from "@warmline/models"
import type { Entry } from "@warmline/store"
import type { Registered } from "../registry/declare.ts"

/** A section as it is declared. */
export interface SectionInfo {
  readonly name: string
  readonly tier: Tier
  readonly layer: Layer
  readonly order: number
  readonly version: number
  readonly uses: readonly string[]
  readonly refreshOn: readonly string[]
  /** In milliseconds. */
  readonly maxAge: number | undefined
  readonly cacheBreak: string | undefined
  /** Undefined for the default, which is neither. */
  readonly onChange: "append" | "rewrite" | undefined
  readonly placement: Placement
  readonly source: Source | undefined
  /** It was given `text`, not `compute`. */
  readonly fixed: boolean
}

/** A section as a session holds it. */
export interface Inspection extends Omit<SectionInfo, "fixed"> {
  /** The length of its text, and an estimate in tokens. */
  readonly chars: number
  readonly tokens: number
  readonly fingerprint: string
  /** Milliseconds since it was computed. */
  readonly age: number
  /**
   * Why it was last computed: `new`, `inputs`, `clear`, `compact`, `event:<name>`, `invalidated`, `max-age`,
   * `version`, `volatile` or `store-reset`.
   */
  readonly why: string
}

function declarationOf(declared: Declared): Omit<SectionInfo, "fixed"> {
  const { name, tier, layer, order, version, maxAge, source, reason: cacheBreak } = declared
  const { uses = [], refreshOn = [], onChange, placement = "system" } = declared
  return { name, tier, layer, order, version, uses, refreshOn, maxAge, onChange, placement, source, cacheBreak }
}

export function infoOf({ declared, fixed }: Registered): SectionInfo {
  return { ...declarationOf(declared), fixed: fixed !== undefined }
}

/** An entry without its text. */
export interface EntrySummary extends Pick<Entry, "section" | "digest" | "at" | "why"> {
  readonly chars: number
}

export function summaryOf({ section, text, digest, at, why }: Entry): EntrySummary {
  return { section, digest, at, why, chars: text?.length ?? 0 }
}

/** The newest of each section, in layout order. */
export function inspect(summaries: readonly EntrySummary[], now: number): Inspection[] {
  const newest = new Map(summaries.toSorted((a, b) => a.at - b.at).map((seen) => [seen.section.name, seen]))
  return [...newest.values()]
    .filter(({ section }) => !section.withdrawn)
    .sort((a, b) => compareFrames(frameOf(a.section), frameOf(b.section)))
    .map(({ section, chars, digest, at, why }) => ({
      ...declarationOf(section),
      chars,
      tokens: estimateTokens(chars),
      fingerprint: digest,
      age: Math.max(0, now - at),
      why,
    }))
}
