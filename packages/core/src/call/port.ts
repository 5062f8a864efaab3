import { type DurationInput, InvalidInputError } from "@warmline/errors"
import type { Ttl } from "@warmline/models"
import type { CallProvider, RequestContext } from "@warmline/request"
import type * as Effect from "effect/Effect"
import type { TurnError } from "../memo/turn.ts"
import type { Handling, Receipt } from "./receipt.ts"

// All that an adapter knows of a session.

/** For an app that would otherwise cut its own history on every request. It passes all of it instead. */
export interface TrimOptions {
  /** When a request would be larger, its oldest turns are dropped, down to about half of this. */
  readonly maxTokens?: number | undefined
  /** Older tool results than the latest this many are replaced by a short stub, in batches, when that pays. */
  readonly keepToolResults?: number | undefined
  /** The names of the tools whose results are never replaced. */
  readonly except?: readonly string[] | undefined
}

/** What every adapter takes. */
export interface CallOptions {
  /** How long the provider keeps what is cached. `"auto"`, the default, chooses for each tier. */
  readonly ttl?: "auto" | Ttl | undefined
  /** Calls with the same id get the same section values, such as the steps of one tool loop. */
  readonly turn?: string | undefined
  /** Shortens the history without breaking the cache each time. Off by default. */
  readonly trim?: TrimOptions | undefined
  /** Gets each call's receipt. If it fails, the call does not. */
  readonly onReceipt?: ((receipt: Receipt) => unknown) | undefined
}

export interface KeepAliveOptions {
  /** The longest pause to bridge. Default 1 hour. Renewal stops sooner if it is not expected to pay. */
  readonly maxIdle?: DurationInput | undefined
}

export interface KeepAlive<Request, Response> extends KeepAliveOptions {
  /** Makes one renewal's request. */
  send(request: Request, signal: AbortSignal): PromiseLike<Response>
}

/** A caller's options, and what the adapter adds. */
export interface CallSettings<Request = never, Response = unknown>
  extends CallOptions,
    Pick<RequestContext, "betas" | "server" | "url" | "canSetHeaders"> {
  /** `count` leaves no trace. `pre-warm` is audited, but tells the model nothing new and makes no checkpoint. */
  readonly purpose?: "count" | "pre-warm" | undefined
  /** The provider has refused this history's thinking, whatever the ledger believes. */
  readonly withoutThinking?: boolean | undefined
  /** The provider's refusal of the request as warmline first made it. It is now to be made in the plainest form. */
  readonly refusal?: Error | undefined
  readonly keepAlive?: KeepAlive<Request, Response> | undefined
}

/** A request that is ready to leave. Its checkpoint is stored. */
export interface PendingCall<Request, Response> {
  readonly request: Request
  /** HTTP headers to set on it, in place of any of the same name. */
  readonly headers: Readonly<Record<string, string>>
  readonly handling: Handling
  /** Records the response. It gives undefined for one without usage, never fails, and counts only once. */
  settle(response: Response): Effect.Effect<Receipt | undefined>
}

export interface SessionPort {
  /** Tells this registry's session from another's of the same id. */
  readonly registryId: symbol
  /** The registry's clock. */
  now(): number
  /** Gives a request the current sections and an unbroken cache. */
  beginCall<Request, Response, Message, Tool>(
    provider: CallProvider<Request, Response, Message, Tool>,
    request: Request,
    settings: CallSettings<Request, Response>,
  ): Effect.Effect<PendingCall<Request, Response>, TurnError>
}

/** The key under which adapters find a session's port. */
export const sessionPort: unique symbol = Symbol.for("warmline/session")

/** A session of either API, as adapters take it. */
export interface SessionHandle<Ctx> {
  readonly id: readonly string[]
  /** For adapters. It gives a `SessionPort`. */
  readonly [sessionPort]: (ctx: Ctx) => unknown
}

/** Throws `InvalidInputError` for anything but a session of either API. */
export function portOf<Ctx>(session: SessionHandle<Ctx>, ctx: Ctx): SessionPort {
  if (typeof session?.[sessionPort] === "function") return session[sessionPort](ctx) as SessionPort
  throw new InvalidInputError({ message: "An adapter needs a session. Pass the result of registry.session(id)." })
}
