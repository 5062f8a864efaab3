import { portOf, type SessionHandle, type SessionPort } from "@warmline/core"
import { InvalidInputError, optionsGuard } from "@warmline/errors"
import { openai } from "@warmline/providers/openai"
import * as Schema from "effect/Schema"
import { type Fetch, HttpCall, type HttpSettings, type Post, withHeaders } from "../http/call.ts"
import { callFields, serverField } from "../options.ts"
import { unservable, unservablePost } from "../unservable.ts"
import type { WarmOptions } from "./prepare.ts"

/** The part of the SDK's client that `warmClient` needs. */
export interface Client {
  readonly baseURL: string
  withOptions(options: { fetch?: Fetch }): this
  request(options: never, ...rest: never[]): unknown
}

/** The SDK's description of one call. It is used again for each retry. */
interface RequestOptions {
  readonly method: string
  readonly path: string
  readonly body?: object
  readonly signal?: AbortSignal | null
  readonly maxRetries?: number
  readonly fetchOptions?: object
}

type SdkRequest = (options: RequestOptions | Promise<RequestOptions>) => { asResponse(): Promise<Response> }

/** Carries the function that sends a call through the SDK, in the `fetch` options. */
const sender = Symbol("warmline/sender")
type Init = RequestInit & { [sender]?: Fetch }

const checkOptions = optionsGuard("warmClient", Schema.Struct({ ...callFields, ...serverField }))

/** The client that each warm one was made from. */
const originals = new WeakMap<Client, Client>()

interface Connection {
  readonly port: SessionPort
  readonly baseURL: string
  readonly fetch: Fetch
  /** The SDK's own `request`. */
  readonly request: SdkRequest
}

function withSender(request: RequestOptions, { body }: Post, send: Fetch): RequestOptions {
  return { ...request, body, fetchOptions: { ...request.fetchOptions, [sender]: send } }
}

/** Has the SDK address and sign another body for a call, and stops it short of sending. */
function rebuild({ request }: Connection, options: RequestOptions, post: Post): Promise<Parameters<Fetch>> {
  return new Promise((resolve, reject) => {
    const capture: Fetch = async (...built) => {
      resolve(built)
      return new Response(null, { status: 204 })
    }
    request({ ...withSender(options, post, capture), maxRetries: 0 })
      .asResponse()
      .catch(reject)
  })
}

async function warmRequest(
  connection: Connection,
  settings: HttpSettings,
  request: RequestOptions,
): Promise<RequestOptions> {
  const { method, path, body, signal } = request
  if (method.toUpperCase() !== "POST") return request
  const endpoint = openai.endpoint(path)
  const error = endpoint ? undefined : unservablePost(path, body)
  if (error) throw error
  if (!endpoint || !body) return request

  const url = connection.baseURL.replace(/\/$/, "") + path
  const purpose = endpoint === "count" ? "count" : undefined
  const call = new HttpCall(connection.port, openai, body, { ...settings, url, purpose })
  const first = await call.firstPost(signal).catch((error) => {
    if (!signal?.aborted) throw error
  })
  // The SDK sends nothing once the signal is aborted, and rejects in its own way.
  if (!first) return request

  return withSender(request, first, (...built) => {
    const attempt = built[1]?.signal
    return call.send(async (post) => {
      const [input, init] = post === first ? built : await rebuild(connection, request, post)
      const headers = withHeaders(new Headers(init?.headers), post)
      const { fetch } = connection
      return fetch(input, { ...init, headers, signal: attempt })
    }, attempt)
  })
}

interface Builder {
  buildURL(path: string, ...rest: unknown[]): string
  buildRequest(...args: unknown[]): unknown
}

/** The SDK's WebSocket classes bypass `request`. They are the only ones to ask for an address outside a request. */
function refuseWebSockets(client: Builder): void {
  const { buildURL, buildRequest } = client
  let building = 0
  client.buildRequest = (...args) => {
    building++
    let built: unknown
    try {
      built = buildRequest.apply(client, args)
      return built
    } finally {
      // It is a promise in all but the first releases of openai 5.
      Promise.allSettled([built]).then(() => building--)
    }
  }
  client.buildURL = (path, ...rest) => {
    if (building > 0 || !/^\/(?:responses$|live\b)/.test(path)) return buildURL.call(client, path, ...rest)
    throw unservable("a WebSocket", "Use responses.create or responses.stream, or open it")
  }
}

/**
 * A copy of the client whose Responses and Chat Completions requests have the current sections and an unbroken cache.
 * Given a client that is warm already, it takes the place of that one's session.
 */
export function warmClient<C extends Client, Ctx>(
  client: C,
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  options?: WarmOptions,
): C {
  if (options) checkOptions(options)
  const port = portOf(session, ctx)
  const original = (originals.get(client) ?? client) as C
  const { fetch, chat } = (original ?? {}) as { fetch?: Fetch; chat?: object }
  if (typeof fetch !== "function" || !chat || typeof original.withOptions !== "function") {
    const message =
      "warmClient needs a client of the `openai` package as its first argument. For another SDK, or before " +
      "openai 5, use that SDK's adapter or warmFetch."
    throw new InvalidInputError({ message })
  }
  const copy = original.withOptions({
    fetch: (input, { [sender]: send = fetch, ...init }: Init = {}) => send(input, init),
  })
  const { baseURL } = copy
  const request = copy.request.bind(copy)
  const connection = { port, baseURL, fetch, request: request as SdkRequest }
  // The body is changed here and not in `fetch`: that is once for all retries and before any signing, and an error
  // reaches the caller as it is, not as a connection error.
  copy.request = (given: RequestOptions | Promise<RequestOptions>, ...rest) => {
    const warmed = Promise.resolve(given).then((resolved) => warmRequest(connection, options ?? {}, resolved))
    return request(warmed as never, ...rest)
  }
  copy.withOptions = (changes) => warmClient(original.withOptions(changes), session, ctx, options)
  refuseWebSockets(copy as unknown as Builder)
  originals.set(copy, original)
  return copy
}
