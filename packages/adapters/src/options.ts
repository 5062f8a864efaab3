import { AnyFunction, optionsGuard, PositiveDuration } from "@warmline/errors"
import * as Schema from "effect/Schema"

const { optional } = Schema

export const callFields = {
  ttl: optional(Schema.Literals(["auto", "5m", "1h"])),
  turn: optional(Schema.String),
  onReceipt: optional(AnyFunction),
}

export const keepAliveFields = { maxIdle: optional(PositiveDuration) }

/** Throws `InvalidInputError`. */
export const checkCallOptions = optionsGuard("the adapter", Schema.Struct(callFields))
