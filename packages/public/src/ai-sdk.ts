export type { ObserveOptions } from "@warmline/adapters"
export { observe, type WarmOptions, warm } from "@warmline/adapters/ai-sdk"
export { formatReceipt, type Receipt } from "@warmline/core"
