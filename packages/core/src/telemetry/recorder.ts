import type { AuditRecord, Reset, SectionState, TurnRecord } from "@warmline/audit"
import type { StoreError } from "@warmline/errors"
import type { Declared, Value } from "@warmline/ledger"
import { bulkDeadline } from "@warmline/store"
import * as Effect from "effect/Effect"
import type { Turn } from "../memo/turn.ts"
import type { Engine, Local } from "../registry/engine.ts"
import { none } from "../session/resolved.ts"

/** Turns that changed nothing. They are only counted, so that a warm turn writes nothing. */
export interface Quiet {
  turns: number
  time: number
  readonly reset: Reset | undefined
}

const writeAfter = 100
/** Keeps a record with folded turns under a kilobyte. */
const maxFolded = 54
const writeAt = 500

const sharedStates = new WeakMap<Declared, SectionState>()

/** The audit only asks whether a text changed, and a digest is kept for every change. */
const shorten = (digest: string): string => digest.slice(0, 12)

export function stateOf({ section, digest: whole }: Value): SectionState {
  const { name, reason, tier } = section
  const digest = shorten(whole)
  if (tier === "session") return reason ? { name, digest, reason } : { name, digest }
  const latest = sharedStates.get(section)
  if (latest?.digest === digest) return latest
  const state = { name, digest }
  sharedStates.set(section, state)
  return state
}

/** Calls a user's sink so that neither a throw nor a rejection reaches the caller. */
export function deliver<T>(sink: (value: T) => unknown, value: T, onError: (error: Error) => void): void {
  try {
    const result = sink(value)
    if (result instanceof Promise) result.catch(onError)
  } catch (error) {
    onError(error as Error)
  }
}

/** Takes audit records to the store in batches, off the path of a turn. */
export class Recorder {
  readonly #engine: Engine
  #waiting = new Map<Local, AuditRecord[]>()
  #count = 0
  #timer: NodeJS.Timeout | undefined
  #soon = false
  readonly #writing = new Set<Promise<unknown>>()

  constructor(engine: Engine) {
    this.#engine = engine
  }

  /** Records a turn of `session.resolve`. */
  turn(turn: Turn): void {
    const { local, plan, added, errors, memo, now, wrote } = turn
    if (!local) return
    const full = wrote || !local.listed || errors.length > 0
    const reset = memo?.reset
    if (!full && added.length === 0 && (!local.quiet || local.quiet.reset?.count === reset?.count)) {
      local.quiet ??= { turns: 0, time: now, reset }
      local.quiet.turns++
      local.quiet.time = now
      return
    }
    local.listed = errors.length === 0
    const record = (): TurnRecord => {
      const sections = (full ? plan.kept.concat(added).filter((value) => value.text !== null) : added).map(stateOf)
      return { format: 1, kind: "turn", session: local.session.id, time: now, turns: 1, full, sections, reset }
    }
    if (full || !this.#fold(local, turn)) this.add(local, record())
    else if (this.#engine.onRecord || this.#engine.telemetry) this.#announce(record())
  }

  /** Adds a turn to the session's last waiting record, if that lists the same sections and has room. */
  #fold(local: Local, { added, memo, now }: Turn): boolean {
    const records = this.#waiting.get(local)
    const last = records?.at(-1)
    if (!records || last?.kind !== "turn" || last.full || last.reset !== memo?.reset || local.quiet) return false
    const { sections } = last
    if (added.length === 0 || sections.length !== added.length || (last.later?.length ?? 0) >= maxFolded) return false
    if (added.some(({ section }, index) => section.name !== sections[index]?.name)) return false
    // The record itself may have gone to `onRecord`, so a copy takes the later turns.
    const later = (last.later ?? []) as Array<number | string>
    if (!last.later) records[records.length - 1] = { ...last, later }
    later.push(now - last.time)
    for (const { digest } of added) later.push(shorten(digest))
    return true
  }

  /** Without a session to keep it in, a record only reaches the listeners. */
  add(local: Local | undefined, record: AuditRecord): void {
    if (!local) {
      this.#announce(record)
      return
    }
    this.release(local)
    this.#queue(local, record)
    // What a program would miss if it ended now is written before it can.
    if (this.#count >= writeAt) this.#write()
    else if (!this.#soon && (record.kind !== "turn" || record.full)) {
      this.#soon = true
      setImmediate(() => this.#write())
    }
  }

  /** Turns a session's count of quiet turns into a record. */
  release(local: Local): void {
    if (!local.quiet) return
    const record: TurnRecord = {
      format: 1,
      kind: "turn",
      session: local.session.id,
      full: false,
      sections: none,
      ...local.quiet,
    }
    local.quiet = undefined
    this.#queue(local, record)
  }

  /** Writes everything so far, and fails if it cannot. */
  flush(): Effect.Effect<void, StoreError> {
    return Effect.promise(() => Promise.all(this.#writing)).pipe(
      Effect.andThen(() => {
        for (const local of this.#engine.locals.values()) this.release(local)
        return this.#send()
      }),
    )
  }

  #announce(record: AuditRecord): void {
    const { onRecord, onError, telemetry } = this.#engine
    if (onRecord) deliver(onRecord, record, onError)
    telemetry?.record(record)
  }

  #queue(local: Local, record: AuditRecord): void {
    this.#announce(record)
    const records = this.#waiting.get(local)
    if (records) records.push(record)
    else this.#waiting.set(local, [record])
    this.#count++
    this.#timer ??= setTimeout(() => this.#write(), writeAfter)
    // In a Cloudflare Worker a timer can be a plain number.
    this.#timer.unref?.()
  }

  #write(): void {
    const writing = Effect.runPromise(this.#send()).catch(this.#engine.onError)
    this.#writing.add(writing)
    writing.finally(() => this.#writing.delete(writing))
  }

  /** A batch that fails is not sent again: it may have arrived, and a call must not be counted twice. */
  #send(): Effect.Effect<void, StoreError> {
    const { store, space } = this.#engine
    const batches = [...this.#waiting].map(([{ session, life }, records]) => ({ session: session.key, life, records }))
    clearTimeout(this.#timer)
    this.#waiting = new Map()
    this.#count = 0
    this.#timer = undefined
    this.#soon = false
    return batches.length === 0 ? Effect.void : this.#engine.ask(() => store.record(space, batches), bulkDeadline)
  }
}
