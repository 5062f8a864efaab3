export { markersOf, RequestDigester, type RequestDigests } from "./digest-request.ts"
export {
  type DigestedItem,
  digestItem,
  type NeutralItem,
  type OwnMarker,
  type Role,
  type ToNeutral,
} from "./digests.ts"
export { checkContent, checkObjects, countLeading, joinTexts, mapStrings, sortTools } from "./lists.ts"
export type { MessageFormat } from "./message-format.ts"
export type {
  Marker,
  MarkerRules,
  ParsedRequest,
  PlannedRequest,
  ProviderName,
  ServerHistory,
  SystemText,
} from "./parsed-request.ts"
export {
  bestEffortCache,
  type CacheRules,
  type CallProvider,
  type Fields,
  isFields,
  type Outcome,
  type ParsedResponse,
  type Provider,
  type RequestContext,
  type ResponseReader,
  type StreamReader,
  type WritableRequest,
} from "./provider.ts"
export { allText, canonical, keyOrder, snapshot, unchanged } from "./snapshot.ts"
export type { ToolChange, ToolChangeFormat, ToolChangeRules } from "./tool-changes.ts"
export type { ToolResult, ToolResultFormat } from "./tool-results.ts"
export {
  billingIfAny,
  dollars,
  inputTokens,
  type StatedCost,
  statedUsdOf,
  type Tokens,
  tokens,
  usageFromParts,
  usageFromTotal,
} from "./usage.ts"
