import * as Schema from "effect/Schema"

/** An id, a context, an option or a request that warmline cannot use. */
export class InvalidInputError extends Schema.TaggedError<InvalidInputError>()("InvalidInputError", {
  message: Schema.String,
  section: Schema.optional(Schema.String),
}) {}
