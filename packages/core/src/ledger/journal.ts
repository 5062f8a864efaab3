import * as Effect from "effect/Effect"
import type { Engine, SessionRef } from "../engine.ts"
import type { StoreError } from "../errors.ts"
import { resetSession } from "../memo/reset.ts"
import type { Turn } from "../memo/turn.ts"
import { none } from "../resolved.ts"
import type { LogItem } from "../stored.ts"
import { Ledger } from "./ledger.ts"

/** A session's ledger, and the way to add to it. */
export interface Journal {
  readonly ledger: Ledger
  /**
   * Adds the items here at once, and to the store as soon as it can. A reply with a compaction block fires `compact`
   * when it is stored. Gives the error if the store fails now, and had not before.
   */
  write(items: readonly LogItem[]): Effect.Effect<readonly StoreError[]>
}

/**
 * While the store is down, a worker goes on from what it knows, and holds its new items until a later call can write
 * them. That keeps the provider's cache through an outage.
 */
export function journalFor(engine: Engine, session: SessionRef, { local, errors }: Turn): Journal {
  let down = errors.some((error) => error._tag === "StoreError")
  const offline = engine.offline.get(session.key)
  const ledger = local?.ledger ?? (!local && down ? offline : undefined) ?? new Ledger()
  if (local) local.ledger = ledger
  if (local && offline) {
    engine.offline.delete(session.key)
    for (const item of offline.unwritten) ledger.add(item)
    ledger.unwritten = ledger.unwritten.concat(offline.unwritten)
  }

  const flush = Effect.fnUntraced(function* (life: string): Effect.fn.Return<void, StoreError> {
    const batch = ledger.unwritten
    ledger.unwritten = []
    const appended = yield* Effect.onError(
      engine.ask(() => engine.store.append(engine.space, session.key, life, batch)),
      () => Effect.sync(() => ledger.unwritten.unshift(...batch)),
    )
    if (appended && batch.some((item) => item.type === "reply" && item.compaction)) {
      yield* resetSession(engine, session, "compact")
    }
  })

  const write = Effect.fnUntraced(function* (items: readonly LogItem[]): Effect.fn.Return<readonly StoreError[]> {
    for (const item of items) ledger.add(item)
    ledger.unwritten.push(...items)
    if (local) engine.reweigh(local)
    else if (down) {
      engine.offline.delete(session.key)
      engine.offline.set(session.key, ledger)
    }
    if (!local || down) return none
    const flushed = yield* Effect.result(flush(local.life))
    if (flushed._tag === "Success") return none
    down = true
    return [flushed.failure]
  })
  return { ledger, write }
}
