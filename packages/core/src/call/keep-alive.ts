import { type CallDraft, finishCall } from "@warmline/audit"
import type { StoreError } from "@warmline/errors"
import { renewalMargin } from "@warmline/ledger"
import { ttlMillis } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { sleepInBackground } from "../registry/background.ts"
import { Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import type { CachedSession } from "../session/session-cache.ts"
import { Sessions } from "../session/sessions.ts"
import { AuditLog } from "../telemetry/audit-log.ts"
import { CallState, type KeptAlive } from "./call-state.ts"
import type { ComposedCall } from "./compose.ts"

/** The same request again, with nothing new to tell. */
function renewalDraft(draft: CallDraft, time: number): CallDraft {
  const delivery = draft.delivery && {
    ...draft.delivery,
    notes: [],
    rewritten: [],
    rewriteCause: undefined,
    continued: true,
  }
  return { ...draft, time, purpose: "keep-alive", delivery }
}

/** A call that has been answered, and the way to send it again. */
interface RenewableCall extends ComposedCall {
  send(signal: AbortSignal): Promise<Outcome | undefined>
}

const make = Effect.gen(function* () {
  const { namespace, onError } = yield* Settings
  const lifecycle = yield* Lifecycle
  const client = yield* StoreClient
  const sessions = yield* Sessions
  const auditLog = yield* AuditLog
  const { alive } = yield* CallState

  /** Another worker may have cleared, ended or continued the conversation. */
  const isStillIdle = Effect.fnUntraced(function* (
    { session, incarnationId }: CachedSession,
    call: RenewableCall,
    kept: KeptAlive,
  ): Effect.fn.Return<boolean, StoreError> {
    // Opening a session that was erased would create it again.
    const found = yield* client.call((store) => store.peek(namespace, session.key))
    if (found?.incarnationId !== incarnationId) return false
    const { state, cached } = yield* sessions.open(session, true)
    const wasReset = state.memo?.reset?.count !== call.draft.reset?.count
    return state.incarnationId === incarnationId && !wasReset && (cached.ledger?.latest ?? 0) <= kept.latest
  })

  const renewWhileItPays = Effect.fnUntraced(function* (
    cached: CachedSession,
    call: RenewableCall,
    kept: KeptAlive,
    signal: AbortSignal,
  ): Effect.fn.Return<void, StoreError> {
    for (let renewals = 0; ; renewals++) {
      const expiry = kept.renewed + ttlMillis[call.cache.ttl]
      yield* sleepInBackground(expiry - renewalMargin - namespace.now())
      const now = namespace.now()
      if (now >= expiry || renewals >= call.renewals) {
        // It is still cached until it expires, which the next request's lifetime depends on.
        return yield* sleepInBackground(expiry - now)
      }
      if (!(yield* isStillIdle(cached, call, kept))) return
      // A renewal that was answered has been billed, so it is recorded even if the conversation has ended meanwhile.
      const outcome = yield* Effect.promise(async () => {
        const answer = await call.send(signal)
        if (answer) auditLog.add(cached, finishCall(renewalDraft(call.draft, now), answer))
        return answer
      })
      // If nothing was read, the entry is gone or too short to cache, and renewing it saves nothing.
      if (!outcome || outcome.usage.read === 0) return
      kept.renewed = now
    }
  })

  /** A session keeps one conversation alive, so this one takes the place of any other. */
  const start = (sessionKey: string, cached: CachedSession | undefined, call: RenewableCall): void => {
    const { cache, sizes } = call
    const current = alive.get(sessionKey)
    if (current && !call.decision.position.source && sizes.all < current.chars / 4) {
      // A small side call does not displace the conversation.
      current.latest = cache.at
      return
    }
    current?.stop()
    if (!cached || lifecycle.isClosed()) return

    const controller = new AbortController()
    const { signal } = controller
    const stop = (): void => {
      controller.abort()
      if (alive.get(sessionKey) === kept) alive.delete(sessionKey)
    }
    const kept: KeptAlive = { prefix: cache.prefix, renewed: cache.at, chars: sizes.all, latest: cache.at, stop }
    alive.set(sessionKey, kept)
    Effect.runFork(renewWhileItPays(cached, call, kept, signal), { signal }).addObserver((exit) => {
      if (exit._tag === "Failure" && !signal.aborted) onError(Cause.squash(exit.cause) as Error)
      stop()
    })
  }

  return { start }
})

/** Renews idle conversations' entries in the provider's cache. Its timers never keep the process alive. */
export class KeepAlives extends Context.Service<KeepAlives>()("warmline/KeepAlives", { make }) {
  static readonly layer = Layer.effect(KeepAlives, make)
}
