// Any field of a log may be missing or of the wrong type. These give the value if it is usable.
import { type Fields, isFields } from "@warmline/request"

const noFields: Fields = {}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : noFields
}

/** For an object that some exports keep as JSON text. */
export function decodedFields(value: unknown): Fields {
  if (typeof value !== "string") return fieldsOf(value)
  try {
    return fieldsOf(JSON.parse(value))
  } catch {
    return noFields
  }
}

export function objectsIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : []
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined
}

/** Whether a message's content has a block of this type. */
export function hasBlock(content: unknown, type: string): boolean {
  return Array.isArray(content) && content.some((block) => block?.type === type)
}
