import { ClosedError } from "@warmline/errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "./settings.ts"

/** The session with this key or, with `isPrefix`, all whose keys start with it. */
export interface SessionRange {
  readonly key: string
  readonly isPrefix: boolean
}

/** The conversations of these sessions are over. Unless they were deleted, they were cleared or compacted. */
export interface SessionsEnded extends SessionRange {
  readonly deleted: boolean
}

/** The keys in a cache of sessions that fall in the range. */
export function keysIn({ key, isPrefix }: SessionRange, cache: { keys(): Iterable<string> }): string[] {
  return isPrefix ? [...cache.keys()].filter((other) => other.startsWith(key)) : [key]
}

const make = Effect.gen(function* () {
  const { name } = (yield* Settings).namespace
  const listeners: Array<(ended: SessionsEnded) => void> = []
  let closed = false

  const closedError = (): ClosedError | undefined =>
    closed
      ? new ClosedError({ message: `The registry ${JSON.stringify(name)} is closed. Create a new one.` })
      : undefined

  return {
    isClosed: (): boolean => closed,
    /** The error to fail with, if the registry is closed. */
    closedError,
    whileOpen: <A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E | ClosedError> =>
      Effect.suspend((): Effect.Effect<A, E | ClosedError> => closedError() ?? work),
    markClosed(): void {
      closed = true
    },
    onSessionsEnded(listener: (ended: SessionsEnded) => void): void {
      listeners.push(listener)
    },
    /** The listeners have run when this returns, so nothing of a deleted session is served afterwards. */
    endSessions(ended: SessionsEnded): void {
      for (const listener of listeners) listener(ended)
    },
  }
})

/** Knows whether the registry is open, and tells the services that keep something for a session when it ends. */
export class Lifecycle extends Context.Service<Lifecycle>()("warmline/Lifecycle", { make }) {
  static readonly layer = Layer.effect(Lifecycle, make)
}
