import type { TurnRecord } from "./turn-record.ts"

export type AuditRecord = TurnRecord
