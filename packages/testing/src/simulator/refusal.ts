import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

/** A request that the provider would answer with an HTTP error. */
export class Refusal extends Error {
  override readonly name = "Refusal"
  readonly status: number
  readonly code: string | undefined

  constructor(message: string, status: number = 400, code?: string) {
    super(message)
    this.status = status
    this.code = code
  }
}

export function refuse(message: string): never {
  throw new Refusal(message)
}

/** A check of a body's shape. The body itself is used afterwards, because decoding reorders keys. */
export function shapeCheck(schema: Schema.Decoder<unknown>): (body: unknown) => void {
  const decode = Schema.decodeUnknownResult(schema)
  return (body) => {
    const result = decode(body)
    if (Result.isFailure(result)) refuse(result.failure.message.replace(/\s+/g, " ").slice(0, 500))
  }
}

/** An optional field that may also be null, as most are in these APIs. */
export function maybe(schema: Schema.Decoder<unknown>): Schema.optional<Schema.NullOr<Schema.Decoder<unknown>>> {
  return Schema.optional(Schema.NullOr(schema))
}
