import * as Effect from "effect/Effect"
import type { Engine, SessionRef } from "./engine.ts"
import { SessionExistsError, type StoreError } from "./errors.ts"
import { emptyMemo, familyOf } from "./memo/update.ts"
import { bulkDeadline } from "./store-call.ts"

/** Copies a session's memo and ledger to an id that is not in use. */
export const forkSession = Effect.fnUntraced(function* (
  engine: Engine,
  parent: SessionRef,
  child: SessionRef,
): Effect.fn.Return<void, StoreError | SessionExistsError> {
  const { store, space } = engine
  // The child is opened first: an erase that comes later then takes its life, and the copy is not stored.
  const target = yield* engine.open(child, false)
  const { epoch, seq } = target.index
  const known = { state: undefined, epoch, seq, cursor: "" }
  const { state, log } = yield* engine.ask(() => store.open(space, parent.key, known), bulkDeadline)
  const memo = state.memo ?? emptyMemo(epoch, familyOf(space.name, parent.key))
  if (target.state.memo !== undefined || !(yield* engine.commit(child, target, { ...memo, turns: undefined }))) {
    const message = `The session ${JSON.stringify(child.id)} exists already. End it, or give the fork another name.`
    return yield* new SessionExistsError({ session: child.id, message })
  }
  const items = [...(log?.items ?? []), ...(engine.locals.get(parent.key)?.ledger?.unwritten ?? [])]
  if (items.length > 0) yield* engine.ask(() => store.append(space, child.key, target.state.life, items), bulkDeadline)
})
