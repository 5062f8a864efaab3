export type { ToldNote, ToldTurn } from "@warmline/ledger"
export {
  type CallOptions,
  type CallSettings,
  type KeepAliveOptions,
  type PendingCall,
  portOf,
  type SessionHandle,
  type SessionPort,
  type TrimOptions,
} from "./call/port.ts"
export { formatReceipt, type Handling, type Receipt } from "./call/receipt.ts"
export type { TurnError } from "./memo/turn.ts"
export { deliver } from "./registry/deliver.ts"
export { ModelOverridesSchema, type RegistryOptions, warner } from "./registry/options.ts"
export { createRegistry, type Registry, type ResolveOptions, type Session } from "./registry/promise.ts"
export { run } from "./registry/run.ts"
export type { ComputeTools, Primitive, Section } from "./registry/section.ts"
export { type Inspection, inspect, type SectionInfo, summaryOf } from "./session/inspect.ts"
export type { Resolved, ResolvedSection } from "./session/resolved.ts"
export { sessionRef } from "./session/session-id.ts"
export { toldInLog } from "./session/told.ts"
