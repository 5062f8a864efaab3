import { portOf, type SessionHandle } from "@warmline/core"
import { optionsGuard } from "@warmline/errors"
import { anthropic } from "@warmline/providers/anthropic"
import * as Schema from "effect/Schema"
import { betasOf } from "../http/betas.ts"
import { HttpCall, initOf } from "../http/call.ts"
import { type WarmOptions, warmFields } from "../options.ts"
import { unservablePost } from "../unservable.ts"
import { endpointOf, isPostedText, type Middleware } from "./http.ts"
import { type OldClient, requireMiddleware, withOwnMiddleware } from "./old-sdk.ts"

const checkOptions = optionsGuard("warm", Schema.Struct(warmFields))

/** Every middleware that `warm` has made. */
const ours = new WeakSet<object>()

/** SDK middleware that gives each Messages request the current sections and an unbroken cache. */
export function warm<Ctx>(session: SessionHandle<Ctx>, ctx: NoInfer<Ctx>, options?: WarmOptions): Middleware {
  requireMiddleware("warm")
  return createMiddleware(session, ctx, options)
}

function createMiddleware<Ctx>(session: SessionHandle<Ctx>, ctx: Ctx, options: WarmOptions | undefined): Middleware {
  if (options) checkOptions(options)
  const port = portOf(session, ctx)
  /** By the SDK's options object, which is the same for every retry of a call. */
  const calls = new WeakMap<object, { readonly body: unknown; readonly call: HttpCall }>()

  const middleware: Middleware = async (request, next, context) => {
    if (!isPostedText(request) || !context.options) return next(request)
    const { url, headers, body, signal } = request
    const endpoint = endpointOf(request)
    const error = endpoint ? undefined : unservablePost(url, body)
    if (error) throw error
    if (!endpoint) return next(request)

    const begin = (): HttpCall => {
      const params = JSON.parse(body as string)
      // `warmClient` gives this to a tool runner, and one that knows of no threads passes it on.
      if (params.thread === false) delete params.thread
      return new HttpCall(port, anthropic, params, {
        ...{ ...options, url, betas: betasOf(headers) },
        purpose: endpoint === "count" ? "count" : undefined,
        renew: (post, stop) => next({ ...request, ...initOf(post, headers), signal: stop }),
      })
    }
    const earlier = calls.get(context.options)
    const call = earlier && earlier.body === body ? earlier.call : begin()
    calls.set(context.options, { body, call })
    return call.send((post) => next({ ...request, ...initOf(post, headers) }), signal)
  }
  ours.add(middleware)
  return middleware
}

/** The part of the SDK's client that `warmClient` needs. */
export interface Client {
  readonly messages: { create(params: never, options?: never): PromiseLike<object> }
}

interface MiddlewareClient {
  readonly middleware?: readonly object[]
  withOptions(options: { middleware: readonly object[] }): unknown
}

/** A copy of the client with its own middleware but no `warm`, and then `added`. */
export function withMiddleware<C extends Client>(client: C, added?: Middleware): C {
  const current = client as unknown as MiddlewareClient | undefined
  if (!current?.middleware || !client.messages)
    return withOwnMiddleware(client as unknown as OldClient, added) as unknown as C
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
