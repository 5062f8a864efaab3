// Before 0.101 the SDK has no middleware, and ignores the option without a word.
import { InvalidInputError } from "@warmline/errors"
import { betasOf } from "../http/betas.ts"
import { unservablePost } from "../unservable.ts"
import { endpointOf, type Middleware, type SdkRequest } from "./http.ts"
import { version } from "./sdk-version.cjs"

/** Throws if the installed SDK would ignore middleware. An ignored one is never called, so it cannot complain later. */
export function requireMiddleware(name: string): void {
  if (!version || version.localeCompare("0.101.0", "en", { numeric: true }) >= 0) return
  const message =
    `${name} is middleware, which @anthropic-ai/sdk ${version} ignores. Use warmClient(client, session, ctx), which ` +
    "works with this version, or upgrade the SDK to 0.101 or later."
  throw new InvalidInputError({ message })
}

interface RequestOptions {
  readonly method: string
  readonly path: string
  readonly body?: unknown
  readonly headers?: Readonly<Record<string, unknown>> | undefined
  readonly signal?: AbortSignal | null | undefined
  readonly stream?: boolean | undefined
}

interface Sent {
  readonly response: Response
}

type Resource = { constructor: new (client: OldClient) => Resource }

/** Some of this is private to the SDK. That is safe to rely on, since these releases no longer change. */
export interface OldClient {
  messages: Resource
  beta?: Resource
  completions?: Resource
  readonly baseURL: string
  readonly _options?: { readonly defaultHeaders?: RequestOptions["headers"] }
  /** Builds, signs, sends and retries a request. It rejects unless the response is a success. */
  makeRequest(options: RequestOptions | Promise<RequestOptions>, ...rest: unknown[]): Promise<Sent>
  withOptions?(options: object): OldClient
}

/** The client that each copy was made from. */
const originals = new WeakMap<OldClient, OldClient>()

/** From 0.50, the SDK's methods wrap a request's headers as `{ values: Headers }`. */
function betaHeader(headers: RequestOptions["headers"]): unknown {
  const values = headers?.values instanceof Headers ? headers.values : headers
  return values instanceof Headers ? values.get("anthropic-beta") : values?.["anthropic-beta"]
}

/** The betas that a client of any version adds to each request. */
export function defaultBetas(client: object): string[] {
  const betas = betaHeader((client as OldClient)._options?.defaultHeaders)
  return betasOf(new Headers({ "anthropic-beta": String(betas ?? "") }))
}

function withAdded(headers: RequestOptions["headers"], added: Headers): RequestOptions["headers"] {
  if (headers?.values instanceof Headers) {
    const values = new Headers(headers.values)
    for (const [name, value] of added) values.set(name, value)
    return { ...headers, values }
  }
  return { ...(headers instanceof Headers ? Object.fromEntries(headers) : headers), ...Object.fromEntries(added) }
}

async function sendThrough(middleware: Middleware, client: OldClient, options: RequestOptions): Promise<Sent> {
  const betas = String(betaHeader(options.headers) ?? defaultBetas(client))
  const headers = new Headers(betas ? { "anthropic-beta": betas } : {})
  const { path, method, signal = null } = options
  const url = client.baseURL.replace(/\/$/, "") + path
  const errors = new WeakMap<Response, unknown>()
  let sent: Sent | undefined

  const next = async (request: SdkRequest): Promise<Response> => {
    const body = JSON.parse(request.body as string)
    const changes = { body, stream: body.stream, signal: request.signal }
    try {
      sent = await client.makeRequest({ ...options, ...changes, headers: withAdded(options.headers, request.headers) })
    } catch (error) {
      // Middleware is given a failure as a response, and may send the request again.
      const { status, error: reason } = error as { status?: number; error?: unknown }
      if (status === undefined) throw error
      const failure = Response.json(reason ?? {}, { status })
      errors.set(failure, error)
      return failure
    }
    // Before 0.50 this is node-fetch's response, whose body is not a web stream.
    const { response } = sent
    return Object.defineProperty(new Response(response.body, response), "url", { value: response.url })
  }

  const request = { url, method, headers, signal, body: JSON.stringify(options.body) }
  const response = await middleware(request, next, { options }).catch((error) => {
    if (!signal?.aborted) throw error
  })
  // The SDK sends nothing once the signal is aborted, and rejects in its own way.
  if (!response) return client.makeRequest(options)
  if (!response.ok) throw errors.get(response)
  return { ...sent, response }
}

/**
 * A view of the client whose Messages requests go through `middleware`, in place of any that this function added before.
 * It runs once for all retries and before the request is addressed and signed, so Bedrock's and Vertex's clients work too.
 */
export function withOwnMiddleware(given: OldClient, middleware: Middleware | undefined): OldClient {
  const client = originals.get(given) ?? given
  if (typeof client?.makeRequest !== "function" || !client.messages) {
    throw new InvalidInputError({
      message:
        "Expected a client of @anthropic-ai/sdk 0.14 or later as the first argument. For another SDK, use its adapter or warmFetch.",
    })
  }
  if (!middleware) return client
  const copy: OldClient = Object.create(client)
  copy.messages = new client.messages.constructor(copy)
  if (client.beta) copy.beta = new client.beta.constructor(copy)
  if (client.completions) copy.completions = new client.completions.constructor(copy)
  copy.makeRequest = async (pending, ...rest) => {
    const options = await pending
    const endpoint = endpointOf({ method: options.method, url: options.path, body: "" })
    const error = endpoint || options.method !== "post" ? undefined : unservablePost(options.path, undefined)
    if (error) throw error
    return endpoint ? sendThrough(middleware, client, options) : client.makeRequest(options, ...rest)
  }
  const withOptions = client.withOptions?.bind(client)
  if (withOptions) copy.withOptions = (options) => withOwnMiddleware(withOptions(options), middleware)
  originals.set(copy, client)
  return copy
}
