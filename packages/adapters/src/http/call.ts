import { type PendingCall, run, type SessionPort } from "@warmline/core"
import type { CallProvider, ResponseReader } from "@warmline/request"
import { OutgoingCall, type OutgoingSettings, type Signal } from "../outgoing-call.ts"
import { isEventStream, watchResponse } from "./response.ts"
import { askingForUsage, lacksUsage, withoutUsage } from "./stream-usage.ts"

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

export type HttpProvider = CallProvider<object, object> & Pick<ResponseReader<object>, "name" | "streamReader">

/** What warmline decides of an HTTP request. The headers replace any of the same name. */
export interface Post {
  readonly body: object
  readonly headers: Readonly<Record<string, string>>
}

export interface HttpSettings extends Omit<OutgoingSettings<object, object>, "renew"> {
  /** Posts a keep-alive request, whose response is never a stream. */
  renew?(post: Post, signal: AbortSignal): Promise<Response>
}

/** A response that is no success, as an error. */
class HttpError extends Error {
  readonly status: number
  readonly #response: Response

  constructor(response: Response, text: string) {
    super(`${response.status} ${text}`)
    this.status = response.status
    this.#response = response
  }

  get response(): Response {
    return this.#response
  }
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response
  const text = response.clone().text()
  throw new HttpError(response, await text.catch(() => ""))
}

/** The app's headers with the post's. */
export function withHeaders(given: Headers, post: Post): Headers {
  const headers = new Headers(given)
  for (const [name, value] of Object.entries(post.headers)) headers.set(name, value)
  return headers
}

/** The fields of a `fetch` request for this post, given the headers that the app's request had. */
export function initOf(post: Post, given: Headers): { readonly body: string; readonly headers: Headers } {
  const headers = withHeaders(given, post)
  headers.delete("content-length")
  return { body: JSON.stringify(post.body), headers }
}

/** An `OutgoingCall` for adapters that see HTTP: it takes responses, and gives the SDK one. */
export class HttpCall {
  readonly #call: OutgoingCall<object, object>
  readonly #provider: HttpProvider
  readonly #isCount: boolean
  readonly #isStream: boolean
  /** A Chat Completions stream has usage only if it is asked for. */
  #addsUsage: boolean
  #latest: { readonly call: object; readonly post: Post } | undefined

  constructor(port: SessionPort, provider: HttpProvider, body: object, { renew, ...settings }: HttpSettings) {
    this.#provider = provider
    this.#isCount = settings.purpose === "count"
    this.#isStream = (body as { stream?: unknown })?.stream === true
    this.#addsUsage = provider.name === "openai" && lacksUsage(body)
    this.#call = new OutgoingCall(port, provider, body, {
      ...settings,
      renew:
        renew &&
        (async (renewal, { headers }, signal) => {
          const response = await renew({ body: renewal, headers }, signal)
          if (!response.ok) throw new Error(`A keep-alive request failed: ${response.status} ${await response.text()}`)
          return response.json() as Promise<object>
        }),
    })
  }

  /** The very object that `send` will post first. */
  async firstPost(signal: Signal): Promise<Post> {
    return this.#postOf(await this.#call.pending(signal))
  }

  /** Gives the response for the SDK, which settles the call as it is read. Call it again for a retry. */
  async send(post: (post: Post) => Promise<Response>, signal: Signal): Promise<Response> {
    const transport = (call: PendingCall<object, object>): Promise<Response> =>
      post(this.#postOf(call))
        .then(accepted)
        .catch((error) => {
          const isUsageRefused = error instanceof HttpError && /stream_options|include_usage/.test(error.message)
          if (!this.#addsUsage || !isUsageRefused) throw error
          this.#addsUsage = false
          this.#latest = undefined
          return transport(call)
        })
    try {
      const [response, call] = await this.#call.send(transport, signal)
      if (this.#isCount) return response
      const isStream = this.#isStream || isEventStream(response)
      const watched = await watchResponse(response, this.#provider, (reply) => run(call.settle(reply)), isStream)
      return this.#addsUsage ? withoutUsage(watched) : watched
    } catch (error) {
      if (error instanceof HttpError) return error.response
      throw error
    }
  }

  #postOf(call: PendingCall<object, object>): Post {
    if (this.#latest?.call !== call) {
      const body = this.#addsUsage ? askingForUsage(call.request) : call.request
      this.#latest = { call, post: { body, headers: call.headers } }
    }
    return this.#latest.post
  }
}
