import type { CallOptions, Handling, Receipt, SessionHandle } from "@warmline/core"
import { portOf } from "@warmline/core"
import { optionsGuard } from "@warmline/errors"
import type { OpenAIRequest, Server } from "@warmline/providers/openai"
import { openai } from "@warmline/providers/openai"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { callFields } from "../options.ts"
import { runPrepare, toPrepared } from "../prepare.ts"
import type { Writable } from "../writable.ts"

export interface WarmOptions extends CallOptions {
  /** What answers the request. By default `prepare` goes by the model's id, and `warmClient` by the base URL. */
  readonly server?: Server | undefined
}

export interface PrepareOptions extends WarmOptions {
  readonly signal?: AbortSignal | undefined
}

/** The part of the SDK's parameters that warmline needs. Everything else passes through. */
export interface RequestParams {
  readonly model?: string
  readonly input?: string | readonly object[]
  readonly messages?: readonly object[]
}

type InputMessage = { role: "user" | "developer"; content: string | Array<{ type: "input_text"; text: string }> }

/** A string `input` has become a list. */
export type Prepared<P> = { [Key in keyof P]: Key extends "input" ? Listed<P[Key]> : P[Key] }
type Listed<Input> = Input extends string ? InputMessage[] : Input

export interface PreparedCall<P> extends Handling {
  /** What to send. Send the same again for a retry. */
  readonly params: Prepared<P>
  /** Takes the response or the chat completion: for a stream, the final one. */
  settle(response: { readonly usage?: object | null | undefined }): Promise<Receipt>
}

const noUsage =
  "settle needs the finished response, with its `usage`. For a stream, pass the final response. " +
  "A Chat Completions stream has usage only with `stream_options: { include_usage: true }`."

export const warmFields = {
  ...callFields,
  server: Schema.optional(Schema.Literals(["openai", "openrouter", "compatible"])),
}

const checkOptions = optionsGuard(
  "prepare",
  Schema.Struct({ ...warmFields, signal: Schema.optional(Schema.instanceOf(AbortSignal)) }),
)

/**
 * Makes a request to Responses or to Chat Completions that has the current sections and an unbroken cache.
 * The app's own objects are not modified.
 */
export async function prepare<Ctx, const P extends RequestParams>(
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  params: P,
  options?: PrepareOptions,
): Promise<PreparedCall<Writable<P>>> {
  if (options) checkOptions(options)
  const { signal, ...settings } = options ?? {}
  const call = portOf(session, ctx).beginCall(openai, params as OpenAIRequest, settings)
  return runPrepare(
    Effect.map(call, (pending) => toPrepared(pending, noUsage)),
    signal,
  ) as Promise<PreparedCall<Writable<P>>>
}
