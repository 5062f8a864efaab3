import type { SessionHandle } from "@warmline/core"
import { portOf, run, type SessionPort } from "@warmline/core"
import { InvalidInputError, optionsGuard } from "@warmline/errors"
import type { OpenAIRequest } from "@warmline/providers/openai"
import { openai } from "@warmline/providers/openai"
import * as Schema from "effect/Schema"
import { watchResponse } from "../response.ts"
import { endpointOf, type Fetch, withoutUsage } from "./http.ts"
import { type WarmOptions, warmFields } from "./prepare.ts"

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
  readonly body?: OpenAIRequest & { stream?: boolean; stream_options?: { include_usage?: boolean } | null }
  readonly signal?: AbortSignal | null
  readonly fetchOptions?: object
}

/** Carries a call's handler for its response through the SDK, in the `fetch` options. */
const onResponse = Symbol("warmline/onResponse")
type Init = RequestInit & { [onResponse]?: (response: Response) => Promise<Response> }

const checkOptions = optionsGuard("warmClient", Schema.Struct(warmFields))

/** The client that each warm one was made from. */
const originals = new WeakMap<Client, Client>()

async function warmRequest(
  port: SessionPort,
  options: WarmOptions & { url: string },
  request: RequestOptions,
): Promise<RequestOptions> {
  const { body, signal } = request
  const endpoint = endpointOf(request.method, request.path)
  if (!endpoint || !body) return request
  const purpose = endpoint === "count" ? "count" : undefined
  const call = await run(port.beginCall(openai, body, { ...options, purpose }), signal).catch((error) => {
    if (!signal?.aborted) throw error
  })
  // The SDK sends nothing once the signal is aborted, and rejects in its own way.
  if (!call) return request
  if (purpose) return { ...request, body: call.request }

  const addsUsage = body.messages && body.stream && body.stream_options?.include_usage === undefined
  const handle = async (response: Response): Promise<Response> => {
    const watched = await watchResponse(response, openai, (reply) => run(call.settle(reply)))
    return addsUsage ? withoutUsage(watched) : watched
  }
  return {
    ...request,
    body: addsUsage
      ? { ...call.request, stream_options: { ...body.stream_options, include_usage: true } }
      : call.request,
    fetchOptions: { ...request.fetchOptions, [onResponse]: handle },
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
  const send = (original as { fetch?: Fetch } | undefined)?.fetch
  if (typeof send !== "function" || typeof original.withOptions !== "function") {
    const message =
      "warmClient needs a client of the `openai` package as its first argument. Before openai 5, use prepare instead."
    throw new InvalidInputError({ message })
  }
  const copy = original.withOptions({
    async fetch(input, { [onResponse]: handle, ...init }: Init = {}) {
      const response = await send(input, init)
      return handle ? handle(response) : response
    },
  })
  const request = copy.request.bind(copy)
  // The body is changed here and not in `fetch`: that is once for all retries and before any signing, and an error
  // reaches the caller as it is, not as a connection error.
  copy.request = (given: RequestOptions | Promise<RequestOptions>, ...rest) => {
    const warmed = Promise.resolve(given).then((resolved) =>
      warmRequest(port, { ...options, url: copy.baseURL }, resolved),
    )
    return request(warmed as never, ...rest)
  }
  copy.withOptions = (changes) => warmClient(original.withOptions(changes), session, ctx, options)
  originals.set(copy, original)
  return copy
}
