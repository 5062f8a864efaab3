import type { CallRecord } from "@warmline/audit"
import { createCallDescriber } from "@warmline/audit"
import { deliver, sessionRef, warner } from "@warmline/core"
import { AnyFunction, optionsGuard } from "@warmline/errors"
import type { CallProvider, RequestContext } from "@warmline/request"
import type { SessionId } from "@warmline/store"
import * as Schema from "effect/Schema"

export interface ObserveOptions {
  /** Gets a record of each answered call: hashes and sizes, never text. If it fails, the call does not. */
  readonly onRecord: (record: CallRecord) => unknown
  /** Labels the records. Without it, conversations are told apart by their histories. */
  readonly session?: SessionId | undefined
  /** Default `Date.now`. */
  readonly now?: (() => number) | undefined
}

/** Describes a request, and gives the function that records it once it is answered. Neither ever throws. */
export type Observer = <Request, Response, Message, Tool>(
  provider: CallProvider<Request, Response, Message, Tool>,
  request: () => Request,
  context?: RequestContext,
) => (response: Response) => void

const checkOptions = optionsGuard(
  "observe",
  Schema.Struct({ onRecord: AnyFunction, session: Schema.optional(Schema.Unknown), now: Schema.optional(AnyFunction) }),
)

export function createObserver(options: ObserveOptions): Observer {
  checkOptions(options)
  const { onRecord, now = () => Date.now() } = options
  const session = options.session === undefined ? undefined : sessionRef(options.session).id
  const describer = createCallDescriber()
  const warn = warner()
  return (provider, read, context = {}) => {
    try {
      const request = provider.parseRequest(read(), context)
      const draft = describer.describe(request, { time: now(), session })
      const record = (response: Parameters<typeof provider.parseResponse>[0]): unknown => {
        const outcome = provider.parseResponse(response, request)?.outcome
        return outcome && onRecord(describer.finish(draft, { answered: now(), ...outcome }))
      }
      return (response) => deliver(record, response, warn)
    } catch (error) {
      warn(error)
      return () => {}
    }
  }
}
