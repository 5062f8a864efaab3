import { joinTexts } from "@warmline/request"
import type { Message, Part } from "./types.ts"

function sortKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null || "toJSON" in value) return value
  if (Array.isArray(value)) return value.map(sortKeys)
  const keys = Object.keys(value).sort()
  return Object.fromEntries(keys.map((key) => [key, sortKeys((value as Record<string, unknown>)[key])]))
}

function sorted(part: Part): Part {
  const { output, input } = part
  if (part.type === "tool-call") return { ...part, input: sortKeys(input) }
  return output?.type.endsWith("json") ? { ...part, output: { ...output, value: sortKeys(output.value) } } : part
}

/**
 * A tool's input and its JSON result reach the model as text, in the order of their keys. A database that reorders keys
 * would then break the cache, and have later thinking refused. Sorted keys are the same before and after.
 */
export function withSortedKeys(message: Message): Message {
  const { role, content } = message
  if (typeof content === "string" || role === "user" || content.every(({ type }) => type === "text")) return message
  return { ...message, content: content.map(sorted) }
}

/** A tool's result with `text` at its end. JSON becomes the text that a provider would have made of it. */
export function withTextInResult(result: Part, text: string): Part {
  const { output = { type: "text" } } = result
  const { type, value, reason } = output
  if (type === "content")
    return { ...result, output: { ...output, value: [...(value as Part[]), { type: "text", text }] } }
  if (type === "execution-denied") {
    return { ...result, output: { ...output, reason: joinTexts([reason ?? "Tool call execution denied.", text]) } }
  }
  const own = type.endsWith("json") ? JSON.stringify(sortKeys(value)) : (value as string)
  return { ...result, output: { ...output, type: type.replace("json", "text"), value: joinTexts([own, text]) } }
}
