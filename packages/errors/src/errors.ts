import * as Schema from "effect/Schema"

const message = Schema.String
const section = Schema.optional(Schema.String)
const cause = Schema.optional(Schema.Defect())

/** A section's definition is not valid, or its name is taken. */
export class InvalidSectionError extends Schema.TaggedError<InvalidSectionError>()("InvalidSectionError", {
  message,
  section,
}) {}

/** No registered section has this name. */
export class UnknownSectionError extends Schema.TaggedError<UnknownSectionError>()("UnknownSectionError", {
  message,
  section: Schema.String,
  known: Schema.Array(Schema.String),
}) {}

/** An id, a context, an option or a request that warmline cannot use. */
export class InvalidInputError extends Schema.TaggedError<InvalidInputError>()("InvalidInputError", {
  message,
  section,
}) {}

/** A section's compute threw, ran out of time, or returned something that is not a section's text. */
export class ComputeError extends Schema.TaggedError<ComputeError>()("ComputeError", {
  message,
  section: Schema.String,
  reason: Schema.Literals(["threw", "timeout", "wrong-type", "too-large"]),
  cause,
}) {}

/** The store could not be reached, held something unreadable, or was written by a newer warmline. */
export class StoreError extends Schema.TaggedError<StoreError>()("StoreError", {
  message,
  reason: Schema.Literals(["unavailable", "corrupt", "newer-format"]),
  cause,
}) {}

/** A fork's id is in use. */
export class SessionExistsError extends Schema.TaggedError<SessionExistsError>()("SessionExistsError", {
  message,
  session: Schema.Array(Schema.String),
}) {}

/** The registry was used after `close()`. */
export class ClosedError extends Schema.TaggedError<ClosedError>()("ClosedError", { message }) {}

export type WarmlineError =
  | InvalidSectionError
  | UnknownSectionError
  | InvalidInputError
  | ComputeError
  | StoreError
  | SessionExistsError
  | ClosedError
