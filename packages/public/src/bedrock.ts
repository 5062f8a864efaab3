export type { ObserveOptions, WarmOptions } from "@warmline/adapters"
export { observe, warmClient } from "@warmline/adapters/bedrock"
export { formatReceipt, type Receipt } from "@warmline/core"
