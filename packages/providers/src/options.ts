import { InvalidInputError } from "@warmline/core/errors"
import { type SessionHandle, type Workings, workings } from "@warmline/core/session"
import { AnyFunction, type DurationInput, optionsGuard, PositiveDuration } from "@warmline/core/validate"
import type { Ttl } from "@warmline/models/cost"
import * as Schema from "effect/Schema"
import type { Receipt } from "./receipt.ts"

/** What every adapter takes. */
export interface CallOptions {
  /** How long the provider keeps what is cached. `"auto"`, the default, chooses for each tier. */
  readonly ttl?: "auto" | Ttl | undefined
  /** Calls with the same id get the same section values, such as the steps of one tool loop. */
  readonly turn?: string | undefined
  /** Gets each call's receipt. If it fails, the call does not. */
  readonly onReceipt?: ((receipt: Receipt) => unknown) | undefined
}

/** A caller's options, and what the adapter adds. */
export interface Intent extends CallOptions {
  /** `count` leaves no trace. `pre-warm` is audited, but tells the model nothing new and makes no checkpoint. */
  readonly purpose?: "count" | "pre-warm" | undefined
  readonly withoutThinking?: boolean | undefined
  readonly keptAlive?: boolean | undefined
}

export interface KeepAliveOptions {
  /** The longest pause to bridge. Default 1 hour. Renewal stops sooner if it is not expected to pay. */
  readonly maxIdle?: DurationInput | undefined
}

const { optional } = Schema

export const callFields = {
  ttl: optional(Schema.Literals(["auto", "5m", "1h"])),
  turn: optional(Schema.String),
  onReceipt: optional(AnyFunction),
}

export const keepAliveFields = { maxIdle: optional(PositiveDuration) }

/** Throws `InvalidInputError`. */
export const checkCallOptions = optionsGuard("the adapter", Schema.Struct(callFields))

/** Throws `InvalidInputError` for anything but a session of either API. */
export function workingsOf<Ctx>(session: SessionHandle<Ctx>, ctx: Ctx): Workings {
  if (typeof session?.[workings] === "function") return session[workings](ctx) as Workings
  throw new InvalidInputError({ message: "An adapter needs a session. Pass the result of registry.session(id)." })
}
