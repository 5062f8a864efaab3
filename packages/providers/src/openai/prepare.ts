import { type OpenAIReply, type OpenAIRequest, openaiOutcome } from "@warmline/audit/openai"
import type { OpenAIItem } from "@warmline/audit/openai-shape"
import { InvalidInputError } from "@warmline/core/errors"
import { run } from "@warmline/core/run"
import type { SessionHandle, Workings } from "@warmline/core/session"
import { optionsGuard } from "@warmline/core/validate"
import * as Schema from "effect/Schema"
import { beginCall } from "../call.ts"
import type { Writable } from "../format.ts"
import { type CallOptions, callFields, type Intent, workingsOf } from "../options.ts"
import type { Handling, Receipt } from "../receipt.ts"
import { type Server, translate } from "./request.ts"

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

/** The ledger knows a reply of several items by the first, unless the server compacted. */
function replyOf({ output, choices }: OpenAIReply): OpenAIItem | undefined {
  return output?.find(({ type }) => type === "compaction") ?? output?.[0] ?? choices?.[0]?.message
}

export async function prepareCall<P>(
  workings: Workings,
  params: OpenAIRequest,
  { signal, ...options }: PrepareOptions & Intent,
): Promise<PreparedCall<P>> {
  const intent: Intent = params?.prompt_cache_options?.prewarm ? { ...options, purpose: "pre-warm" } : options
  const { reading, write } = translate(params, intent, workings.engine.models)
  const call = await run(beginCall(workings, reading, intent), signal)
  return {
    ...call.handling,
    params: write(call) as Prepared<P>,
    async settle(response) {
      if (!response?.usage) {
        const message =
          "settle needs the finished response, with its `usage`. For a stream, pass the final response. " +
          "A Chat Completions stream has usage only with `stream_options: { include_usage: true }`."
        throw new InvalidInputError({ message })
      }
      const reply = response as OpenAIReply
      return run(call.settle({ ...openaiOutcome(reply), answered: workings.engine.space.now() }, replyOf(reply)))
    },
  }
}

export const warmFields = { ...callFields, server: Schema.optional(Schema.Literals(["openai", "compatible"])) }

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
  return prepareCall(workingsOf(session, ctx), params as OpenAIRequest, options ?? {})
}
