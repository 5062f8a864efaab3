import { anthropic } from "@warmline/providers/anthropic"
import { betasOf } from "../http/betas.ts"
import { watchResponse } from "../http/response.ts"
import { createObserver, type ObserveOptions } from "../observer.ts"
import { endpointOf, type Middleware } from "./http.ts"
import { requireMiddleware } from "./old-sdk.ts"

/** SDK middleware that records each Messages call for the audit. It changes no request. */
export function observe(options: ObserveOptions): Middleware {
  requireMiddleware("observe")
  const observer = createObserver(options)
  return async (request, next, context) => {
    if (endpointOf(request) !== "generate") return next(request)
    const { url, headers, body } = request
    const record = observer(anthropic, () => JSON.parse(body as string), { url, betas: betasOf(headers) })
    const isStream = (context.options as { stream?: boolean } | undefined)?.stream === true
    return watchResponse(await next(request), anthropic, record, isStream)
  }
}
