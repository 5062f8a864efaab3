import type { Report } from "@warmline/audit"
import type { ToldTurn } from "@warmline/ledger"
import type { SessionId } from "@warmline/store"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { type SessionHandle, sessionPort } from "../call/port.ts"
import {
  type AuditOptions,
  type DefaultContext,
  type PreviewOptions,
  registryOn,
  type Where,
} from "../effect/registry.ts"
import { type ContextAnd, EffectSession, type Session as InEffect } from "../effect/session.ts"
import type { Inspection, SectionInfo } from "../session/inspect.ts"
import type { Resolved } from "../session/resolved.ts"
import { sessionRef } from "../session/session-id.ts"
import { type RegistryOptions, settingsOf } from "./options.ts"
import { run } from "./run.ts"
import type { Section, UsableKey } from "./section.ts"
import { buildServices } from "./services.ts"

export interface ResolveOptions {
  /** Calls with the same id get the same values, volatile ones too, unless a reset comes between. */
  readonly turn?: string | undefined
  /** Stops this caller's wait. A compute that others wait for goes on. */
  readonly signal?: AbortSignal | undefined
}

export interface Session<Ctx = DefaultContext> extends SessionHandle<Ctx> {
  /** The current value of every section. */
  resolve(...args: ContextAnd<Ctx, ResolveOptions>): Promise<Resolved>
  /** Every section is computed again on the next turn, on every worker. */
  clear(): Promise<void>
  /** The same, for after the history was summarised. */
  compact(): Promise<void>
  /** Resets the sections that list this event in `refreshOn`. */
  emit(event: string): Promise<void>
  invalidate(section: string): Promise<void>
  /** A new session, `[...id, name]`, that starts from this one's exact bytes. */
  fork(name: string): Promise<Session<Ctx>>
  /** Deletes the session and its records. Its forks are sessions of their own, and stay. */
  end(): Promise<void>
  inspect(): Promise<readonly Inspection[]>
  /** What each stored request told the model, oldest first. It neither creates the session nor renews it. */
  told(): Promise<readonly ToldTurn[]>
  audit(): Promise<Report>
}

export interface Registry<Ctx = DefaultContext> extends AsyncDisposable {
  readonly name: string
  /** Returns the function that withdraws the section. */
  register<const Key extends UsableKey<Ctx> = never, const Reason extends string = string>(
    section: Section<Ctx, Key, Reason>,
  ): () => void
  /** A cheap handle: it does no I/O. */
  session(id: SessionId): Session<Ctx>
  /** Resets a section on every worker: in the sessions with these `uses` values, or in all. */
  invalidate(section: string, where?: Where<Ctx>): Promise<void>
  /** Deletes every session whose id starts with these parts, with its records, and says how many there were. */
  erase(prefix: SessionId): Promise<number>
  /** What broke the cache and what it cost, from all workers' records. */
  audit(options?: AuditOptions): Promise<Report>
  /** The declarations, in layout order. */
  sections(): readonly SectionInfo[]
  /** Computes every section afresh. It reads and writes no store, and any failure is an error. */
  preview(...args: ContextAnd<Ctx, PreviewOptions>): Promise<Resolved>
  /** Writes this worker's waiting audit records. */
  flush(): Promise<void>
  /** Stops keep-alives, writes waiting records, and closes what warmline opened. A Redis client stays open. */
  close(): Promise<void>
}

class PromiseSession<Ctx> implements Session<Ctx> {
  readonly id: readonly string[]
  readonly #session: InEffect<Ctx>

  constructor(session: InEffect<Ctx>) {
    this.id = session.id
    this.#session = session
  }

  [sessionPort](ctx: Ctx): unknown {
    return this.#session[sessionPort](ctx)
  }
  resolve(...args: ContextAnd<Ctx, ResolveOptions>): Promise<Resolved> {
    return run(this.#session.resolve(...args), args[1]?.signal)
  }
  clear(): Promise<void> {
    return run(this.#session.clear())
  }
  compact(): Promise<void> {
    return run(this.#session.compact())
  }
  emit(event: string): Promise<void> {
    return run(this.#session.emit(event))
  }
  invalidate(section: string): Promise<void> {
    return run(this.#session.invalidate(section))
  }
  async fork(name: string): Promise<Session<Ctx>> {
    return new PromiseSession(await run(this.#session.fork(name)))
  }
  end(): Promise<void> {
    return run(this.#session.end())
  }
  inspect(): Promise<readonly Inspection[]> {
    return run(this.#session.inspect())
  }
  told(): Promise<readonly ToldTurn[]> {
    return run(this.#session.told())
  }
  audit(): Promise<Report> {
    return run(this.#session.audit())
  }
}

export function createRegistry<Ctx = DefaultContext>(options: RegistryOptions): Registry<Ctx> {
  const settings = settingsOf(options, { now: () => Date.now() })
  const scope = Scope.makeUnsafe()
  const services = Effect.runSync(Scope.provide(buildServices(settings), scope))
  const registry = registryOn<Ctx>(services)
  const close = (): Promise<void> => run(Scope.close(scope, Exit.void))
  return {
    name: registry.name,
    register: (section) => Effect.runSync(registry.register(section)),
    session: (id) => new PromiseSession<Ctx>(new EffectSession<Ctx>(services, sessionRef(id))),
    invalidate: (section, where) => run(registry.invalidate(section, where)),
    erase: (prefix) => run(registry.erase(prefix)),
    audit: (filter) => run(registry.audit(filter)),
    sections: registry.sections,
    preview: (...args) => run(registry.preview(...args)),
    flush: () => run(registry.flush()),
    close,
    [Symbol.asyncDispose]: close,
  }
}
