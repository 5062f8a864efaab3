import type { AuditRecord } from "@warmline/audit"
import {
  AnyFunction,
  type DurationInput,
  InvalidInputError,
  messageOf,
  optionsGuard,
  PositiveDuration,
  toMillis,
} from "@warmline/errors"
import type { ModelOverrides } from "@warmline/models"
import { defaultTimeout, memoryStore, type Store, storeMethods } from "@warmline/store"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import type { OpenTelemetry } from "../telemetry/open-telemetry.ts"
import { defaultCacheBytes, divideBudget } from "./cache-budget.ts"
import { Name } from "./declare.ts"
import { deliver } from "./deliver.ts"
import type { Settings } from "./settings.ts"

export interface RegistryOptions {
  /** Workers with the same name and store share their sessions. Registries with different names never meet. */
  readonly name: string
  /** Default: a memory store of its own. */
  readonly store?: Store | undefined
  /** Epoch milliseconds. Default `Date.now`, or Effect's clock in the Effect API. */
  readonly now?: (() => number) | undefined
  /** How long an idle session is kept. Default 7 days. */
  readonly sessionTtl?: DurationInput | undefined
  /** How long a turn waits for one call to the store before it counts as down. Default 1 second. */
  readonly storeTimeout?: DurationInput | undefined
  /** With the store down, a turn computes fresh values and is marked `degraded` (default), or fails. */
  readonly onStoreError?: "degrade" | "fail" | undefined
  /** The most heap that the registry's caches take together, in bytes. Default 256 MB. */
  readonly cacheBytes?: number | undefined
  /** Gets each audit record. A sink that fails never fails a turn. */
  readonly onRecord?: ((record: AuditRecord) => unknown) | undefined
  /** Gets each error that warmline went on without. Default: a process warning, once a minute for each message. */
  readonly onError?: ((error: Error) => unknown) | undefined
  /** Corrections and additions to the model table. */
  readonly models?: ModelOverrides | undefined
  /** Where spans and metrics go. Without it none are made. */
  readonly telemetry?: OpenTelemetry | undefined
}

const { optional } = Schema
const Amount = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))
const prices = { input: Amount, output: Amount }

export const ModelOverridesSchema = Schema.Record(
  Schema.String,
  Schema.Struct({
    minimum: Schema.optionalKey(Amount),
    price: Schema.optionalKey(
      Schema.NullOr(Schema.Struct({ ...prices, long: optional(Schema.Struct({ above: Amount, ...prices })) })),
    ),
    read: Schema.optionalKey(Amount),
    write: Schema.optionalKey(Amount),
    writeLong: Schema.optionalKey(Amount),
    systemMessages: Schema.optionalKey(Schema.Boolean),
    bindsThinking: Schema.optionalKey(Schema.Boolean),
    breakpoints: Schema.optionalKey(Schema.Boolean),
  }),
)

const AnyStore = Schema.declare((input): input is Store => typeof (input as Store | null)?.open === "function", {
  expected: "a store, such as redisStore(client) or sqliteStore(path)",
})

const checkOptions = optionsGuard(
  "the registry",
  Schema.Struct({
    name: Name,
    store: optional(AnyStore),
    now: optional(AnyFunction),
    sessionTtl: optional(PositiveDuration),
    storeTimeout: optional(PositiveDuration),
    onStoreError: optional(Schema.Literals(["degrade", "fail"])),
    cacheBytes: optional(Schema.Int.check(Schema.isGreaterThan(0))),
    onRecord: optional(AnyFunction),
    onError: optional(AnyFunction),
    models: optional(ModelOverridesSchema),
    telemetry: optional(
      Schema.Struct({ tracer: optional(Schema.ObjectKeyword), meter: optional(Schema.ObjectKeyword) }),
    ),
  }),
)

/** Makes the default `onError`. An outage would otherwise print a line for every turn. */
export function warner(): (error: unknown) => void {
  const warned = new LRUCache<string, number>({ max: 100 })
  return (error) => {
    const message = messageOf(error)
    if (Date.now() - (warned.get(message) ?? -Infinity) < 60_000) return
    warned.set(message, Date.now())
    process.emitWarning(message, "WarmlineWarning")
  }
}

function requireMethods(store: Store): Store {
  const missing = storeMethods.filter((method) => typeof store[method] !== "function")
  if (missing.length === 0) return store
  const message = `The options of the registry are not valid. Its store lacks these methods: ${missing.join(", ")}. Add them as the Store type describes, and check them with storeContract from warmline/testing.`
  throw new InvalidInputError({ message })
}

/** Throws `InvalidInputError`. */
export function settingsOf(
  options: RegistryOptions,
  defaults: { now: () => number; store?: Store | undefined },
): Settings["Service"] {
  checkOptions(options)
  const { name, models, onRecord, onError, telemetry } = options
  const warn = warner()
  const cacheBudget = divideBudget(options.cacheBytes ?? defaultCacheBytes)
  return {
    namespace: {
      name,
      now: options.now ?? defaults.now,
      sessionTtl: toMillis(options.sessionTtl ?? "7 days"),
      timeout: toMillis(options.storeTimeout ?? defaultTimeout),
      cacheBytes: cacheBudget.store,
    },
    store: requireMethods(options.store ?? defaults.store ?? memoryStore()),
    failOnStoreError: options.onStoreError === "fail",
    models,
    onRecord,
    onError: onError ? (error) => deliver(onError, error, warn) : warn,
    telemetry,
    cacheBudget,
  }
}
