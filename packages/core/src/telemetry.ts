import type { AuditRecord } from "@warmline/audit/record"
import type { ModelOverrides } from "@warmline/models/model"
import type * as Effect from "effect/Effect"
import type { Declared } from "./stored.ts"
export interface OpenTelemetry {
  readonly tracer?: object
}
export interface Telemetry {
  compute<A, E>(section: Declared, why: string, work: Effect.Effect<A, E>): Effect.Effect<A, E>
  record(record: AuditRecord): void
}
export function openTelemetry(_a: OpenTelemetry, _n: string, _m: ModelOverrides | undefined): Telemetry | undefined {
  return undefined
}
