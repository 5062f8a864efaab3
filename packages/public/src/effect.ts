export type { PreparedEffect as PreparedCall } from "@warmline/adapters"
export { type EffectPrepareOptions as PrepareOptions, prepare } from "@warmline/adapters"
export type { Registry, Session } from "@warmline/core/effect"
export { makeRegistry, registryLayer, SessionStore } from "@warmline/core/effect"
export {
  ClosedError,
  ComputeError,
  InvalidInputError,
  InvalidSectionError,
  SessionExistsError,
  StoreError,
  UnknownSectionError,
} from "@warmline/errors"
export { buildPrompt } from "@warmline/layout"
