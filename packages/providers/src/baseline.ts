import type { SectionState } from "@warmline/audit/outline"
import { baselineBlocks } from "@warmline/core/ledger/wording"
import { stateOf } from "@warmline/core/recorder"
import type { BaselineItem } from "@warmline/core/stored"
import { digest } from "@warmline/layout/digest"
import type { Tier } from "@warmline/layout/part"
import { LRUCache } from "lru-cache"

export interface SystemBlock {
  readonly tier: Tier
  readonly text: string
  readonly sections: readonly SectionState[]
  /** A digest of this block and those before it. */
  readonly prefix: string
}

/** The system prompts of recent baselines. Keeping one for every session would double their memory. */
export class Baselines {
  readonly #recent = new LRUCache<string, readonly SystemBlock[]>({
    maxSize: 16_000_000,
    sizeCalculation: (blocks) => blocks.reduce((size, block) => size + block.text.length, 8_000),
  })
  /** Shared blocks by prefix, so that sessions hold one copy and the audit describes it once. */
  readonly #shared = new LRUCache<string, SystemBlock>({
    maxSize: 8_000_000,
    sizeCalculation: ({ text }) => text.length + 8_000,
  })

  blocks({ id, values }: BaselineItem): readonly SystemBlock[] {
    let blocks = this.#recent.get(id)
    if (blocks) return blocks
    let prefix = ""
    blocks = baselineBlocks(values).map(({ tier, text, values }) => {
      prefix = digest(prefix + text)
      const block = this.#shared.get(prefix) ?? { tier, text, sections: values.map(stateOf), prefix }
      if (tier !== "session") this.#shared.set(prefix, block)
      return block
    })
    this.#recent.set(id, blocks)
    return blocks
  }
}
