import { anthropic } from "@warmline/providers/anthropic"
import { createObserver, type ObserveOptions } from "../observer.ts"
import { betasOf, endpointOf, type Middleware, withMessage } from "./http.ts"
import { requireMiddleware } from "./old-sdk.ts"

/** SDK middleware that records each Messages call for the audit. It changes no request. */
export function observe(options: ObserveOptions): Middleware {
  requireMiddleware("observe")
  const observer = createObserver(options)
  return async (request, next, context) => {
    if (endpointOf(request) !== "generate") return next(request)
    const record = observer(anthropic, request.body as string, { betas: betasOf(request) })
    return withMessage(await next(request), context, record)
  }
}
