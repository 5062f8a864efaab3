import type { CallOptions, SessionHandle } from "@warmline/core"
import { portOf } from "@warmline/core"
import { optionsGuard } from "@warmline/errors"
import type { OpenAIRequest, Server } from "@warmline/providers/openai"
import { openai } from "@warmline/providers/openai"
import * as Schema from "effect/Schema"
import { callFields, serverField } from "../options.ts"
import { type PreparedPromise, prepareEffect, runPrepare } from "../prepare.ts"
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

export type PreparedCall<P> = PreparedPromise<Prepared<P>, { readonly usage?: object | null | undefined }>

const noUsage =
  "settle needs the finished response, with its `usage`. For a stream, pass the final response. " +
  "A Chat Completions stream has usage only with `stream_options: { include_usage: true }`."

const checkOptions = optionsGuard(
  "prepare",
  Schema.Struct({ ...callFields, ...serverField, signal: Schema.optional(Schema.instanceOf(AbortSignal)) }),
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
  const call = prepareEffect(portOf(session, ctx), openai, params as OpenAIRequest, settings, noUsage)
  return runPrepare(call, signal) as Promise<PreparedCall<Writable<P>>>
}
