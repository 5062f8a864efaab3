import type { Report } from "@warmline/audit"
import {
  attempt,
  type ClosedError,
  type ComputeError,
  InvalidInputError,
  type InvalidSectionError,
  type StoreError,
  type UnknownSectionError,
} from "@warmline/errors"
import type { SessionId } from "@warmline/store"
import { bulkDeadline } from "@warmline/store"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { compute } from "../memo/compute.ts"
import { type Ctx as AnyCtx, checkContext, checkInput, copyContext } from "../memo/inputs.ts"
import { scopeOf } from "../memo/invalidations.ts"
import { checkNesting } from "../memo/nesting.ts"
import { capture } from "../memo/structured.ts"
import { auditSessions } from "../registry/audit.ts"
import type { Engine } from "../registry/engine.ts"
import type { Primitive, Section, UsableKey } from "../registry/section.ts"
import { infoOf, type SectionInfo } from "../session/inspect.ts"
import { type Resolved, resolvedFrom } from "../session/resolved.ts"
import { sessionRef } from "../session/session-id.ts"
import { type ContextAnd, EffectSession, type EventError, type Session, whileOpen } from "./session.ts"

/** The context of a registry that declares none. */
export type DefaultContext = { readonly [key: string]: Primitive | undefined }

/** Values of some context keys. A key that is given as undefined matches the sessions that leave it out. */
export type Where<Ctx> = {
  readonly [Key in keyof Ctx]?: Ctx[Key] | (Record<never, never> extends Pick<Ctx, Key> ? undefined : never)
}

export interface AuditOptions {
  /** Only the sessions whose ids start with these parts. */
  readonly prefix?: SessionId | undefined
  /** Only the calls from this time on. */
  readonly since?: Date | number | undefined
}

export interface PreviewOptions {
  /** The clock that the computes see, in place of the registry's. */
  readonly now?: (() => number) | undefined
  /** The names of sections to leave out, without computing them. */
  readonly skip?: readonly string[] | undefined
}

export interface Registry<Ctx = DefaultContext> {
  readonly name: string
  /** Gives the function that withdraws the section. The services that its compute requires are captured now. */
  register<const Key extends UsableKey<Ctx> = never, const Reason extends string = string, R = never>(
    section: Section<Ctx, Key, Reason, R>,
  ): Effect.Effect<() => void, InvalidSectionError, NoInfer<R>>
  /** A cheap handle: it does no I/O. */
  session(id: SessionId): Effect.Effect<Session<Ctx>, InvalidInputError>
  /** Resets a section on every worker: in the sessions with these `uses` values, or in all. */
  invalidate(
    section: string,
    where?: Where<Ctx>,
  ): Effect.Effect<void, EventError | UnknownSectionError | InvalidInputError>
  /** Deletes every session whose id starts with these parts, with its records, and says how many there were. */
  erase(prefix: SessionId): Effect.Effect<number, EventError | InvalidInputError>
  /** What broke the cache and what it cost, from all workers' records. */
  audit(options?: AuditOptions): Effect.Effect<Report, EventError | InvalidInputError>
  /** The declarations, in layout order. */
  sections(): readonly SectionInfo[]
  /** Computes every section afresh. It reads and writes no store, and any failure is an error. */
  preview(...args: ContextAnd<Ctx, PreviewOptions>): Effect.Effect<Resolved, ComputeError | InvalidInputError>
  /** Writes this worker's waiting audit records. */
  flush(): Effect.Effect<void, StoreError | ClosedError>
}

/** Keys that the section does not use are ignored, so that a whole context can be passed. */
function invalidationScope(engine: Engine, name: string, where: AnyCtx = {}): string {
  const section = engine.catalog.require(name)
  const { uses = [] } = section.declared
  const keys = uses.filter((key) => key in Object(where))
  if (keys.length === 0 && Object.keys(Object(where)).length > 0) {
    const message = `Section ${JSON.stringify(name)} uses none of the keys given. Name one that it uses (${uses.join(", ") || "none"}), or give no values to reach every session.`
    throw new InvalidInputError({ section: name, message })
  }
  const values = Object.fromEntries(keys.map((key) => [key, capture(where[key])]))
  for (const key of keys) {
    const problem = checkInput(section, key, values[key])
    if (problem) throw problem
  }
  return scopeOf(values)
}

function auditFilter({ prefix, since }: AuditOptions): { readonly key: string; readonly since: number | undefined } {
  if (since !== undefined && Number.isNaN(Number(since))) {
    throw new InvalidInputError({ message: "`since` is not a time. Pass a Date or epoch milliseconds." })
  }
  return {
    key: prefix === undefined ? "" : sessionRef(prefix).key,
    since: since === undefined ? undefined : Number(since),
  }
}

export function registryOn<Ctx>(engine: Engine): Registry<Ctx> {
  const { catalog, store, space } = engine
  return {
    name: space.name,
    register: (section) =>
      Effect.contextWith((services) => attempt(() => catalog.add(section, services as Context.Context<never>))),
    session: (id) => attempt(() => new EffectSession<Ctx>(engine, sessionRef(id))),
    invalidate: (name, where) =>
      Effect.flatMap(
        attempt<string, UnknownSectionError | InvalidInputError>(() => invalidationScope(engine, name, where)),
        (scope) => whileOpen(engine, () => engine.ask(() => store.invalidate(space, name, scope))),
      ),
    erase: (prefix) =>
      Effect.flatMap(
        attempt<string, InvalidInputError>(() => sessionRef(prefix).key),
        (key) => whileOpen(engine, () => engine.delete({ key, prefix: true }, () => store.erase(space, key))),
      ),
    audit: (options = {}) =>
      Effect.flatMap(
        attempt<ReturnType<typeof auditFilter>, InvalidInputError>(() => auditFilter(options)),
        ({ key, since }) =>
          whileOpen(engine, () =>
            auditSessions(
              engine,
              engine.ask(() => store.sessions(space, key), bulkDeadline),
              since,
            ),
          ),
      ),
    sections: () => catalog.listing.sections.map(infoOf),
    preview: Effect.fnUntraced(function* (given?: Ctx, { now = space.now, skip = [] }: PreviewOptions = {}) {
      const { listing } = catalog
      const ctx = copyContext(listing, given as AnyCtx)
      const problem = checkContext(listing, ctx) ?? checkNesting(engine)
      if (problem) return yield* problem
      const sections = listing.sections.filter(({ declared }) => !skip.includes(declared.name))
      const computes = sections.map((section) => Effect.suspend(() => compute(section, ctx, now, { engine })))
      return resolvedFrom(yield* Effect.all(computes, { concurrency: "unbounded" }))
    }),
    flush: () => whileOpen(engine, () => engine.recorder.flush()),
  }
}

/** Stops background work, writes what is waiting, and closes what the store itself opened. Doing it twice is fine. */
export const closeEngine = Effect.fnUntraced(function* (engine: Engine): Effect.fn.Return<void> {
  if (engine.closed) return
  engine.closed = true
  engine.ended({ key: "", prefix: true, deleted: false })
  for (const step of [engine.recorder.flush(), engine.ask(() => engine.store.close?.())]) {
    yield* Effect.catch(step, (error) => Effect.sync(() => engine.onError(error)))
  }
  engine.ended({ key: "", prefix: true, deleted: true })
})
