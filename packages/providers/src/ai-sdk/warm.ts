import { run } from "@warmline/core/run"
import type { SessionHandle } from "@warmline/core/session"
import { messageOf as errorText, optionsGuard } from "@warmline/core/validate"
import type { wrapLanguageModel } from "ai"
import * as Schema from "effect/Schema"
import { beginCall, isThinkingRefusal } from "../call.ts"
import { callFields, workingsOf } from "../options.ts"
import { type Answer, hasUsage, messageOf, outcomeOf, watchParts } from "./reply.ts"
import { type Changes, translate } from "./request.ts"
import { Retries } from "./retries.ts"
import { explainOldProvider, headersFor, type RouteOptions, routeFor } from "./route.ts"
import type { LanguageModel, Params } from "./types.ts"

export interface WarmOptions extends RouteOptions {}

/** The installed SDK's `LanguageModelMiddleware`, a name that the first releases of `ai` 5 do not export. */
type Middleware = Exclude<Parameters<typeof wrapLanguageModel>[0]["middleware"], readonly unknown[]>

interface Prepared {
  readonly changes: Changes
  settle(answer: Answer): Promise<unknown>
}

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
  const workings = workingsOf(session, ctx)
  const { engine } = workings
  const retries = new Retries<Prepared>()

  async function prepare(model: LanguageModel, params: Params, withoutThinking: boolean): Promise<Prepared> {
    const route = routeFor({ model, params, options, models: engine.models })
    const { reading, write } = translate(params, model.modelId, route)
    const call = await run(beginCall(workings, reading, { ...options, withoutThinking }), params.abortSignal)
    const changes = write(call)
    return {
      changes,
      async settle(answer) {
        if (!hasUsage(answer)) return
        const reply = messageOf(answer)
        await run(call.settle({ ...outcomeOf(route.dialect, answer, reply), answered: engine.space.now() }, reply))
      },
    }
  }

  async function send<Result>(
    model: LanguageModel,
    params: Params,
    tag: unknown,
    request: (params: Params) => PromiseLike<Result>,
  ): Promise<[Result, Prepared]> {
    const identity = [model.provider, model.modelId, params.prompt, params.tools, params.providerOptions]
    const attempt = async (call: Prepared): Promise<[Result, Prepared]> => {
      try {
        return [await request({ ...params, ...call.changes, headers: headersFor(model, params) }), call]
      } catch (error) {
        if ((error as { isRetryable?: boolean })?.isRetryable) retries.add(identity, tag, engine.space.now(), call)
        throw explainOldProvider(error, model)
      }
    }
    const call = retries.take(identity, tag, engine.space.now()) ?? (await prepare(model, params, false))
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
      await call.settle(result)
      return result
    },
    async wrapStream({ model, params }) {
      const [result, call] = await send(model, params, "stream", (sent) => model.doStream(sent))
      return { ...result, stream: result.stream.pipeThrough(watchParts(call.settle)) }
    },
  }
}
