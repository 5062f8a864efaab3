import { type PendingCall, portOf, run, type SessionHandle } from "@warmline/core"
import { optionsGuard } from "@warmline/errors"
import {
  type Answer,
  aiSdk,
  type DialectName,
  explainOldProvider,
  headersFor,
  type LanguageModel,
  type ModelCall,
  type Params,
  passesToolChanges,
  watchParts,
} from "@warmline/providers/ai-sdk"
import { snapshot, unchanged } from "@warmline/request"
import * as Schema from "effect/Schema"
import { type WarmOptions as CommonOptions, warmFields } from "../options.ts"
import { OutgoingCall, renewedByAdapter } from "../outgoing-call.ts"
import { Retries } from "../retries.ts"
import type { Middleware } from "./middleware.ts"

export interface WarmOptions extends CommonOptions {
  /** Treats the model as this provider's, where its `provider` and `modelId` do not show it. */
  readonly provider?: DialectName | undefined
}

type Pending = PendingCall<ModelCall, Answer>

const checkOptions = optionsGuard(
  "warm",
  Schema.Struct({
    ...warmFields,
    provider: Schema.optional(Schema.Literals(["anthropic", "bedrock", "openai", "other"])),
  }),
)

/**
 * Only Claude's cache is known to be renewed by a read. With a thinking budget, which the general `reasoning` setting
 * can become, a provider raises the limit on output and the model would answer in full.
 */
function canRenew({ model, params }: ModelCall, dialect: DialectName | undefined): boolean {
  const isClaude = dialect ? dialect === "anthropic" || dialect === "bedrock" : model.modelId.includes("claude")
  const mayHaveBudget = Object.values(params.providerOptions ?? {}).some(
    (options) => ((options?.thinking ?? options?.reasoningConfig) as { type?: string })?.type === "enabled",
  )
  return isClaude && !mayHaveBudget && [undefined, "none", "provider-default"].includes(params.reasoning)
}

/** The app's call with warmline's part of it. A retry has parameters of its own, such as its signal. */
function paramsOf({ request, headers }: Pending, model: LanguageModel, params: Params): Params {
  const { prompt, tools, providerOptions } = request.params
  return { ...params, prompt, tools, providerOptions, headers: { ...headersFor(model, params), ...headers } }
}

/** Language-model middleware that gives each call the current sections and an unbroken cache. */
export function warm<Ctx>(session: SessionHandle<Ctx>, ctx: NoInfer<Ctx>, options: WarmOptions = {}): Middleware {
  checkOptions(options)
  const port = portOf(session, ctx)
  const { provider: server, ...settings } = options
  const provider = renewedByAdapter(aiSdk, (call) => canRenew(call, server))
  const retries = new Retries<{ readonly copy: unknown; readonly tag: unknown }, OutgoingCall<ModelCall, Answer>>()

  /** The SDK gives a retry new objects. `tag` is one that only the same call has, where there is one. */
  async function send<Result>(
    { model, params }: ModelCall,
    tag: unknown,
    request: (params: Params) => PromiseLike<Result>,
  ): Promise<[Result, Pending]> {
    const content = [model.provider, model.modelId, params.prompt, params.tools, params.providerOptions]
    const renew = (_: unknown, call: Pending, abortSignal: AbortSignal): PromiseLike<Answer> =>
      model.doGenerate({ ...paramsOf(call, model, params), maxOutputTokens: 1, abortSignal })
    const given = { model, params, takesToolChanges: await passesToolChanges(model) }
    const call =
      retries.take((failed) => failed.tag === tag && unchanged(failed.copy, content), port.now()) ??
      new OutgoingCall<ModelCall, Answer>(port, provider, given, { ...settings, server, renew })
    try {
      return await call.send((pending) => request(paramsOf(pending, model, params)), params.abortSignal)
    } catch (error) {
      if ((error as { isRetryable?: boolean })?.isRetryable) {
        retries.add({ copy: snapshot(content), tag }, port.now(), call)
      }
      throw explainOldProvider(error, model)
    }
  }

  return {
    specificationVersion: "v4",
    async wrapGenerate({ model, params }) {
      // `generateText` makes one `toolChoice` for each step, and passes it to every retry.
      const [result, call] = await send({ model, params }, params.toolChoice, (sent) => model.doGenerate(sent))
      await run(call.settle(result))
      return result
    },
    async wrapStream({ model, params }) {
      const [result, call] = await send({ model, params }, "stream", (sent) => model.doStream(sent))
      return { ...result, stream: result.stream.pipeThrough(watchParts((answer) => run(call.settle(answer)))) }
    },
  }
}
