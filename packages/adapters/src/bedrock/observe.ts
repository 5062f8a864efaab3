import { bedrock, type ConverseRequest } from "@warmline/providers/bedrock"
import { createObserver, type ObserveOptions } from "../observer.ts"
import { type Client, intercepted, isConverse, watchResult } from "./client.ts"

/** A copy of the client that records each Converse call for the audit. It changes no request. */
export function observe<C extends Client>(client: C, options: ObserveOptions): C {
  const observer = createObserver(options)
  return intercepted(client, async ({ name, input, next }) => {
    if (!isConverse(name)) return next(input)
    const record = observer(bedrock, () => input as ConverseRequest)
    return watchResult(await next(input), record)
  })
}
