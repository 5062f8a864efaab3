import { readFileSync } from "node:fs"
import { ModelOverridesSchema } from "@warmline/core"
import type { ModelOverrides } from "@warmline/models"
import * as Schema from "effect/Schema"

export function readModels(file: string): ModelOverrides {
  try {
    return Schema.decodeUnknownSync(ModelOverridesSchema)(JSON.parse(new TextDecoder().decode(readFileSync(file))))
  } catch (error) {
    const example = '{ "my-model": { "price": { "input": 3, "output": 15 } } }'
    throw new Error(`Cannot read models from ${file}: ${(error as Error).message}\nGive JSON such as ${example}.`)
  }
}
