export { costUsd, lookback, type Ttl, ttlMillis, type Usage } from "./cost.ts"
export { baseModelId, isKnownModel, type ModelOverrides, modelFor } from "./model.ts"
export type { Model } from "./table.ts"
export { estimateTokens } from "./tokens.ts"
