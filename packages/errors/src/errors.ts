// Not Schema's errors: whatever parses a request throws these, and loading Schema would slow `warmline audit` down.
import * as Data from "effect/Data"

/** A section's definition is not valid, or its name is taken. */
export class InvalidSectionError extends Data.TaggedError("InvalidSectionError")<{
  readonly message: string
  readonly section?: string | undefined
}> {}

/** No registered section has this name. */
export class UnknownSectionError extends Data.TaggedError("UnknownSectionError")<{
  readonly message: string
  readonly section: string
  readonly known: readonly string[]
}> {}

/** An id, a context, an option or a request that warmline cannot use. */
export class InvalidInputError extends Data.TaggedError("InvalidInputError")<{
  readonly message: string
  readonly section?: string | undefined
}> {}

/** A section's compute threw, ran out of time, or returned something that is not a section's text. */
export class ComputeError extends Data.TaggedError("ComputeError")<{
  readonly message: string
  readonly section: string
  readonly reason: "threw" | "timeout" | "wrong-type" | "too-large"
  readonly cause?: unknown
}> {}

/** The store could not be reached, held something unreadable, or was written by a newer warmline. */
export class StoreError extends Data.TaggedError("StoreError")<{
  readonly message: string
  readonly reason: "unavailable" | "corrupt" | "newer-format"
  readonly cause?: unknown
}> {}

/** A fork's id is in use. */
export class SessionExistsError extends Data.TaggedError("SessionExistsError")<{
  readonly message: string
  readonly session: readonly string[]
}> {}

/** The registry was used after `close()`. */
export class ClosedError extends Data.TaggedError("ClosedError")<{
  readonly message: string
}> {}

export type WarmlineError =
  | InvalidSectionError
  | UnknownSectionError
  | InvalidInputError
  | ComputeError
  | StoreError
  | SessionExistsError
  | ClosedError
