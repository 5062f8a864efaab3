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
import { parseSessionKey, type SessionId } from "@warmline/store"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { startCompute } from "../memo/compute.ts"
import { type Ctx as AnyCtx, checkContext, checkInput, copyContext } from "../memo/inputs.ts"
import { scopeOf } from "../memo/invalidations.ts"
import { checkNesting } from "../memo/nesting.ts"
import { capture } from "../memo/structured.ts"
import { none } from "../none.ts"
import type { Registered } from "../registry/declare.ts"
import type { Primitive, Section, UsableKey } from "../registry/section.ts"
import type { Services } from "../registry/services.ts"
import { infoOf, type SectionInfo } from "../session/inspect.ts"
import type { Resolved } from "../session/resolved.ts"
import { sessionRef } from "../session/session-id.ts"
import { type ContextAnd, EffectSession, type EventError, type Session } from "./session.ts"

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
  /** Writes this worker's waiting audit records, and what it has learned of the traffic. */
  flush(): Effect.Effect<void, StoreError | ClosedError>
}

/** Keys that the section does not use are ignored, so that a whole context can be passed. */
function invalidationScope(section: Registered, where: AnyCtx = {}): string {
  const { name, uses = [] } = section.declared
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

export function registryOn<Ctx>(services: Services): Registry<Ctx> {
  const { settings, catalog, lifecycle, store: client, sessions, layouts, auditLog } = services
  const { namespace } = settings
  return {
    name: namespace.name,
    register: (section) =>
      Effect.contextWith((context) => attempt(() => catalog.add(section, context as Context.Context<never>))),
    session: (id) => attempt(() => new EffectSession<Ctx>(services, sessionRef(id))),
    invalidate: Effect.fnUntraced(function* (name, where) {
      const scope = yield* attempt<string, UnknownSectionError | InvalidInputError>(() =>
        invalidationScope(catalog.require(name), where),
      )
      yield* lifecycle.whileOpen(client.call((store) => store.invalidate(namespace, name, scope)))
    }),
    erase: Effect.fnUntraced(function* (prefix) {
      const key = yield* attempt<string, InvalidInputError>(() => sessionRef(prefix).key)
      return yield* lifecycle.whileOpen(sessions.erase(key))
    }),
    audit: Effect.fnUntraced(function* (options = {}) {
      const { key, since } = yield* attempt<ReturnType<typeof auditFilter>, InvalidInputError>(() =>
        auditFilter(options),
      )
      const findKeys = client.callBulk((store) => store.sessions(namespace, key))
      return yield* lifecycle.whileOpen(auditLog.audit(findKeys, { since, prefix: parseSessionKey(key) }))
    }),
    sections: () => catalog.listing().sections.map(infoOf),
    preview: Effect.fnUntraced(function* (given?: Ctx, { now = namespace.now, skip = [] }: PreviewOptions = {}) {
      const listing = catalog.listing()
      const ctx = copyContext(listing, given as AnyCtx)
      const problem = checkContext(listing, ctx) ?? checkNesting(namespace)
      if (problem) return yield* problem
      const sections = listing.sections.filter(({ declared }) => !skip.includes(declared.name))
      const computes = sections.map((section) => Effect.suspend(() => startCompute(section, ctx, now, { namespace })))
      return layouts.resolved(none, yield* Effect.all(computes, { concurrency: "unbounded" }), none)
    }),
    flush: () => lifecycle.whileOpen(Effect.andThen(services.habits.flush, auditLog.flush)),
  }
}
