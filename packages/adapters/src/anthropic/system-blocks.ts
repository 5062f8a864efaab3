import type { Prompt } from "@warmline/layout"
import type { Ttl } from "@warmline/models"
import { cacheControl } from "@warmline/providers/anthropic"
import type { TextBlock } from "./prepare.ts"

/** The SDK's `system` array, with a marker at the end of each shared block or, if there is none, of the prompt. */
export function systemBlocks(
  { blocks }: Pick<Prompt, "blocks">,
  { ttl = "5m" }: { readonly ttl?: Ttl } = {},
): TextBlock[] {
  return blocks.map(({ tier, text }, index) =>
    tier !== "session" || index === 0
      ? { type: "text", text, cache_control: cacheControl(ttl) }
      : { type: "text", text },
  )
}
