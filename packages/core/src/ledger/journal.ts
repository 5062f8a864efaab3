import * as Effect from "effect/Effect"
import type { Engine, SessionRef } from "../engine.ts"
import type { StoreError } from "../errors.ts"
import type { Turn } from "../memo/turn.ts"
import type { LogItem } from "../stored.ts"
import { Ledger } from "./ledger.ts"

/** A session's ledger, and the way to add to it. */
export interface Journal {
  readonly ledger: Ledger
  /** Adds the items here at once, and to the store as soon as it can. Gives the error if that is not now. */
  write(items: readonly LogItem[]): Effect.Effect<StoreError | undefined>
}

/**
 * While the store is down, a worker goes on from what it knows, and holds its new items until a later call can write
 * them. That keeps the provider's cache through an outage.
 */
export function journalFor(engine: Engine, session: SessionRef, { local, errors }: Turn): Journal {
  let down = errors.find((error) => error._tag === "StoreError")
  const offline = engine.offline.get(session.key)
  const ledger = local?.ledger ?? (!local && down ? offline : undefined) ?? new Ledger()
  if (local) local.ledger = ledger
  if (local && offline) {
    engine.offline.delete(session.key)
    for (const item of offline.unwritten) ledger.add(item)
    ledger.unwritten.push(...offline.unwritten)
  }

  const write = Effect.fnUntraced(function* (items: readonly LogItem[]): Effect.fn.Return<StoreError | undefined> {
    for (const item of items) ledger.add(item)
    ledger.unwritten.push(...items)
    if (!local) {
      engine.offline.delete(session.key)
      if (down) engine.offline.set(session.key, ledger)
      return down
    }
    engine.reweigh(local)
    if (down) return down
    const batch = ledger.unwritten
    ledger.unwritten = []
    const stored = yield* Effect.result(
      engine.ask(() => engine.store.append(engine.space, session.key, local.life, batch)),
    )
    if (stored._tag === "Success") return undefined
    ledger.unwritten = batch.concat(ledger.unwritten)
    down = stored.failure
    return down
  })
  return { ledger, write }
}
