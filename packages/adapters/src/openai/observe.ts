import { InvalidInputError } from "@warmline/errors"
import { openai } from "@warmline/providers/openai"
import { createObserver, type ObserveOptions as ObserverOptions } from "../observer.ts"
import { watchResponse } from "../response.ts"
import { endpointOf, type Fetch } from "./http.ts"

export interface ObserveOptions extends ObserverOptions {
  /** Makes the requests. Default: the global `fetch`. */
  readonly fetch?: Fetch | undefined
}

/** A `fetch` for the SDK that records each Responses and Chat Completions call for the audit. It changes no request. */
export function observe(options: ObserveOptions): Fetch {
  const { fetch: send = (input, init) => fetch(input, init), ...rest } = options ?? ({} as ObserveOptions)
  if (typeof send !== "function") throw new InvalidInputError({ message: "observe's `fetch` must be a function." })
  const observer = createObserver(rest)
  return async (input, init) => {
    const body = init?.body
    const endpoint = endpointOf(init?.method, input instanceof Request ? input.url : String(input))
    if (endpoint !== "generate" || typeof body !== "string") return send(input, init)
    const record = observer(openai, body)
    return watchResponse(await send(input, init), openai, record)
  }
}
