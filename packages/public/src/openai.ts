export {
  type ObserveOptions,
  observe,
  type PreparedCall,
  type PrepareOptions,
  prepare,
  type WarmOptions,
  warmClient,
} from "@warmline/adapters/openai"
export { formatReceipt, type Receipt } from "@warmline/core"
