import type { CallOptions, KeepAliveOptions } from "@warmline/core"
import { AnyFunction, optionsGuard, PositiveDuration } from "@warmline/errors"
import * as Schema from "effect/Schema"

const { optional } = Schema

export type KeepAliveOption = boolean | KeepAliveOptions | undefined

/** The options of an adapter that can send a request by itself. */
export interface WarmOptions extends CallOptions {
  /** Renews the cache while the conversation is idle and that is expected to pay. Off by default: it costs money. */
  readonly keepAlive?: KeepAliveOption
}

export const callFields = {
  ttl: optional(Schema.Literals(["auto", "5m", "1h"])),
  turn: optional(Schema.String),
  trim: optional(
    Schema.Struct({
      maxTokens: optional(Schema.Int.check(Schema.isGreaterThan(0))),
      keepToolResults: optional(Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))),
      except: optional(Schema.Array(Schema.String)),
    }),
  ),
  onReceipt: optional(AnyFunction),
}

export const keepAliveFields = { maxIdle: optional(PositiveDuration) }

export const warmFields = {
  ...callFields,
  keepAlive: optional(Schema.Union([Schema.Boolean, Schema.Struct(keepAliveFields)])),
}

export const serverField = { server: optional(Schema.Literals(["openai", "openrouter", "compatible"])) }

/** Throws `InvalidInputError`. */
export const checkCallOptions = optionsGuard("the adapter", Schema.Struct(callFields))
