import type { CallOptions, KeepAliveOptions, SessionHandle } from "@warmline/core"
import { type PendingCall, portOf, run } from "@warmline/core"
import { optionsGuard } from "@warmline/errors"
import {
  type AnthropicRequest,
  type AnthropicResponse,
  anthropic,
  isThinkingRefusal,
} from "@warmline/providers/anthropic"
import * as Schema from "effect/Schema"
import { callFields, keepAliveFields } from "../options.ts"
import { betasOf, endpointOf, type Middleware, withBody, withMessage } from "./http.ts"
import { type OldClient, requireMiddleware, withOwnMiddleware } from "./old-sdk.ts"

export interface WarmOptions extends CallOptions {
  /** Renews the cache while the conversation is idle and that is expected to pay. Off by default: it costs money. */
  readonly keepAlive?: boolean | KeepAliveOptions | undefined
}

const checkOptions = optionsGuard(
  "warm",
  Schema.Struct({
    ...callFields,
    keepAlive: Schema.optional(Schema.Union([Schema.Boolean, Schema.Struct(keepAliveFields)])),
  }),
)

type PendingMessage = PendingCall<AnthropicRequest, AnthropicResponse>

/** Every middleware that `warm` has made. */
const ours = new WeakSet<object>()

async function refusesThinking(response: Response): Promise<boolean> {
  return response.status === 400 && isThinkingRefusal(await response.clone().text())
}

/** SDK middleware that gives each Messages request the current sections and an unbroken cache. */
export function warm<Ctx>(session: SessionHandle<Ctx>, ctx: NoInfer<Ctx>, options?: WarmOptions): Middleware {
  requireMiddleware("warm")
  return createMiddleware(session, ctx, options)
}

function createMiddleware<Ctx>(session: SessionHandle<Ctx>, ctx: Ctx, options: WarmOptions | undefined): Middleware {
  if (options) checkOptions(options)
  const { keepAlive, ...callOptions } = options ?? {}
  const port = portOf(session, ctx)
  /** By the SDK's options object, which is the same for every retry of a call. */
  const calls = new WeakMap<object, { readonly body: unknown; readonly call: PendingMessage }>()

  const middleware: Middleware = async (request, next, context) => {
    const endpoint = endpointOf(request)
    if (!endpoint || !context.options) return next(request)

    const send = async (params: object, signal: AbortSignal): Promise<object> => {
      const response = await next({ ...withBody(request, params), signal })
      if (!response.ok) throw new Error(`A keep-alive request failed: ${response.status} ${await response.text()}`)
      return response.json() as Promise<object>
    }
    const renewal = keepAlive ? { ...(keepAlive === true ? {} : keepAlive), send } : undefined
    const purpose = endpoint === "count" ? "count" : undefined
    const prepare = async (withoutThinking: boolean): Promise<PendingMessage> => {
      const params = JSON.parse(request.body as string)
      // `warmClient` gives this to a tool runner, and one that knows of no threads passes it on.
      if (params.thread === false) delete params.thread
      const settings = {
        ...callOptions,
        purpose,
        withoutThinking,
        betas: betasOf(request),
        keepAlive: renewal,
      } as const
      const call = await run(port.beginCall(anthropic, params, settings), request.signal)
      calls.set(context.options as object, { body: request.body, call })
      return call
    }

    const earlier = calls.get(context.options)
    let call = earlier && earlier.body === request.body ? earlier.call : await prepare(false)
    let response = await next(withBody(request, call.request))
    if (await refusesThinking(response)) {
      call = await prepare(true)
      response = await next(withBody(request, call.request))
    }
    return purpose ? response : withMessage(response, context, (message) => run(call.settle(message)))
  }
  ours.add(middleware)
  return middleware
}

/** The part of the SDK's client that `warmClient` needs. */
export interface Client {
  readonly messages: { create(params: never): PromiseLike<object> }
}

interface MiddlewareClient {
  readonly middleware?: readonly object[]
  withOptions(options: { middleware: readonly object[] }): unknown
}

/** A copy of the client with its own middleware but no `warm`, and then `added`. */
export function withMiddleware<C extends Client>(client: C, added?: Middleware): C {
  const current = client as unknown as MiddlewareClient | undefined
  if (!current?.middleware) return withOwnMiddleware(client as unknown as OldClient, added) as unknown as C
  const own = current.middleware.filter((middleware) => !ours.has(middleware))
  return current.withOptions({ middleware: added ? [...own, added] : own }) as C
}

/** A copy of the client with `warm` after its own middleware, in place of any other session's. */
export function warmClient<C extends Client, Ctx>(
  client: C,
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  options?: WarmOptions,
): C {
  const copy = withMiddleware(client, createMiddleware(session, ctx, options))
  const messages = (copy as { beta?: { messages?: { toolRunner?(body: object, options?: object): unknown } } }).beta
    ?.messages
  const toolRunner = messages?.toolRunner?.bind(messages)
  // By default a runner keeps its history in a thread on the server, out of the ledger's sight.
  if (messages && toolRunner) messages.toolRunner = (body, rest) => toolRunner({ ...body, thread: false }, rest)
  return copy
}
