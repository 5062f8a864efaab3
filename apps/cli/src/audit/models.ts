import { readFileSync } from "node:fs"
import type { ModelOverrides } from "@warmline/models/model"
import * as Schema from "effect/Schema"

const Amount = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))
const prices = { input: Amount, output: Amount }
const Overrides = Schema.Record(
  Schema.String,
  Schema.Struct({
    price: Schema.optionalKey(
      Schema.NullOr(
        Schema.Struct({ ...prices, long: Schema.optionalKey(Schema.Struct({ ...prices, above: Amount })) }),
      ),
    ),
    minimum: Schema.optionalKey(Amount),
    read: Schema.optionalKey(Amount),
    write: Schema.optionalKey(Amount),
    writeLong: Schema.optionalKey(Amount),
    breakpoints: Schema.optionalKey(Schema.Boolean),
  }),
)

export function readModels(file: string): ModelOverrides {
  try {
    return Schema.decodeUnknownSync(Overrides)(JSON.parse(new TextDecoder().decode(readFileSync(file))))
  } catch (error) {
    const example = '{ "my-model": { "price": { "input": 3, "output": 15 } } }'
    throw new Error(`Cannot read models from ${file}: ${(error as Error).message}\nGive JSON such as ${example}.`)
  }
}
