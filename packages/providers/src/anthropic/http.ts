import type { AnthropicReply } from "@warmline/audit/anthropic"
import { AnthropicStream } from "@warmline/audit/anthropic-stream"
import { watchStream } from "../watch.ts"

// The SDK's middleware types, written out so that warmline's own types need no SDK installed.

export type SdkRequest = RequestInit & { url: string; headers: Headers }

export type Middleware = <Request extends SdkRequest>(
  request: Request,
  next: (request: Request) => Promise<Response>,
  context: { readonly options?: object | undefined; parse(response: Response): Promise<unknown> },
) => Promise<Response>

export function endpointOf({ url, method, body }: Omit<SdkRequest, "headers">): "messages" | "count" | undefined {
  if (method?.toUpperCase() !== "POST" || typeof body !== "string") return undefined
  const match = /\/v1\/messages(\/count_tokens)?(?:\?|$)/.exec(url)
  return match ? (match[1] ? "count" : "messages") : undefined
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
export async function withMessage(
  response: Response,
  context: Parameters<Middleware>[2],
  onMessage: (message: AnthropicReply) => unknown,
): Promise<Response> {
  if (!response.ok) return response
  const show = async (message: AnthropicReply | undefined): Promise<unknown> => message?.usage && onMessage(message)
  if ((context.options as { stream?: boolean } | undefined)?.stream) {
    const stream = new AnthropicStream()
    return watchStream(response, stream, () => show(stream.message))
  }
  // A body that cannot be read is the SDK's to report.
  await show((await context.parse(response).catch(() => undefined)) as AnthropicReply | undefined)
  return response
}
