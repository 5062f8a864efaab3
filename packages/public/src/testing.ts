export { matchers, type WarmlineMatchers } from "@warmline/testing/matchers"
export { Refusal } from "@warmline/testing/simulator/refusal"
export { createSimulator } from "@warmline/testing/simulator/simulator"
export type {
  ContentBlock,
  Reply,
  ReplyInfo,
  SimulatedCall,
  SimulatedMessage,
  Simulator,
  SimulatorOptions,
  SimulatorTotals,
  WireMessage,
  WireRequest,
} from "@warmline/testing/simulator/types"
export { type ContractCase, storeContract } from "@warmline/testing/store-contract"
