import { type CallDraft, finishCall } from "@warmline/audit"
import { toMillis } from "@warmline/errors"
import { renewalMargin, sessionKind } from "@warmline/ledger"
import type { Model } from "@warmline/models"
import { ttlMillis } from "@warmline/models"
import type { Outcome } from "@warmline/request"
import type { Engine, Local, SessionRef } from "../registry/engine.ts"
import { run } from "../registry/run.ts"
import { callStateOf, type KeptAlive } from "./call-state.ts"
import type { ComposedCall } from "./compose.ts"
import type { KeepAliveOptions } from "./port.ts"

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

/**
 * Renews the cache entry of a call that has been answered, for as long as the conversation's return is likely enough
 * to pay for the next read. A session keeps one conversation alive, and its timer never keeps the process alive.
 */
export function keepAlive(
  call: ComposedCall & {
    readonly engine: Engine
    readonly session: SessionRef
    readonly model: Model
    readonly local: Local | undefined
  },
  options: KeepAliveOptions,
  send: (signal: AbortSignal) => Promise<Outcome | undefined>,
): void {
  const { engine, session, cache, model, local, sizes } = call
  const { alive, pauses } = callStateOf(engine)
  const resets = call.draft.reset?.count
  const kept = alive.get(session.key)
  if (kept && !call.decision.continued && sizes.all < kept.chars / 4) {
    // A small side call does not displace the conversation.
    kept.latest = cache.at
    return
  }
  kept?.stop()
  if (!local || engine.closed) return

  const lifetime = ttlMillis[cache.ttl]
  const maxIdle = toMillis(options.maxIdle ?? "1 hour")
  const kind = `idle ${sessionKind(sizes)}`
  const controller = new AbortController()
  let timer: NodeJS.Timeout | undefined
  const entry: KeptAlive = {
    prefix: cache.prefix,
    renewed: cache.at,
    chars: sizes.all,
    latest: cache.at,
    stop(): void {
      clearTimeout(timer)
      controller.abort()
      if (alive.get(session.key) === entry) alive.delete(session.key)
    },
  }

  const pays = (renewals: number, now: number): boolean => {
    // Pauses are followed for an hour. Of those that outlast it, few end within the next.
    const chance = cache.ttl === "5m" ? pauses.hazard(kind, renewals, now) : 0.1 / (renewals + 1)
    const saved = ((cache.ttl === "5m" ? model.write : model.writeLong) - model.read) * sizes.own
    return chance * saved > model.read * sizes.all
  }
  /** Another worker may have cleared, ended or continued the conversation. */
  const stillIdle = async (): Promise<boolean> => {
    // Opening a session that was erased would create it again.
    const found = await run(engine.ask(() => engine.store.peek(engine.space, session.key)))
    if (found?.life !== local.life) return false
    const { state, local: now } = await run(engine.open(session, true))
    return state.life === local.life && state.memo?.reset?.count === resets && (now.ledger?.latest ?? 0) <= entry.latest
  }
  const renew = async (renewals: number): Promise<void> => {
    const now = engine.space.now()
    const expiry = entry.renewed + lifetime
    // One that is not renewed is still cached until then, which the next request's lifetime depends on.
    if (now >= expiry || expiry - cache.at >= maxIdle || !pays(renewals, now)) {
      timer = setTimeout(entry.stop, Math.max(0, expiry - now))
      timer.unref?.()
      return
    }
    if (!(await stillIdle()) || controller.signal.aborted) return entry.stop()
    const outcome = await send(controller.signal)
    if (!outcome) return entry.stop()
    engine.recorder.add(local, finishCall(renewalDraft(call.draft, now), outcome))
    // If nothing was read, the entry is gone or too short to cache, and renewing it saves nothing.
    if (outcome.usage.read === 0 || controller.signal.aborted) return entry.stop()
    entry.renewed = now
    schedule(renewals + 1)
  }
  const schedule = (renewals: number): void => {
    const wake = (): Promise<void> =>
      renew(renewals).catch((error) => {
        if (!controller.signal.aborted) engine.onError(error)
        entry.stop()
      })
    timer = setTimeout(wake, Math.max(0, entry.renewed + lifetime - renewalMargin - engine.space.now()))
    // In a Cloudflare Worker a timer can be a plain number.
    timer.unref?.()
  }
  alive.set(session.key, entry)
  schedule(0)
}
