import { isDeepStrictEqual } from "node:util"
import { type CallSettings, type PendingCall, run, type SessionPort } from "@warmline/core"
import type { CallProvider } from "@warmline/request"
import type { KeepAliveOption } from "./options.ts"
import { type Recovery, recoveryFrom } from "./recovery.ts"

export type Signal = AbortSignal | null | undefined

export interface OutgoingSettings<Request, Response> extends Omit<CallSettings, "keepAlive" | keyof Recovery> {
  readonly keepAlive?: KeepAliveOption
  /** Sends the provider's `renewal` of a call that has been answered. `keepAlive` needs it. */
  renew?(renewal: Request, call: PendingCall<Request, Response>, signal: AbortSignal): PromiseLike<Response>
}

/** One call of an app's, through the SDK's retries and warmline's own. Every adapter that sends does so with this. */
export class OutgoingCall<Request, Response> {
  readonly #begin: (recovery: Recovery, signal: Signal) => Promise<PendingCall<Request, Response>>
  #pending: PendingCall<Request, Response> | undefined
  #tried: Recovery = {}

  constructor(
    port: SessionPort,
    provider: CallProvider<Request, Response>,
    request: Request,
    { keepAlive: asked, renew, ...settings }: OutgoingSettings<Request, Response>,
  ) {
    this.#begin = async (recovery, signal) => {
      const send = renew && ((renewal: Request, stop: AbortSignal) => renew(renewal, call, stop))
      const keepAlive = asked && send ? { ...(asked === true ? {} : asked), send } : undefined
      const all = { canSetHeaders: true, ...settings, ...recovery, keepAlive }
      const call: PendingCall<Request, Response> = await run(port.beginCall(provider, request, all), signal)
      return call
    }
  }

  /** The request to send. It is made once, so a retry has the same bytes. */
  async pending(signal: Signal): Promise<PendingCall<Request, Response>> {
    this.#pending ??= await this.#begin(this.#tried, signal)
    return this.#pending
  }

  /**
   * Sends the request with `transport`, which must reject if the provider does not accept it. A request that is refused
   * as invalid is sent once more in the plainest form. If that fails too, this rejects with the first error.
   */
  async send<Result>(
    transport: (call: PendingCall<Request, Response>) => PromiseLike<Result>,
    signal: Signal,
  ): Promise<[Result, PendingCall<Request, Response>]> {
    const call = await this.pending(signal)
    try {
      return [await transport(call), call]
    } catch (error) {
      const recovery = recoveryFrom(error, this.#tried)
      if (!recovery) throw error
      this.#tried = recovery
      if (!recovery.refusal) {
        this.#pending = undefined
        return this.send(transport, signal)
      }
      try {
        const plain = await this.#begin(recovery, signal)
        if (isDeepStrictEqual([plain.request, plain.headers], [call.request, call.headers])) throw error
        const result = await transport(plain)
        this.#pending = plain
        return [result, plain]
      } catch (second) {
        throw signal?.aborted ? second : error
      }
    }
  }
}

/**
 * For requests that hold bytes or a model, which a renewal kept as JSON would lose. The session is told only whether
 * there can be one, and the adapter's `renew` makes it from the call.
 */
export function renewedByAdapter<Request, Response>(
  provider: CallProvider<Request, Response>,
  canRenew: (request: Request) => boolean,
): CallProvider<Request, Response> {
  return { ...provider, renewal: (request) => (canRenew(request) ? ({} as Request) : undefined) }
}
