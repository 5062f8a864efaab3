import { anthropic } from "@warmline/providers/anthropic"

// The SDK's middleware types, written out so that warmline's own types need no SDK installed.

export type SdkRequest = RequestInit & { url: string; headers: Headers }

export type Middleware = <Request extends SdkRequest>(
  request: Request,
  next: (request: Request) => Promise<Response>,
  context: { readonly options?: object | undefined },
) => Promise<Response>

export function isPostedText({ method, body }: Pick<SdkRequest, "method" | "body">): boolean {
  return method?.toUpperCase() === "POST" && typeof body === "string"
}

export function endpointOf(request: Omit<SdkRequest, "headers">): "generate" | "count" | undefined {
  return isPostedText(request) ? anthropic.endpoint(request.url) : undefined
}
