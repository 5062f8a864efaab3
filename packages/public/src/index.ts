export type { AuditRecord, CallRecord } from "@warmline/audit/record"
export { auditRecords, type Break, type Cause, type Report, type SectionReport } from "@warmline/audit/report"
export { formatReport } from "@warmline/audit/text"
export {
  ClosedError,
  ComputeError,
  InvalidInputError,
  InvalidSectionError,
  SessionExistsError,
  StoreError,
  UnknownSectionError,
  type WarmlineError,
} from "@warmline/core/errors"
export type { Inspection, SectionInfo } from "@warmline/core/inspect"
export { type MemoryStoreOptions, memoryStore } from "@warmline/core/memory-store"
export type { RegistryOptions } from "@warmline/core/options"
export { createRegistry, type Registry, type ResolveOptions, type Session } from "@warmline/core/promise"
export type { AuditOptions } from "@warmline/core/registry"
export type { Resolved, ResolvedSection } from "@warmline/core/resolved"
export type { ComputeTools, Section } from "@warmline/core/section"
export type { SessionId } from "@warmline/core/session-key"
export { type Store, sharedId } from "@warmline/core/store"
export { type PromptBuilder, promptBuilder } from "@warmline/layout/builder"
export type { Layer, SectionText, Source, Tier } from "@warmline/layout/part"
export { type Block, buildPrompt, type Prompt } from "@warmline/layout/prompt"
export { exampleText } from "@warmline/layout/tags"
export { costUsd, type Usage } from "@warmline/models/cost"
export { type ModelOverrides, modelFor } from "@warmline/models/model"
export type { Model } from "@warmline/models/table"
