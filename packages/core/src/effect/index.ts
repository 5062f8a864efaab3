export type { AuditOptions, Registry } from "./registry.ts"
export { makeRegistry, registryLayer, SessionStore } from "./service.ts"
export type { Session } from "./session.ts"
