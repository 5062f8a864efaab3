import type { InvalidInputError } from "@warmline/errors"
import { attempt } from "@warmline/errors"
import type { Store } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { type RegistryOptions, settingsOf } from "../registry/options.ts"
import { buildServices } from "../registry/services.ts"
import type { Settings } from "../registry/settings.ts"
import { type DefaultContext, type Registry, registryOn } from "./registry.ts"

/** The store of registries that are given none. If it is not provided either, each has a memory store. */
export class SessionStore extends Context.Service<SessionStore, Store>()("warmline/SessionStore") {
  static layer(store: Store): Layer.Layer<SessionStore> {
    return Layer.succeed(SessionStore, store)
  }
}

/** A registry that is closed with the scope. */
export const makeRegistry = Effect.fnUntraced(function* <Ctx = DefaultContext>(
  options: RegistryOptions,
): Effect.fn.Return<Registry<Ctx>, InvalidInputError, Scope.Scope> {
  const now = yield* Effect.clockWith((clock) => Effect.succeed(() => clock.currentTimeMillisUnsafe()))
  const store = Context.getOrUndefined(yield* Effect.context<never>(), SessionStore)
  const settings = yield* attempt<Settings["Service"], InvalidInputError>(() => settingsOf(options, { now, store }))
  return registryOn<Ctx>(yield* buildServices(settings))
})

/** Provides your own service of type `Registry<Ctx>`. `setup` registers its sections. */
export function registryLayer<Id, Ctx, E = never, R = never>(
  service: Context.Key<Id, Registry<Ctx>>,
  options: RegistryOptions,
  setup: (registry: Registry<Ctx>) => Effect.Effect<unknown, E, R> = () => Effect.void,
): Layer.Layer<Id, E | InvalidInputError, Exclude<R, Scope.Scope>> {
  return Layer.effect(service, Effect.tap(makeRegistry<Ctx>(options), setup))
}
