import { InvalidInputError } from "@warmline/errors"
import { betasOf } from "../http/betas.ts"
import type { Fetch } from "../http/call.ts"
import { watchResponse } from "../http/response.ts"
import { createObserver, type ObserveOptions as ObserverOptions } from "../observer.ts"
import { endpointAt } from "./endpoints.ts"
import { globalFetch, parseBody, postedUrl, readPost } from "./request.ts"

export interface ObserveOptions extends ObserverOptions {
  /** Makes the requests. Default: the global `fetch`. */
  readonly fetch?: Fetch | undefined
}

/** A `fetch` that records each call to Anthropic's, OpenAI's or Gemini's API for the audit. It changes no request. */
export function observe(options: ObserveOptions): Fetch {
  const { fetch: send = globalFetch, ...rest } = options ?? ({} as ObserveOptions)
  if (typeof send !== "function") throw new InvalidInputError({ message: "observe's `fetch` must be a function." })
  const observer = createObserver(rest)
  return async (input, given) => {
    const url = postedUrl(input, given)
    const endpoint = url === undefined ? undefined : endpointAt(url)
    if (!endpoint || endpoint.purpose) return send(input, given)
    const { init, text } = await readPost(input, given)
    const record = observer(endpoint.provider, () => parseBody(text), { url, betas: betasOf(init.headers) })
    const response = await send(input, typeof given?.body === "string" ? given : init)
    return watchResponse(response, endpoint.provider, record)
  }
}
