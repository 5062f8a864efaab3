import type { AuditRecord } from "@warmline/audit"
import type { ModelOverrides } from "@warmline/models"
import type { Namespace, Store } from "@warmline/store"
import * as Context from "effect/Context"
import type { OpenTelemetry } from "../telemetry/open-telemetry.ts"
import type { CacheBudget } from "./cache-budget.ts"

/** A registry's options, checked and with their defaults filled in. */
export class Settings extends Context.Service<
  Settings,
  {
    /** The registry's name, clock and time limits, as the store is given them. */
    readonly namespace: Namespace
    readonly store: Store
    readonly failOnStoreError: boolean
    readonly cacheBudget: CacheBudget
    readonly models: ModelOverrides | undefined
    readonly telemetry: OpenTelemetry | undefined
    readonly onRecord: ((record: AuditRecord) => unknown) | undefined
    /** Reports an error that warmline went on without. It never throws. */
    readonly onError: (error: Error) => void
  }
>()("warmline/Settings") {}
