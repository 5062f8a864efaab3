export type { ObserveOptions } from "@warmline/adapters"
export {
  observe,
  type PreparedCall,
  type PrepareOptions,
  prepare,
  prewarm,
  systemBlocks,
  type WarmOptions,
  warm,
  warmClient,
} from "@warmline/adapters/anthropic"
export { formatReceipt, type Receipt } from "@warmline/core"
