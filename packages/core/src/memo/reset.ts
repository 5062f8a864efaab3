import { StoreError } from "@warmline/errors"
import type { Memo } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import type { SessionRef } from "../session/session-id.ts"
import { Sessions } from "../session/sessions.ts"
import { afterReset, emptyMemo, forkRootKeyOf, type ResetKind } from "./update.ts"

const maxAttempts = 200

/** Whether a reset that landed since `first` was read has done this one's work. Only another clear does a clear's. */
function isDone(kind: ResetKind, first: Memo | undefined, memo: Memo): boolean {
  if (kind === "clear") return (memo.clears ?? 0) > (first?.clears ?? 0)
  return Math.max(memo.resets.all ?? 0, memo.resets[kind] ?? 0) > (first?.resetCount ?? 0)
}

const make = Effect.gen(function* () {
  const { name } = (yield* Settings).namespace
  const lifecycle = yield* Lifecycle
  const sessions = yield* Sessions

  const reset = Effect.fnUntraced(function* (session: SessionRef, kind: ResetKind): Effect.fn.Return<void, StoreError> {
    const { key } = session
    if (kind === "clear" || kind === "compact") lifecycle.endSessions({ key, isPrefix: false, deleted: false })
    // A commit is refused unless its state is current, so the one that this worker has is worth trying before a read.
    const recalled = sessions.recall(session)
    if (recalled?.state.memo && (yield* sessions.commit(recalled, afterReset(recalled.state.memo, kind)))) return
    let read = yield* sessions.open(session, false)
    const first = read.state
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      const memo = read.state.memo ?? emptyMemo(read.invalidations.epoch, forkRootKeyOf(name, key))
      if (isDone(kind, first.memo, memo) || read.state.incarnationId !== first.incarnationId) return
      if (yield* sessions.commit(read, afterReset(memo, kind))) return
      read = yield* sessions.open(session, false)
    }
    const message = `The session changed ${maxAttempts} times while it was being reset, so it was not reset. Try again.`
    return yield* new StoreError({ reason: "unavailable", message })
  })

  return { reset }
})

/** Marks some or all of a session's values as out of date, for every worker. */
export class Resets extends Context.Service<Resets>()("warmline/Resets", { make }) {
  static readonly layer = Layer.effect(Resets, make)
}
