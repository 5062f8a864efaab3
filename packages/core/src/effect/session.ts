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
import * as Effect from "effect/Effect"
import { beginCall } from "../call/call.ts"
import { type SessionHandle, type SessionPort, sessionPort } from "../call/port.ts"
import type { Ctx as AnyCtx } from "../memo/inputs.ts"
import { resetSession } from "../memo/reset.ts"
import { runTurn, type Turn, type TurnError } from "../memo/turn.ts"
import { auditSessions } from "../registry/audit.ts"
import { Name } from "../registry/declare.ts"
import type { Engine, SessionRef } from "../registry/engine.ts"
import { forkSession } from "../session/fork.ts"
import { type Inspection, inspect, sightingOf } from "../session/inspect.ts"
import { lasting, none, type Resolved, resolvedFrom } from "../session/resolved.ts"
import { sessionRef } from "../session/session-id.ts"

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
  audit(): Effect.Effect<Report, EventError>
}

const checkName = checker(Name)

export function whileOpen<A, E>(engine: Engine, run: () => Effect.Effect<A, E>): Effect.Effect<A, E | ClosedError> {
  return Effect.suspend((): Effect.Effect<A, E | ClosedError> => engine.closedError() ?? run())
}

function resolvedOf(engine: Engine, turn: Turn): Resolved {
  engine.recorder.turn(turn)
  const { plan, added, errors } = turn
  plan.resolved ??= lasting(plan.kept)
  return added.length === 0 && errors.length === 0 ? plan.resolved : resolvedFrom(added, errors, plan.resolved)
}

export class EffectSession<Ctx> implements Session<Ctx> {
  readonly id: readonly string[]
  readonly #engine: Engine
  readonly #session: SessionRef

  constructor(engine: Engine, session: SessionRef) {
    this.id = session.id
    this.#engine = engine
    this.#session = session
  }

  [sessionPort](ctx: Ctx): SessionPort {
    const caller = { engine: this.#engine, session: this.#session, ctx: ctx as AnyCtx }
    return { now: caller.engine.space.now, beginCall: (...args) => beginCall(caller, ...args) }
  }

  resolve(ctx?: Ctx, options?: { readonly turn?: string | undefined }): Effect.Effect<Resolved, TurnError> {
    const engine = this.#engine
    const request = { session: this.#session, ctx: ctx as AnyCtx, turn: options?.turn, ledger: false }
    return Effect.map(runTurn(engine, request), (turn) => resolvedOf(engine, turn))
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
    const known = attempt<unknown, UnknownSectionError>(() => this.#engine.catalog.require(section))
    return Effect.andThen(known, this.#reset(`section:${section}`))
  }

  fork(name: string): Effect.Effect<Session<Ctx>, EventError | InvalidInputError | SessionExistsError> {
    const engine = this.#engine
    return attempt<SessionRef, InvalidInputError>(() => sessionRef([...this.id, name])).pipe(
      Effect.tap((child) => whileOpen(engine, () => forkSession(engine, this.#session, child))),
      Effect.map((child) => new EffectSession<Ctx>(engine, child)),
    )
  }

  end(): Effect.Effect<void, EventError> {
    const engine = this.#engine
    const { key } = this.#session
    return whileOpen(engine, () => engine.delete({ key, prefix: false }, () => engine.store.remove(engine.space, key)))
  }

  inspect(): Effect.Effect<readonly Inspection[], EventError> {
    const engine = this.#engine
    const { key } = this.#session
    return Effect.map(
      whileOpen(engine, () => engine.ask(() => engine.store.peek(engine.space, key))),
      (found) => {
        if (!found) return none
        const local = engine.locals.peek(key)
        const latest = local?.life === found.life ? local.latest : undefined
        const volatile = [...(latest?.values() ?? none)].filter(({ section }) => engine.catalog.get(section.name))
        return inspect([...(found.memo?.entries ?? none).map(sightingOf), ...volatile], engine.space.now())
      },
    )
  }

  audit(): Effect.Effect<Report, EventError> {
    return whileOpen(this.#engine, () => auditSessions(this.#engine, Effect.succeed([this.#session.key])))
  }

  #reset(kind: string): Effect.Effect<void, EventError> {
    return whileOpen(this.#engine, () => resetSession(this.#engine, this.#session, kind))
  }
}
