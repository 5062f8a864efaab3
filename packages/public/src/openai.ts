export { type ObserveOptions, observe } from "@warmline/providers/openai/observe"
export { type PreparedCall, type PrepareOptions, prepare, type WarmOptions } from "@warmline/providers/openai/prepare"
export { warmClient } from "@warmline/providers/openai/warm"
export { formatReceipt, type Receipt } from "@warmline/providers/receipt"
