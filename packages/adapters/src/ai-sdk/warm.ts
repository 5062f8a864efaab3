import type { SessionHandle } from "@warmline/core"
import { type CallOptions, type PendingCall, portOf, run } from "@warmline/core"
import { messageOf as errorText, optionsGuard } from "@warmline/errors"
import type { LanguageModel, Params } from "@warmline/providers/ai-sdk"
import {
  type Answer,
  aiSdk,
  type DialectName,
  explainOldProvider,
  headersFor,
  type ModelCall,
  watchParts,
} from "@warmline/providers/ai-sdk"
import { isThinkingRefusal } from "@warmline/providers/anthropic"
import type { wrapLanguageModel } from "ai"
import * as Schema from "effect/Schema"
import { callFields } from "../options.ts"
import { Retries } from "./retries.ts"

export interface WarmOptions extends CallOptions {
  /** Treats the model as this provider's, where its `provider` and `modelId` do not show it. */
  readonly provider?: DialectName | undefined
}

/** The installed SDK's `LanguageModelMiddleware`, a name that the first releases of `ai` 5 do not export. */
type Middleware = Exclude<Parameters<typeof wrapLanguageModel>[0]["middleware"], readonly unknown[]>

type Prepared = PendingCall<ModelCall, Answer>

const checkOptions = optionsGuard(
  "warm",
  Schema.Struct({
    ...callFields,
    provider: Schema.optional(Schema.Literals(["anthropic", "bedrock", "openai", "other"])),
  }),
)

/** Language-model middleware that gives each call the current sections and an unbroken cache. */
export function warm<Ctx>(session: SessionHandle<Ctx>, ctx: NoInfer<Ctx>, options: WarmOptions = {}): Middleware {
  checkOptions(options)
  const port = portOf(session, ctx)
  const { provider: server, ...callOptions } = options
  const retries = new Retries<Prepared>()

  const prepare = (model: LanguageModel, params: Params, withoutThinking: boolean): Promise<Prepared> =>
    run(port.beginCall(aiSdk, { model, params }, { ...callOptions, server, withoutThinking }), params.abortSignal)

  async function send<Result>(
    model: LanguageModel,
    params: Params,
    tag: unknown,
    request: (params: Params) => PromiseLike<Result>,
  ): Promise<[Result, Prepared]> {
    const identity = [model.provider, model.modelId, params.prompt, params.tools, params.providerOptions]
    const attempt = async (call: Prepared): Promise<[Result, Prepared]> => {
      const { prompt, tools, providerOptions } = call.request.params
      try {
        return [await request({ ...params, prompt, tools, providerOptions, headers: headersFor(model, params) }), call]
      } catch (error) {
        if ((error as { isRetryable?: boolean })?.isRetryable) retries.add(identity, tag, port.now(), call)
        throw explainOldProvider(error, model)
      }
    }
    const call = retries.take(identity, tag, port.now()) ?? (await prepare(model, params, false))
    return attempt(call).catch(async (error) => {
      if (!isThinkingRefusal(errorText(error))) throw error
      return attempt(await prepare(model, params, true))
    })
  }

  return {
    specificationVersion: "v4",
    async wrapGenerate({ model, params }) {
      // `generateText` makes one `toolChoice` for each step, and passes it to every retry.
      const [result, call] = await send(model, params, params.toolChoice, (sent) => model.doGenerate(sent))
      await run(call.settle(result))
      return result
    },
    async wrapStream({ model, params }) {
      const [result, call] = await send(model, params, "stream", (sent) => model.doStream(sent))
      return { ...result, stream: result.stream.pipeThrough(watchParts((answer) => run(call.settle(answer)))) }
    },
  }
}
