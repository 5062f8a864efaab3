import { SessionExistsError, type StoreError } from "@warmline/errors"
import { itemsForFork, Ledger } from "@warmline/ledger"
import { bulkDeadline } from "@warmline/store"
import * as Effect from "effect/Effect"
import { emptyMemo, familyOf } from "../memo/update.ts"
import type { Engine, SessionRef, Visit } from "../registry/engine.ts"

function taken({ id }: SessionRef): SessionExistsError {
  const message = `The session ${JSON.stringify(id)} exists already. End it, or give the fork another name.`
  return new SessionExistsError({ session: id, message })
}

/**
 * Copies a session's memo and ledger to an id that is not in use. It claims the id, copies the log, and writes the memo
 * last. Until then the copy is marked `forking`: another fork may take it over, and a turn discards it.
 */
export const forkSession = Effect.fnUntraced(function* (
  engine: Engine,
  parent: SessionRef,
  child: SessionRef,
): Effect.fn.Return<void, StoreError | SessionExistsError> {
  const { store, space, unfinishedForks } = engine
  // The child is opened first: an erase that comes later then takes its life, and the copy is not stored.
  const target = yield* engine.open(child, false)
  const { life, memo: existing } = target.state
  // The last write of an earlier attempt may have landed though its answer was lost.
  const ours = unfinishedForks.get(child.key) === life
  unfinishedForks.delete(child.key)
  if (existing && !existing.forking) return ours ? undefined : yield* taken(child)
  const source = yield* engine.ask(() => store.peek(space, parent.key, { log: true }), bulkDeadline)
  const local = engine.locals.get(parent.key)
  const unwritten = (local?.life === source?.life && local?.ledger?.unwritten) || []
  const ledger = new Ledger()
  for (const item of [...(source?.items ?? []), ...unwritten]) ledger.add(item)
  const items = itemsForFork(ledger)
  const blank = emptyMemo(target.index.epoch, familyOf(space.name, parent.key))
  const memo = { ...(source?.memo ?? blank), turns: undefined, forking: undefined }

  const claim = yield* engine.commit(child, target, { ...blank, forking: true })
  if (!claim) return yield* taken(child)
  if (items.length > 0) yield* engine.ask(() => store.append(space, child.key, life, items), bulkDeadline)
  const finish = engine.commit(child, { ...target, state: claim }, memo)
  if (!(yield* Effect.onError(finish, () => Effect.sync(() => unfinishedForks.set(child.key, life))))) {
    return yield* taken(child)
  }
})

/** Opens a session for a turn. What an unfinished fork left there is deleted first. */
export function openForTurn(engine: Engine, session: SessionRef, withLog: boolean): Effect.Effect<Visit, StoreError> {
  return Effect.flatMapEager(engine.open(session, withLog), (visit) => {
    if (!visit.state.memo?.forking) return Effect.succeed(visit)
    const { key } = session
    const discard = engine.delete({ key, prefix: false }, () => engine.store.remove(engine.space, key))
    return Effect.flatMap(discard, () => engine.open(session, withLog))
  })
}
