import { InvalidInputError } from "@warmline/errors"
import { isBaseline } from "@warmline/ledger"
import { type RequestDigester, type RequestDigests, sortTools, type WritableRequest } from "@warmline/request"

/** A request that warmline can serve, with its tools in the order in which they will be sent. */
export interface ReadRequest<Request, Message, Tool> {
  readonly request: WritableRequest<Request, Message, Tool>
  readonly digests: RequestDigests
}

const preparedTwice =
  "The request has warmline's sections already. Use one adapter for a request, and give it your own " +
  "parameters, not those that it returned."

/** Throws `InvalidInputError`. `scope` is the session's key. */
export function readRequest<Request, Message, Tool>(
  parsed: WritableRequest<Request, Message, Tool>,
  digester: RequestDigester,
  scope: string,
): ReadRequest<Request, Message, Tool> {
  const message = parsed.unservable ?? (parsed.system.some(({ text }) => isBaseline(text)) ? preparedTwice : undefined)
  if (message) throw new InvalidInputError({ message })
  const { tools, deferredTools, format } = parsed
  const request = {
    ...parsed,
    tools: sortTools(tools, format.toolName),
    deferredTools: sortTools(deferredTools, format.toolName),
  }
  return { request, digests: digester.digest(scope, request) }
}
