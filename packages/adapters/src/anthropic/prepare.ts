import { type CallOptions, type KeepAliveOptions, portOf, type SessionHandle } from "@warmline/core"
import { AnyFunction, InvalidInputError, optionsGuard } from "@warmline/errors"
import { type AnthropicRequest, anthropic } from "@warmline/providers/anthropic"
import * as Schema from "effect/Schema"
import { callFields, keepAliveFields } from "../options.ts"
import { type PreparedPromise, prepareEffect, runPrepare } from "../prepare.ts"
import type { Writable } from "../writable.ts"

/** The part of the SDK's parameters that warmline needs. Everything else passes through. */
export interface MessageParams {
  readonly model: string
  readonly messages: readonly object[]
}

export interface TextBlock {
  type: "text"
  text: string
  cache_control?: { type: "ephemeral"; ttl?: "5m" | "1h" }
}

export type Prepared<P> = Omit<P, "system"> & { system: TextBlock[] }

export type PreparedCall<P> = PreparedPromise<
  Prepared<P>,
  { readonly usage: object; readonly content: readonly object[] }
>

export interface PrepareOptions<P = MessageParams> extends CallOptions {
  /** Renews the cache while the conversation is idle, which costs money. `send` makes each renewal's request. */
  readonly keepAlive?: false | (KeepAliveOptions & { readonly send: (params: Prepared<P>) => PromiseLike<object> })
  readonly signal?: AbortSignal | undefined
}

const noUsage =
  "settle needs the response's message, with its `usage`. For a stream, pass `await stream.finalMessage()`."

const checkOptions = optionsGuard(
  "prepare",
  Schema.Struct({
    ...callFields,
    keepAlive: Schema.optional(
      Schema.Union([Schema.Literal(false), Schema.Struct({ ...keepAliveFields, send: AnyFunction })]),
    ),
    signal: Schema.optional(Schema.instanceOf(AbortSignal)),
  }),
)

/** Makes a request that has the current sections and an unbroken cache. The app's own objects are not modified. */
export async function prepare<Ctx, const P extends MessageParams>(
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  params: P,
  options?: PrepareOptions<Writable<P>>,
): Promise<PreparedCall<Writable<P>>> {
  if ((options?.keepAlive as unknown) === true) {
    const message =
      "prepare has no client to renew the cache with. Pass keepAlive: { send: (params) => client.messages.create(params) }, or use warm."
    throw new InvalidInputError({ message })
  }
  if (options) checkOptions(options)
  const { keepAlive, signal, ...rest } = options ?? {}
  const renewal = keepAlive ? { ...keepAlive, send: (request: unknown) => keepAlive.send(request as never) } : undefined
  const settings = { ...rest, keepAlive: renewal }
  const call = prepareEffect(portOf(session, ctx), anthropic, params as AnthropicRequest, settings, noUsage)
  return runPrepare(call, signal) as unknown as Promise<PreparedCall<Writable<P>>>
}
