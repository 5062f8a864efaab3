export {
  type CallTarget,
  type ObserveOptions,
  observe,
  type WarmFetchOptions,
  warmFetch,
} from "@warmline/adapters/fetch"
export { formatReceipt, type Receipt } from "@warmline/core"
