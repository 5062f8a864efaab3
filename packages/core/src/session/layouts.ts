import {
  compareParts,
  digest,
  emptyLayout,
  extendLayout,
  type Frame,
  frameOf,
  type Layout,
  Part,
  withSharedLayout,
} from "@warmline/layout"
import { type Declared, textWeight, type Value } from "@warmline/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import { declarationId } from "../memo/precedence.ts"
import { none } from "../none.ts"
import { Settings } from "../registry/settings.ts"
import type { Resolved } from "./resolved.ts"

/** Values, sorted by where they go in the prompt. */
interface Arrangement {
  /** The global block's values and the group block's. `key` stands for the prompt as far as the end of that block. */
  readonly sharedBlocks: ReadonlyArray<{ readonly key: string; readonly values: readonly Value[] }>
  readonly sessionParts: readonly Part[]
  readonly userParts: readonly Part[]
}

const isForUser = ({ section }: Value): boolean => section.placement === "user"

/** A layout holds each text twice: in its part, and in its block. */
function weigh({ parts }: Layout): number {
  return parts.reduce((sum, { text }) => sum + 700 + 2 * textWeight(text), 1_000)
}

const make = Effect.gen(function* () {
  const { cacheBudget } = yield* Settings
  const sharedLayouts = new LRUCache<string, Layout>({ maxSize: cacheBudget.layouts, sizeCalculation: weigh })
  // These two last only as long as their keys, which belong to the catalog and to the session cache.
  const frames = new WeakMap<Declared, Frame>()
  const arrangements = new WeakMap<readonly Value[], Arrangement>()

  /** Adds the values that have text to `parts`, in layout order. */
  const toParts = (values: readonly Value[], parts: readonly Part[] = none): readonly Part[] => {
    if (values.length === 0) return parts
    const all = [...parts]
    for (const { section, text, digest } of values) {
      const frame = frames.get(section) ?? frameOf(section)
      frames.set(section, frame)
      if (text !== null) all.push(new Part(frame, text, digest))
    }
    return all.sort(compareParts)
  }

  const arrange = (values: readonly Value[]): Arrangement => {
    const inTier = (tier: string): Value[] => values.filter((value) => value.section.tier === tier && !isForUser(value))
    let key = ""
    const sharedBlocks = [inTier("global"), inTier("group")]
      .filter((block) => block.length > 0)
      .map((block) => {
        key = digest(block.reduce((ids, value) => `${ids}${declarationId(value.section)}${value.digest} `, key))
        return { key, values: block }
      })
    return { sharedBlocks, sessionParts: toParts(inTier("session")), userParts: toParts(values.filter(isForUser)) }
  }

  /** A plan gives the same list of kept values on every turn until something changes, so that is arranged once. */
  const arrangeTurn = (kept: readonly Value[], added: readonly Value[]): Arrangement => {
    if (added.some(({ section }) => section.reason === undefined)) return arrange(kept.concat(added))
    let arranged = arrangements.get(kept)
    if (!arranged) {
      arranged = arrange(kept)
      arrangements.set(kept, arranged)
    }
    // Only volatile values were added, and those are never shared.
    return {
      sharedBlocks: arranged.sharedBlocks,
      sessionParts: toParts(
        added.filter((value) => !isForUser(value)),
        arranged.sessionParts,
      ),
      userParts: toParts(added.filter(isForUser), arranged.userParts),
    }
  }

  const layOutShared = ({ sharedBlocks }: Arrangement): Layout =>
    sharedBlocks.reduce((before, { key, values }) => {
      const known = sharedLayouts.get(key)
      if (known) return known
      const layout = extendLayout(before, toParts(values))
      sharedLayouts.set(key, layout)
      return layout
    }, emptyLayout)

  return {
    /** What `resolve` gives for the values that a turn kept from the memo, and those that it added. */
    resolved(kept: readonly Value[], added: readonly Value[], errors: Resolved["errors"]): Resolved {
      const arranged = arrangeTurn(kept, added)
      const shared = layOutShared(arranged)
      const sections = shared.parts.concat(arranged.sessionParts)
      const userSections = [...arranged.userParts]
      return withSharedLayout({ sections, userSections, degraded: errors.length > 0, errors }, shared)
    },
  }
})

/** Puts a turn's values in layout order. The blocks that sessions share are laid out once, for `buildPrompt` to reuse. */
export class Layouts extends Context.Service<Layouts>()("warmline/Layouts", { make }) {
  static readonly layer = Layer.effect(Layouts, make)
}
