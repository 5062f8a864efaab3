// Before 0.101 the SDK has no middleware, and ignores the option without a word.
import { InvalidInputError } from "@warmline/errors"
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

async function sendThrough(middleware: Middleware, client: OldClient, options: RequestOptions): Promise<Sent> {
  const betas = betaHeader(options.headers) ?? betaHeader(client._options?.defaultHeaders)
  const headers = new Headers(betas ? { "anthropic-beta": String(betas) } : {})
  const { path: url, method, signal = null } = options
  let sent: Sent | undefined
  let refusal: unknown

  const next = async (request: SdkRequest): Promise<Response> => {
    const body = JSON.parse(request.body as string)
    try {
      sent = await client.makeRequest({ ...options, body, stream: body.stream, signal: request.signal })
    } catch (error) {
      // Middleware is given a refusal as a response, and may send the request again.
      const { status, error: reason } = error as { status?: number; error?: unknown }
      if (status !== 400) throw error
      refusal = error
      return Response.json(reason ?? {}, { status })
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
  if (!response.ok) throw refusal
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
      message: "Expected a client of @anthropic-ai/sdk 0.14 or later as the first argument.",
    })
  }
  if (!middleware) return client
  const copy: OldClient = Object.create(client)
  copy.messages = new client.messages.constructor(copy)
  if (client.beta) copy.beta = new client.beta.constructor(copy)
  copy.makeRequest = async (pending, ...rest) => {
    const options = await pending
    const endpoint = endpointOf({ method: options.method, url: options.path, body: "" })
    return endpoint ? sendThrough(middleware, client, options) : client.makeRequest(options, ...rest)
  }
  const withOptions = client.withOptions?.bind(client)
  if (withOptions) copy.withOptions = (options) => withOwnMiddleware(withOptions(options), middleware)
  originals.set(copy, client)
  return copy
}
