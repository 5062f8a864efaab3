export type { AuditRecord, CallRecord } from "@warmline/audit"
export {
  type Advice,
  auditRecords,
  type Break,
  type Cause,
  formatReport,
  type Report,
  type SectionReport,
  type Totals,
} from "@warmline/audit"
export type {
  ComputeTools,
  Inspection,
  RegistryOptions,
  Resolved,
  ResolvedSection,
  Section,
  SectionInfo,
  ToldNote,
  ToldTurn,
} from "@warmline/core"
export { createRegistry, type Registry, type ResolveOptions, type Session } from "@warmline/core"
export type { AuditOptions } from "@warmline/core/effect"
export {
  ClosedError,
  ComputeError,
  InvalidInputError,
  InvalidSectionError,
  SessionExistsError,
  StoreError,
  UnknownSectionError,
} from "@warmline/errors"
export type { Layer, SectionText, Source, Tier } from "@warmline/layout"
export { type Block, buildPrompt, exampleText, type Prompt, type PromptBuilder, promptBuilder } from "@warmline/layout"
export type { Model } from "@warmline/models"
export { costUsd, type ModelOverrides, pricedModel as modelFor, type Usage } from "@warmline/models"
export type { SessionId } from "@warmline/store"
export { type MemoryStoreOptions, memoryStore, type Store, sharedId } from "@warmline/store"
