export {
  format,
  type InvalidationsRow,
  type InvalidationsVersion,
  type LogWrite,
  type MemoWrite,
  type OpenRequest,
  type PeekedRow,
  type RecordWrite,
  type SaveWrite,
  type SessionRow,
  type SessionSummary,
  type SessionVersion,
  type SharedRow,
  type StoreBackend,
} from "./encoded/backend.ts"
export { createStore, type PersistentStore } from "./encoded/persistent-store.ts"
export { type MemoryStoreOptions, memoryHeadroom, memoryStore } from "./memory/store.ts"
export { MemoryUsage } from "./memory/usage.ts"
export { parseSessionKey, type SessionId, sessionKey } from "./session-key.ts"
export {
  type Announcements,
  type Awaitable,
  announcedFor,
  type ChargedCache,
  defaultTimeout,
  type Invalidation,
  type Invalidations,
  type KnownState,
  type MemoryBudget,
  maxInvalidations,
  maxRecords,
  type Namespace,
  type OpenResult,
  type PeekResult,
  type RecordBatch,
  type SessionChange,
  type SessionPosition,
  type SessionState,
  type Store,
  sharedId,
  storeMethods,
} from "./store.ts"
export { bulkDeadline, callStore } from "./store-call.ts"
export type { Entry, Memo, SharedEntry } from "./stored.ts"
export { detach, sharedWeight } from "./weight.ts"
