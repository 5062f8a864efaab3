import { type CallSettings, type Handling, type Receipt, run, type SessionPort, type TurnError } from "@warmline/core"
import { InvalidInputError } from "@warmline/errors"
import type { CallProvider } from "@warmline/request"
import * as Effect from "effect/Effect"
import { type Recovery, recoveryFrom } from "./recovery.ts"

/** A request that the app sends by itself. */
export interface PreparedEffect<Request, Response> extends Handling {
  /** What to send. Send the same again for a retry. */
  readonly params: Request
  settle(response: Response): Effect.Effect<Receipt, InvalidInputError>
  /**
   * Takes the SDK's error for `params`. If the provider refused them as invalid, it gives a plainer call to send in
   * their place. Otherwise, or if this call is the plainest already, it fails with the first error.
   */
  recover<Failure>(error: Failure): Effect.Effect<PreparedEffect<Request, Response>, Failure | TurnError>
}

/** `noUsage` tells the caller what to settle with, if what it gave has no usage. */
export function prepareEffect<Request, Response>(
  port: SessionPort,
  provider: CallProvider<Request, Response>,
  request: Request,
  settings: CallSettings<Request, Response>,
  noUsage: string,
): Effect.Effect<PreparedEffect<Request, Response>, TurnError> {
  const begin = (tried: Recovery): Effect.Effect<PreparedEffect<Request, Response>, TurnError> =>
    Effect.map(port.beginCall(provider, request, { ...settings, ...tried }), (call) => ({
      ...call.handling,
      params: call.request,
      settle: (response) =>
        Effect.flatMap(call.settle(response), (receipt) =>
          receipt ? Effect.succeed(receipt) : Effect.fail(new InvalidInputError({ message: noUsage })),
        ),
      recover<Failure>(error: Failure) {
        const recovery = recoveryFrom(error, tried)
        return recovery ? begin(recovery) : Effect.fail((tried.refusal ?? error) as Failure)
      },
    }))
  return begin({})
}

/** The same for the Promise API. */
export interface PreparedPromise<Request, Response> extends Handling {
  /** What to send. Send the same again for a retry. */
  readonly params: Request
  /** Takes the response, with its `usage`: for a stream, the final one. */
  settle(response: Response): Promise<Receipt>
  /**
   * Takes the SDK's error for `params`. If the provider refused them as invalid, it gives a plainer call to send in
   * their place. Otherwise, or if this call is the plainest already, it rejects with the first error.
   */
  recover(error: unknown): Promise<PreparedPromise<Request, Response>>
}

export async function runPrepare<Request, Response>(
  prepare: Effect.Effect<PreparedEffect<Request, Response>, unknown>,
  signal: AbortSignal | undefined,
): Promise<PreparedPromise<Request, Response>> {
  const prepared = await run(prepare, signal)
  return {
    ...prepared,
    settle: (response) => run(prepared.settle(response)),
    recover: (error) => runPrepare(prepared.recover(error), signal),
  }
}
