export { format } from "./encoded/backend.ts"
export type { PersistentStore } from "./encoded/persistent-store.ts"
export { type MemoryStoreOptions, memoryStore } from "./memory/store.ts"
export { parseSessionKey, type SessionId, sessionKey } from "./session-key.ts"
export {
  type Announced,
  type Awaitable,
  announcedFor,
  defaultTimeout,
  type Invalidations,
  type Known,
  maxInvalidations,
  maxRecords,
  type Opened,
  type SessionState,
  type Space,
  type Store,
  sharedId,
  storeMethods,
} from "./store.ts"
export { bulkDeadline, callStore } from "./store-call.ts"
export type { Entry, Memo, SharedEntry } from "./stored.ts"
export { detach, memoOverhead, memoValues, sharedCacheShare, sharedWeight } from "./weight.ts"
