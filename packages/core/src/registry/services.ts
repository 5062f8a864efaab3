import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Calls } from "../call/call.ts"
import { CallState } from "../call/call-state.ts"
import { Habits } from "../call/habits.ts"
import { Journals } from "../call/journal.ts"
import { KeepAlives } from "../call/keep-alive.ts"
import { Computes } from "../memo/computes.ts"
import { Guesses } from "../memo/guess.ts"
import { Planner } from "../memo/planner.ts"
import { Presence } from "../memo/presence.ts"
import { Resets } from "../memo/reset.ts"
import { SharedValues } from "../memo/shared-values.ts"
import { Turns } from "../memo/turn.ts"
import { Forks } from "../session/fork.ts"
import { Layouts } from "../session/layouts.ts"
import { SessionCache } from "../session/session-cache.ts"
import { Sessions } from "../session/sessions.ts"
import { AuditLog } from "../telemetry/audit-log.ts"
import { Telemetry } from "../telemetry/telemetry.ts"
import { Catalog } from "./catalog.ts"
import { Lifecycle } from "./lifecycle.ts"
import { Settings } from "./settings.ts"
import { StoreClient } from "./store-client.ts"

/** All of a registry's services. Each may use those on the lines below its own. */
const layer = Calls.layer.pipe(
  Layer.provideMerge(Layer.mergeAll(Turns.layer, Journals.layer, KeepAlives.layer)),
  Layer.provideMerge(Guesses.layer),
  Layer.provideMerge(Layer.mergeAll(Planner.layer, Computes.layer, Resets.layer, Forks.layer)),
  Layer.provideMerge(Layer.mergeAll(Sessions.layer, SharedValues.layer, AuditLog.layer)),
  Layer.provideMerge(Layer.mergeAll(SessionCache.layer, Presence.layer, CallState.layer, Habits.layer)),
  Layer.provideMerge(Layer.mergeAll(Catalog.layer, StoreClient.layer, Lifecycle.layer, Layouts.layer, Telemetry.layer)),
)

/** The services that the public API calls. */
const entryPoints = Effect.all({
  settings: Settings,
  catalog: Catalog,
  lifecycle: Lifecycle,
  store: StoreClient,
  sessionCache: SessionCache,
  sessions: Sessions,
  forks: Forks,
  resets: Resets,
  turns: Turns,
  layouts: Layouts,
  calls: Calls,
  habits: Habits,
  auditLog: AuditLog,
})
export type Services = Effect.Success<typeof entryPoints>

/** Stops background work, writes what is waiting, and closes what the store itself opened. */
const close = Effect.fnUntraced(function* ({
  settings,
  lifecycle,
  habits,
  auditLog,
  store,
}: Services): Effect.fn.Return<void> {
  lifecycle.markClosed()
  lifecycle.endSessions({ key: "", isPrefix: true, deleted: false })
  for (const step of [habits.flush, auditLog.flush, store.call((store) => store.close?.())]) {
    yield* Effect.catch(step, (error) => Effect.sync(() => settings.onError(error)))
  }
  lifecycle.endSessions({ key: "", isPrefix: true, deleted: true })
})

/** Builds one registry's services, which close with the scope. It does no I/O, and sets no timer. */
export function buildServices(settings: Settings["Service"]): Effect.Effect<Services, never, Scope.Scope> {
  // Without `fresh`, two registries in one app's layers would share their services.
  const own = Layer.fresh(Layer.provideMerge(layer, Layer.succeed(Settings, settings)))
  return Effect.flatMap(Layer.build(own), (context) =>
    Effect.acquireRelease(Effect.provideContext(entryPoints, context), close),
  )
}
