export {
  ClosedError,
  ComputeError,
  InvalidInputError,
  InvalidSectionError,
  SessionExistsError,
  StoreError,
  UnknownSectionError,
} from "@warmline/core/errors"
export type { Registry } from "@warmline/core/registry"
export { makeRegistry, registryLayer, SessionStore } from "@warmline/core/service"
export type { Session } from "@warmline/core/session"
export { buildPrompt } from "@warmline/layout/prompt"
