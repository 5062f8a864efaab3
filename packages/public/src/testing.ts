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
} from "@warmline/testing"
export {
  type ContractCase,
  createSimulator,
  matchers,
  Refusal,
  storeContract,
  type WarmlineMatchers,
} from "@warmline/testing"
