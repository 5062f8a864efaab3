export { matchers, type WarmlineMatchers } from "./matchers.ts"
export { largestBody } from "./simulator/http.ts"
export { Refusal } from "./simulator/refusal.ts"
export { createSimulator } from "./simulator/simulator.ts"
export type {
  AwsRequestHandler,
  ContentBlock,
  Platform,
  Reply,
  ReplyInfo,
  SimulatedCall,
  SimulatedMessage,
  Simulator,
  SimulatorOptions,
  SimulatorTotals,
  WireMessage,
  WireRequest,
} from "./simulator/types.ts"
export { type ContractCase, storeContract } from "./store-contract.ts"
