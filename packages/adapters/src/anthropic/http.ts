import type { AnthropicResponse } from "@warmline/providers/anthropic"
import { anthropic } from "@warmline/providers/anthropic"
import { watchResponse } from "../response.ts"

// The SDK's middleware types, written out so that warmline's own types need no SDK installed.

export type SdkRequest = RequestInit & { url: string; headers: Headers }

export type Middleware = <Request extends SdkRequest>(
  request: Request,
  next: (request: Request) => Promise<Response>,
  context: { readonly options?: object | undefined },
) => Promise<Response>

export function endpointOf({ url, method, body }: Omit<SdkRequest, "headers">): "generate" | "count" | undefined {
  return method?.toUpperCase() === "POST" && typeof body === "string" ? anthropic.endpoint(url) : undefined
}

export function betasOf({ headers }: SdkRequest): string[] {
  return headers.get("anthropic-beta")?.match(/[^,\s]+/g) ?? []
}

export function withBody<Request extends SdkRequest>(request: Request, params: object): Request {
  const headers = new Headers(request.headers)
  headers.delete("content-length")
  return { ...request, headers, body: JSON.stringify(params) }
}

/** Shows a successful response's message to `onMessage` before the caller has all of it. */
export function withMessage(
  response: Response,
  { options }: Parameters<Middleware>[2],
  onMessage: (message: AnthropicResponse) => unknown,
): Promise<Response> {
  return watchResponse(response, anthropic, onMessage, (options as { stream?: boolean } | undefined)?.stream === true)
}
