import { portOf, run, type SessionHandle, type SessionPort } from "@warmline/core"
import { InvalidInputError, optionsGuard } from "@warmline/errors"
import { bedrock, type ConverseRequest, type ConverseResponse, ConverseStream } from "@warmline/providers/bedrock"
import * as Schema from "effect/Schema"
import { type WarmOptions, warmFields } from "../options.ts"
import { OutgoingCall, renewedByAdapter } from "../outgoing-call.ts"
import { unservableInvoke } from "../unservable.ts"
import { type Client, intercepted, isConverse, type Output, type Passage, type Result, watchResult } from "./client.ts"

const checkOptions = optionsGuard("warmClient", Schema.Struct(warmFields))

const provider = renewedByAdapter(bedrock, (request) => bedrock.renewal?.(request) !== undefined)

/** The client that each warm one was made from. */
const originals = new WeakMap<Client, Client>()

async function wholeResponse(output: Output): Promise<ConverseResponse> {
  if (!output.stream) return output
  const stream = new ConverseStream()
  for await (const event of output.stream) stream.push(event)
  return stream.response ?? {}
}

/** An SDK that knows no cache points trips over one as it serialises. That counts as a refusal. */
function explainOldSdk(error: unknown): never {
  if (!(error instanceof TypeError && error.message.includes("reading '0'"))) throw error
  const message =
    "The AWS SDK does not know an element of the request. Cache points need @aws-sdk/client-bedrock-runtime 3.779 or later."
  throw Object.assign(new InvalidInputError({ message }), { status: 400, cause: error })
}

async function converse(port: SessionPort, client: Client, options: WarmOptions, passage: Passage): Promise<Result> {
  const { command, input, signal, next } = passage
  // The app may edit its messages while the conversation is idle.
  const request = (options.keepAlive ? structuredClone(input) : input) as ConverseRequest
  const call = new OutgoingCall(port, provider, request, {
    ...options,
    canSetHeaders: false,
    async renew(_, { request: sent }, abortSignal) {
      const renewal = new command.constructor(bedrock.renewal?.(sent) ?? {})
      return wholeResponse((await client.send(renewal as never, { abortSignal } as never)) as Output)
    },
  })
  const [result, pending] = await call.send(({ request: sent }) => next(sent).catch(explainOldSdk), signal)
  return watchResult(result, (response) => run(pending.settle(response)))
}

async function countTokens(port: SessionPort, options: WarmOptions, { input, signal, next }: Passage): Promise<Result> {
  const { modelId, input: counted } = input as { modelId?: string; input?: { converse?: object } }
  if (!counted?.converse) return next(input)
  const settings = { ...options, canSetHeaders: false, purpose: "count" } as const
  const call = new OutgoingCall(port, bedrock, { ...counted.converse, modelId }, settings)
  const [result] = await call.send(
    ({ request: { modelId, ...converse } }) => next({ ...input, input: { converse } }),
    signal,
  )
  return result
}

/**
 * A copy of the AWS SDK's client whose Converse requests have the current sections and an unbroken cache.
 * Given a client that is warm already, it takes the place of that one's session.
 */
export function warmClient<C extends Client, Ctx>(
  client: C,
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  options: WarmOptions = {},
): C {
  checkOptions(options)
  const port = portOf(session, ctx)
  const original = (originals.get(client) ?? client) as C
  const copy = intercepted(original, async (passage) => {
    const { name, input, next } = passage
    if (isConverse(name)) return converse(port, original, options, passage)
    if (name === "CountTokensCommand") return countTokens(port, options, passage)
    const error = name.startsWith("InvokeModel") && unservableInvoke(String((input as ConverseRequest).modelId))
    if (error) throw error
    return next(input)
  })
  originals.set(copy, original)
  return copy
}
