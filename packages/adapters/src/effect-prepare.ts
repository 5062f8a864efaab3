import { type CallOptions, portOf, type SessionHandle, type SessionPort, type TurnError } from "@warmline/core"
import { attempt, InvalidInputError, optionsGuard } from "@warmline/errors"
import { providerNamed, providerOfRequest } from "@warmline/providers"
import type { Server } from "@warmline/providers/openai"
import type { Fields } from "@warmline/request"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Prepared, RequestParams } from "./openai/prepare.ts"
import { callFields, serverField } from "./options.ts"
import { type PreparedEffect, prepareEffect } from "./prepare.ts"
import type { Writable } from "./writable.ts"

export interface EffectPrepareOptions extends CallOptions {
  /** The request's wire format. By default it is Anthropic's if it has `system` or names Claude, and else OpenAI's. */
  readonly api?: "anthropic" | "openai" | undefined
  /** For OpenAI's format: what answers the request. By default that goes by the model's id. */
  readonly server?: Server | undefined
}

const checkOptions = optionsGuard(
  "prepare",
  Schema.Struct({ ...callFields, ...serverField, api: Schema.optional(Schema.Literals(["anthropic", "openai"])) }),
)

const noUsage =
  "settle needs the finished response, with its `usage`. For a stream, pass its final message or response."

/**
 * Makes a request to Anthropic's or OpenAI's API that has the current sections and an unbroken cache.
 * The app's own objects are not modified.
 */
export const prepare: <Ctx, const P extends RequestParams>(
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  params: P,
  options?: EffectPrepareOptions,
) => Effect.Effect<PreparedEffect<Prepared<Writable<P>>, { readonly usage?: object | null | undefined }>, TurnError> =
  Effect.fnUntraced(function* (session, ctx, params, options = {}) {
    const port = yield* attempt<SessionPort, InvalidInputError>(() => {
      checkOptions(options)
      return portOf(session, ctx)
    })
    const provider = options.api ? providerNamed(options.api) : providerOfRequest({ ...params } as Fields)
    if (!provider)
      return yield* new InvalidInputError({ message: "A request needs a `model`, and `messages` or `input`." })
    return (yield* prepareEffect(port, provider, params, options, noUsage)) as never
  })
