import { anthropicOutcome, outlineAnthropic } from "@warmline/audit/anthropic"
import { createObserver, type ObserveOptions } from "../observer.ts"
import { betasOf, endpointOf, type Middleware, withMessage } from "./http.ts"
import { requireMiddleware } from "./old-sdk.ts"

/** SDK middleware that records each Messages call for the audit. It changes no request. */
export function observe(options: ObserveOptions): Middleware {
  requireMiddleware("observe")
  const observer = createObserver(options)
  return async (request, next, context) => {
    if (endpointOf(request) !== "messages") return next(request)
    const record = observer((reader, circumstances) =>
      outlineAnthropic(reader, JSON.parse(request.body as string), { ...circumstances, betas: betasOf(request) }),
    )
    return withMessage(await next(request), context, (message) => record(() => anthropicOutcome(message)))
  }
}
