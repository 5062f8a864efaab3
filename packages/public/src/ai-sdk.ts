export { type WarmOptions, warm } from "@warmline/providers/ai-sdk/warm"
export { formatReceipt, type Receipt } from "@warmline/providers/receipt"
