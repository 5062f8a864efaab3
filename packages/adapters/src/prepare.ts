import { type Handling, type PendingCall, type Receipt, run } from "@warmline/core"
import { InvalidInputError } from "@warmline/errors"
import * as Effect from "effect/Effect"

/** A request that the app sends by itself. */
export interface PreparedEffect<Request, Response> extends Handling {
  /** What to send. Send the same again for a retry. */
  readonly params: Request
  settle(response: Response): Effect.Effect<Receipt, InvalidInputError>
}

/** `noUsage` tells the caller what to settle with, if what it gave has no usage. */
export function toPrepared<Request, Response>(
  call: PendingCall<Request, Response>,
  noUsage: string,
): PreparedEffect<Request, Response> {
  return {
    ...call.handling,
    params: call.request,
    settle: (response) =>
      Effect.flatMap(call.settle(response), (receipt) =>
        receipt ? Effect.succeed(receipt) : Effect.fail(new InvalidInputError({ message: noUsage })),
      ),
  }
}

/** The same for the Promise API. */
export async function runPrepare<Request, Response, Failure>(
  prepare: Effect.Effect<PreparedEffect<Request, Response>, Failure>,
  signal: AbortSignal | undefined,
): Promise<Omit<PreparedEffect<Request, Response>, "settle"> & { settle(response: Response): Promise<Receipt> }> {
  const prepared = await run(prepare, signal)
  return { ...prepared, settle: (response) => run(prepared.settle(response)) }
}
