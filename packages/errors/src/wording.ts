/** Names a value's type for a message, without showing the value. */
export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value)
  if (value === "") return "an empty string"
  if (typeof value === "object") return Array.isArray(value) ? "an array" : "an object"
  return `a ${typeof value}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error)
}
