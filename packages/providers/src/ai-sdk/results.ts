import type { Message, Part } from "./types.ts"

function sortKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null || "toJSON" in value) return value
  if (Array.isArray(value)) return value.map(sortKeys)
  const keys = Object.keys(value).sort()
  return Object.fromEntries(keys.map((key) => [key, sortKeys((value as Record<string, unknown>)[key])]))
}

function sorted(part: Part): Part {
  const { output } = part
  return output?.type.endsWith("json") ? { ...part, output: { ...output, value: sortKeys(output.value) } } : part
}

/**
 * A provider sends a JSON tool result as text, in the order of its keys. A database that reorders keys would then
 * break the cache, and have later thinking refused. Sorted keys are the same before and after.
 */
export function withSortedResults(message: Message): Message {
  return message.role === "tool" ? { ...message, content: (message.content as Part[]).map(sorted) } : message
}
