import type { Report } from "@warmline/audit"
import {
  attempt,
  type ClosedError,
  checker,
  InvalidInputError,
  type SessionExistsError,
  type StoreError,
  type UnknownSectionError,
} from "@warmline/errors"
import type { ToldTurn } from "@warmline/ledger"
import * as Effect from "effect/Effect"
import { type SessionHandle, type SessionPort, sessionPort } from "../call/port.ts"
import { type Ctx as AnyCtx, refuseOptionsAsContext } from "../memo/inputs.ts"
import type { TurnError } from "../memo/turn.ts"
import type { ResetKind } from "../memo/update.ts"
import { none } from "../none.ts"
import { Name } from "../registry/declare.ts"
import type { Services } from "../registry/services.ts"
import { type Inspection, inspect, summaryOf } from "../session/inspect.ts"
import type { Resolved } from "../session/resolved.ts"
import { type SessionRef, sessionRef } from "../session/session-id.ts"
import { toldInLog } from "../session/told.ts"

/** The context may be left out if no section could use it. */
export type ContextAnd<Ctx, Options> =
  Record<never, never> extends Ctx ? [ctx?: Ctx, options?: Options] : [ctx: Ctx, options?: Options]

export type EventError = StoreError | ClosedError

export interface Session<Ctx> extends SessionHandle<Ctx> {
  /** The current values. Calls with the same `turn` get the same ones, volatile ones too, unless a reset comes between. */
  resolve(...args: ContextAnd<Ctx, { readonly turn?: string | undefined }>): Effect.Effect<Resolved, TurnError>
  /** Every section is computed again on the next turn, on every worker. */
  clear(): Effect.Effect<void, EventError>
  /** The same, for after the history was summarised. */
  compact(): Effect.Effect<void, EventError>
  /** Resets the sections that list this event in `refreshOn`. */
  emit(event: string): Effect.Effect<void, EventError | InvalidInputError>
  invalidate(section: string): Effect.Effect<void, EventError | UnknownSectionError>
  /** A new session, `[...id, name]`, that starts from this one's exact bytes. */
  fork(name: string): Effect.Effect<Session<Ctx>, EventError | InvalidInputError | SessionExistsError>
  /** Deletes the session and its records. Its forks are sessions of their own, and stay. */
  end(): Effect.Effect<void, EventError>
  inspect(): Effect.Effect<readonly Inspection[], EventError>
  /** What each stored request told the model, oldest first. It neither creates the session nor renews it. */
  told(): Effect.Effect<readonly ToldTurn[], EventError>
  audit(): Effect.Effect<Report, EventError>
}

const checkName = checker(Name)

export class EffectSession<Ctx> implements Session<Ctx> {
  readonly id: readonly string[]
  readonly #services: Services
  readonly #session: SessionRef

  constructor(services: Services, session: SessionRef) {
    this.id = session.id
    this.#services = services
    this.#session = session
  }

  [sessionPort](ctx: Ctx): SessionPort {
    const { settings, calls, catalog } = this.#services
    refuseOptionsAsContext(catalog.listing(), ctx as AnyCtx)
    return {
      registryId: calls.registryId,
      now: settings.namespace.now,
      beginCall: (...args) => calls.begin(this.#session, ctx as AnyCtx, ...args),
    }
  }

  resolve(ctx?: Ctx, options?: { readonly turn?: string | undefined }): Effect.Effect<Resolved, TurnError> {
    const { turns, auditLog, layouts } = this.#services
    const request = { session: this.#session, ctx: ctx as AnyCtx, turnId: options?.turn, withLedger: false }
    return Effect.map(turns.run(request), (turn) => {
      auditLog.addTurn(turn)
      return layouts.resolved(turn.plan.kept, turn.added, turn.errors)
    })
  }

  clear(): Effect.Effect<void, EventError> {
    return this.#reset("clear")
  }

  compact(): Effect.Effect<void, EventError> {
    return this.#reset("compact")
  }

  emit(event: string): Effect.Effect<void, EventError | InvalidInputError> {
    const problem = checkName(event)
    if (problem) return Effect.fail(new InvalidInputError({ message: `The event's name is not valid. ${problem}` }))
    return this.#reset(event === "clear" || event === "compact" ? event : `event:${event}`)
  }

  invalidate(section: string): Effect.Effect<void, EventError | UnknownSectionError> {
    const known = attempt<unknown, UnknownSectionError>(() => this.#services.catalog.require(section))
    return Effect.andThen(known, this.#reset(`section:${section}`))
  }

  fork(name: string): Effect.Effect<Session<Ctx>, EventError | InvalidInputError | SessionExistsError> {
    const { lifecycle, forks } = this.#services
    return attempt<SessionRef, InvalidInputError>(() => sessionRef([...this.id, name])).pipe(
      Effect.tap((child) => lifecycle.whileOpen(forks.fork(this.#session, child))),
      Effect.map((child) => new EffectSession<Ctx>(this.#services, child)),
    )
  }

  end(): Effect.Effect<void, EventError> {
    const { lifecycle, sessions } = this.#services
    return lifecycle.whileOpen(sessions.remove(this.#session.key))
  }

  inspect(): Effect.Effect<readonly Inspection[], EventError> {
    const { settings, lifecycle, store: client, sessionCache, catalog } = this.#services
    const { key } = this.#session
    const peek = client.call((store, namespace) => store.peek(namespace, key))
    return Effect.map(lifecycle.whileOpen(peek), (found) => {
      if (!found) return none
      const cached = sessionCache.peek(key)
      const unstored = cached?.incarnationId === found.incarnationId ? cached.volatileValues : undefined
      const volatile = [...(unstored?.values() ?? none)].filter(({ section }) => catalog.get(section.name))
      return inspect([...(found.memo?.entries ?? none).map(summaryOf), ...volatile], settings.namespace.now())
    })
  }

  told(): Effect.Effect<readonly ToldTurn[], EventError> {
    const { lifecycle, store: client } = this.#services
    const peek = client.callBulk((store, namespace) => store.peek(namespace, this.#session.key, { log: true }))
    return Effect.map(lifecycle.whileOpen(peek), (found) => toldInLog(found?.items))
  }

  audit(): Effect.Effect<Report, EventError> {
    const { lifecycle, auditLog } = this.#services
    return lifecycle.whileOpen(auditLog.audit(Effect.succeed([this.#session.key])))
  }

  #reset(kind: ResetKind): Effect.Effect<void, EventError> {
    const { lifecycle, resets } = this.#services
    return lifecycle.whileOpen(resets.reset(this.#session, kind))
  }
}
