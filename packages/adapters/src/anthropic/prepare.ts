import type { CallOptions, Handling, KeepAliveOptions, Receipt, SessionHandle } from "@warmline/core"
import { type CallSettings, portOf, type SessionPort } from "@warmline/core"
import { AnyFunction, InvalidInputError, optionsGuard } from "@warmline/errors"
import type { AnthropicResponse } from "@warmline/providers/anthropic"
import { type AnthropicRequest, anthropic } from "@warmline/providers/anthropic"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { callFields, keepAliveFields } from "../options.ts"
import { runPrepare, toPrepared } from "../prepare.ts"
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

export interface PreparedCall<P> extends Handling {
  /** What to send. Send the same again for a retry. */
  readonly params: Prepared<P>
  /** Takes the response's message: for a stream, its final message. */
  settle(response: { readonly usage: object; readonly content: readonly object[] }): Promise<Receipt>
}

export interface PrepareOptions<P = MessageParams> extends CallOptions {
  /** Renews the cache while the conversation is idle, which costs money. `send` makes each renewal's request. */
  readonly keepAlive?: false | (KeepAliveOptions & { readonly send: (params: Prepared<P>) => PromiseLike<object> })
  readonly signal?: AbortSignal | undefined
}

const noUsage =
  "settle needs the response's message, with its `usage`. For a stream, pass `await stream.finalMessage()`."

/** `prepare`, with the settings that only adapters give. */
export function prepareCall<P>(
  port: SessionPort,
  request: AnthropicRequest,
  { signal, ...settings }: CallSettings<AnthropicRequest, AnthropicResponse> & Pick<PrepareOptions, "signal">,
): Promise<PreparedCall<P>> {
  const prepared = Effect.map(port.beginCall(anthropic, request, settings), (call) => toPrepared(call, noUsage))
  return runPrepare(prepared, signal) as unknown as Promise<PreparedCall<P>>
}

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
  const { keepAlive, ...rest } = options ?? {}
  const renewal = keepAlive ? { ...keepAlive, send: (request: unknown) => keepAlive.send(request as never) } : undefined
  return prepareCall(portOf(session, ctx), params as AnthropicRequest, { ...rest, keepAlive: renewal })
}
