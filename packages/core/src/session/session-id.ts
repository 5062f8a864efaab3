import { InvalidInputError, kindOf } from "@warmline/errors"
import { type SessionId, sessionKey } from "@warmline/store"
import { limits } from "../registry/limits.ts"

export interface SessionRef {
  readonly id: readonly string[]
  /** The id as the store spells it. */
  readonly key: string
}

function refuse(problem: string): never {
  const fix = "Use a string or a tuple of strings, such as [tenant, user, chatId]."
  throw new InvalidInputError({ message: `A session id ${problem}. ${fix}` })
}

/** Throws `InvalidInputError`. A string is the same id as the tuple of that one string. */
export function sessionRef(id: SessionId): SessionRef {
  const parts: readonly unknown[] = Array.isArray(id) ? id.slice() : [id]
  if (parts.length === 0 || parts.length > limits.idParts)
    refuse(`has ${parts.length} parts, not 1 to ${limits.idParts}`)
  let length = 0
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]
    if (typeof part !== "string" || part === "") refuse(`has ${kindOf(part)} as part ${index + 1}`)
    length += part.length
  }
  if (length > limits.idLength) refuse(`is longer than ${limits.idLength} characters`)
  return { id: parts as string[], key: sessionKey(parts as string[]) }
}
