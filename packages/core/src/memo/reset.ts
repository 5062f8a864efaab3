import { StoreError } from "@warmline/errors"
import * as Effect from "effect/Effect"
import type { Engine, SessionRef } from "../registry/engine.ts"
import { afterReset, emptyMemo, familyOf } from "./update.ts"

const maxAttempts = 200

/** Resets part of a session's memo for every worker. `kind` is as for `afterReset`. */
export const resetSession = Effect.fnUntraced(function* (
  engine: Engine,
  session: SessionRef,
  kind: string,
): Effect.fn.Return<void, StoreError> {
  if (kind === "clear" || kind === "compact") engine.ended({ key: session.key, prefix: false, deleted: false })
  let visit = yield* engine.open(session, false)
  const { life, memo: first } = visit.state
  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    const memo = visit.state.memo ?? emptyMemo(visit.index.epoch, familyOf(engine.space.name, session.key))
    // A reset that landed after this call began has done its work. Only another clear does all of a clear's.
    const done =
      kind === "clear"
        ? (memo.clears ?? 0) > (first?.clears ?? 0)
        : Math.max(memo.resets.all ?? 0, memo.resets[kind] ?? 0) > (first?.tick ?? 0)
    if (done || visit.state.life !== life) return
    if (yield* engine.commit(session, visit, afterReset(memo, kind))) return
    visit = yield* engine.open(session, false)
  }
  const message = `The session changed ${maxAttempts} times while it was being reset, so it was not reset. Try again.`
  return yield* new StoreError({ reason: "unavailable", message })
})
