import { isDeepStrictEqual } from "node:util"
import { portOf, type SessionHandle } from "@warmline/core"
import { AnyFunction, InvalidInputError, messageOf, optionsGuard } from "@warmline/errors"
import type { Server } from "@warmline/providers/openai"
import * as Schema from "effect/Schema"
import { betasOf } from "../http/betas.ts"
import { type Fetch, HttpCall, initOf } from "../http/call.ts"
import { serverField, type WarmOptions, warmFields } from "../options.ts"
import { Retries } from "../retries.ts"
import { unservablePost } from "../unservable.ts"
import { type Endpoint, endpointAt } from "./endpoints.ts"
import { globalFetch, parseBody, postedUrl, type ReadPost, readPost } from "./request.ts"

export interface WarmFetchOptions extends WarmOptions {
  /** Makes the requests. Default: the global `fetch`. */
  readonly fetch?: Fetch | undefined
  /** For OpenAI's APIs: what answers the request. By default that goes by the address. */
  readonly server?: Server | undefined
}

/** The session that a request belongs to, and the context for its sections. */
export interface CallTarget<Ctx> {
  readonly session: SessionHandle<Ctx>
  readonly ctx: NoInfer<Ctx>
}

type FindTarget<Ctx> = (request: Request) => CallTarget<Ctx> | undefined | PromiseLike<CallTarget<Ctx> | undefined>

const checkOptions = optionsGuard(
  "warmFetch",
  Schema.Struct({ ...warmFields, ...serverField, fetch: Schema.optional(AnyFunction) }),
)

const signed =
  "The request is signed (AWS SigV4), so warmFetch cannot change it. Use warmClient from warmline/bedrock, " +
  "warmline/anthropic or warmline/openai, or warm from warmline/ai-sdk, which all work before signing."

/** SDKs retry a `fetch` that rejects and then report a connection error, but they pass on a 400 and its message. */
function errorResponse(cause: unknown): Response {
  const message = `warmline did not send the request. ${messageOf(cause)}`
  const error = { type: "warmline_error", code: 400, status: "INVALID_ARGUMENT", message }
  return Response.json({ type: "error", message, error }, { status: 400, headers: { "x-should-retry": "false" } })
}

/** Anthropic's and OpenAI's SDKs count their retries in a header. Google's gives each the same `headers` object. */
function retrySign(input: unknown, given: RequestInit | undefined, headers: Headers): [tag: unknown, mayBe: boolean] {
  const count = headers.get("x-stainless-retry-count")
  return count === null ? [given?.headers ?? input, true] : ["counted", count !== "0"]
}

function createFetch<Ctx>(
  find: (request: () => Request) => ReturnType<FindTarget<Ctx>>,
  options: WarmFetchOptions = {},
): Fetch {
  checkOptions(options)
  const { fetch: send = globalFetch, server, ...settings } = options
  const retries = new Retries<{ readonly tag: unknown; readonly content: unknown }, HttpCall>()

  /** Gives a function that sends the call, once everything that is warmline's to get wrong has gone right. */
  async function begin(
    [input, given]: Parameters<Fetch>,
    { url, init, text, provider, purpose }: ReadPost & Endpoint & { readonly url: string },
    { session, ctx }: CallTarget<Ctx>,
  ): Promise<() => Promise<Response>> {
    const { headers, signal } = init
    if (headers.get("authorization")?.startsWith("AWS4-") || /[?&]X-Amz-Signature=/.test(url)) {
      throw new InvalidInputError({ message: signed })
    }
    const port = portOf(session, ctx)
    const [tag, mayBeRetry] = retrySign(input, given, headers)
    const content = [port.registryId, session.id, ctx, url, text]
    const call =
      retries.take((was) => mayBeRetry && was.tag === tag && isDeepStrictEqual(was.content, content), port.now()) ??
      new HttpCall(port, provider, parseBody(text), {
        ...{ ...settings, url, purpose, betas: betasOf(headers) },
        server: provider.name === "openai" ? server : undefined,
        renew: (post, stop) =>
          send(url.replace(":streamRawPredict", ":rawPredict"), { ...init, ...initOf(post, headers), signal: stop }),
      })
    await call.firstPost(signal)

    return async () => {
      let response: Response | undefined
      try {
        response = await call.send((post) => send(input, { ...init, ...initOf(post, headers) }), signal)
        return response
      } finally {
        const status = response?.status ?? 500
        if (status >= 500 || [408, 409, 429].includes(status)) retries.add({ tag, content }, port.now(), call)
      }
    }
  }

  return async (input, given) => {
    const url = postedUrl(input, given)
    const endpoint = url === undefined ? undefined : endpointAt(url)
    if (url === undefined || !(endpoint || unservablePost(url, undefined))) return send(input, given)
    const post = await readPost(input, given)
    let proceed = (): Promise<Response> => send(input, post.init)
    try {
      const target = await find(() => new Request(url, post.init))
      const error = target && !endpoint && unservablePost(url, post.text)
      if (error) throw error
      if (target && endpoint) proceed = await begin([input, given], { url, ...post, ...endpoint }, target)
    } catch (error) {
      post.init.signal?.throwIfAborted()
      return errorResponse(error)
    }
    return proceed()
  }
}

/** A `fetch` that gives each call to Anthropic's, OpenAI's or Gemini's API the current sections and an unbroken cache. */
export function warmFetch<Ctx>(session: SessionHandle<Ctx>, ctx: NoInfer<Ctx>, options?: WarmFetchOptions): Fetch
/** The same for a client that all sessions share. A request for which `find` gives undefined passes through. */
export function warmFetch<Ctx>(find: FindTarget<Ctx>, options?: WarmFetchOptions): Fetch
export function warmFetch<Ctx>(
  first: SessionHandle<Ctx> | FindTarget<Ctx>,
  second?: Ctx | WarmFetchOptions,
  options?: WarmFetchOptions,
): Fetch {
  if (typeof first === "function") return createFetch((request) => first(request()), second as WarmFetchOptions)
  const target = { session: first, ctx: second as Ctx }
  // Anything but a session is refused now, and not at the first request.
  portOf(target.session, target.ctx)
  return createFetch(() => target, options)
}
