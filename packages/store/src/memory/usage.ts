import type { Tier } from "@warmline/layout"
import type { LogItem, Value } from "@warmline/ledger"
import { itemOverhead, itemValues, textWeight, valueOverhead } from "@warmline/ledger"
import type { Memo } from "../stored.ts"
import { memoOverhead, memoValues } from "../weight.ts"

/** Adds up the heap that sessions' memos and logs take. A `sign` of 1 adds something, and -1 takes it away. */
export class MemoryUsage {
  bytes = 0
  readonly #sharedTexts = new Map<string, { readonly text: string; users: number }>()

  memo(memo: Memo | undefined, sign: 1 | -1): void {
    this.bytes += sign * memoOverhead(memo)
    for (const value of memoValues(memo)) this.#value(value, sign)
  }

  replaceMemo(before: Memo | undefined, after: Memo | undefined): void {
    this.bytes += memoOverhead(after) - memoOverhead(before)
    const [old, values] = [memoValues(before), memoValues(after)]
    // A reset leaves all values as they are, and most turns leave most of them.
    for (let at = 0; at < Math.max(old.length, values.length); at++) {
      const [was, is] = [old[at], values[at]]
      if (was === is) continue
      if (is) this.#value(is, 1)
      if (was) this.#value(was, -1)
    }
  }

  items(items: readonly LogItem[], sign: 1 | -1): void {
    for (const item of items) {
      this.bytes += sign * itemOverhead(item)
      for (const value of itemValues(item)) this.#value(value, sign)
      if (item.type === "baseline") for (const block of item.blocks) this.#text(block, block.tier, sign)
    }
  }

  #value(value: Value, sign: 1 | -1): void {
    this.bytes += sign * valueOverhead(value)
    this.#text(value, value.section.tier, sign)
  }

  #text(holder: Pick<Value, "text" | "digest">, tier: Tier, sign: 1 | -1): void {
    const { text, digest } = holder
    if (tier === "session" || text === null) {
      this.bytes += sign * textWeight(text)
      return
    }
    const shared = this.#sharedTexts.get(digest) ?? { text, users: 0 }
    // Equal text from two computes is two strings. It is counted once, so every value must point to the same one.
    if (sign > 0) Reflect.set(holder, "text", shared.text)
    shared.users += sign
    if (shared.users === (sign > 0 ? 1 : 0)) this.bytes += sign * (200 + textWeight(text))
    if (shared.users === 1) this.#sharedTexts.set(digest, shared)
    else if (shared.users <= 0) this.#sharedTexts.delete(digest)
  }
}
