import type { SectionState } from "@warmline/audit"
import { digest } from "@warmline/layout"
import type { BaselineItem, SentBlock } from "@warmline/ledger"
import { LRUCache } from "lru-cache"
import { stateOf } from "../telemetry/section-state.ts"

export interface SystemBlock extends SentBlock {
  readonly sections: readonly SectionState[]
  /** A digest of this block and those before it. */
  readonly prefix: string
}

/** The system prompts of baselines. Sessions hold one copy of each shared block, and the audit describes it once. */
export class Baselines {
  readonly #described = new WeakMap<BaselineItem, readonly SystemBlock[]>()
  readonly #shared: LRUCache<string, { readonly block: SentBlock; sections?: readonly SectionState[] }>

  constructor(maxBytes: number) {
    this.#shared = new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ block }) => block.text.length * 2 + 8_000 })
  }

  /** The copy of a block that other sessions hold, or else the block itself. */
  readonly share = (block: SentBlock): SentBlock => this.#entry(block).block

  blocks(baseline: BaselineItem): readonly SystemBlock[] {
    let prefix = ""
    const blocks =
      this.#described.get(baseline) ??
      baseline.blocks.map((block) => {
        const entry = this.#entry(block)
        entry.sections ??= baseline.values.filter(({ section }) => section.tier === block.tier).map(stateOf)
        prefix = digest(prefix + block.digest)
        return { ...block, sections: entry.sections, prefix }
      })
    this.#described.set(baseline, blocks)
    return blocks
  }

  #entry(block: SentBlock): { readonly block: SentBlock; sections?: readonly SectionState[] } {
    if (block.tier === "session") return { block }
    const entry = this.#shared.get(block.digest) ?? { block }
    this.#shared.set(block.digest, entry)
    return entry
  }
}
