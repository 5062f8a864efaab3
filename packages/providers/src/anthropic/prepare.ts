import { type AnthropicReply, anthropicOutcome } from "@warmline/audit/anthropic"
import { InvalidInputError } from "@warmline/core/errors"
import { run } from "@warmline/core/run"
import type { SessionHandle, Workings } from "@warmline/core/session"
import { AnyFunction, optionsGuard } from "@warmline/core/validate"
import * as Schema from "effect/Schema"
import { beginCall } from "../call.ts"
import type { Writable } from "../format.ts"
import { keepAlive } from "../keep-alive.ts"
import {
  type CallOptions,
  callFields,
  type Intent,
  type KeepAliveOptions,
  keepAliveFields,
  workingsOf,
} from "../options.ts"
import type { Handling, Receipt } from "../receipt.ts"
import { canRenew, type Params, readRequest, renewalOf, writeRequest } from "./request.ts"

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

export interface Plumbing {
  readonly betas?: readonly string[] | undefined
  readonly signal?: AbortSignal | null | undefined
  readonly renewal?: KeepAliveOptions & { send(params: Params, signal: AbortSignal): PromiseLike<object> }
}

/** `prepare`, with the means that the middleware needs. */
export async function prepareCall<P>(
  workings: Workings,
  given: Params,
  intent: Intent,
  { betas, signal, renewal }: Plumbing,
): Promise<PreparedCall<P>> {
  const reading = readRequest(given, betas)
  const keptAlive = renewal !== undefined && canRenew(given) && intent.purpose === undefined
  const call = await run(beginCall(workings, reading, { ...intent, keptAlive }), signal)
  const params = writeRequest(given, call.wire)
  // The app may edit its messages while the conversation is idle.
  const again = keptAlive ? JSON.stringify(renewalOf(params)) : ""
  let settled: Promise<Receipt> | undefined
  const settle = async (response: AnthropicReply): Promise<Receipt> => {
    const outcome = { ...anthropicOutcome(response), answered: workings.engine.space.now() }
    const receipt = await run(
      call.settle(outcome, response.content && { role: "assistant", content: response.content }),
    )
    if (keptAlive && outcome.server !== "compaction") {
      keepAlive(call, renewal, async (signal) => anthropicOutcome(await renewal.send(JSON.parse(again), signal)))
    }
    return receipt
  }
  return {
    ...call.handling,
    params: params as unknown as Prepared<P>,
    async settle(response) {
      if (typeof response?.usage !== "object") {
        const message =
          "settle needs the response's message, with its `usage`. For a stream, pass `await stream.finalMessage()`."
        throw new InvalidInputError({ message })
      }
      settled ??= settle(response as AnthropicReply)
      return settled
    },
  }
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
  const { keepAlive, signal, ...intent } = options ?? {}
  const renewal = keepAlive ? { ...keepAlive, send: (body: Params) => keepAlive.send(body as never) } : undefined
  return prepareCall(workingsOf(session, ctx), params as unknown as Params, intent, { signal, renewal })
}
