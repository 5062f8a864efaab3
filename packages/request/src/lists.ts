import { InvalidInputError, kindOf } from "@warmline/errors"
// Small operations on the lists and texts of a request, which every provider needs.

/** Orders tools by name, by code unit, so that load order never reaches the provider. */
export function sortTools<Tool>(tools: readonly Tool[], nameOf: (tool: Tool) => string): Tool[] {
  return tools.toSorted((a, b) => {
    const [first, second] = [nameOf(a), nameOf(b)]
    return first < second ? -1 : first > second ? 1 : 0
  })
}

/** Throws `InvalidInputError` unless a field of a request is absent or a list of objects. */
export function checkObjects(field: string, value: unknown, expected = "a list of objects"): void {
  if (value === undefined || value === null) return
  const at = Array.isArray(value)
    ? value.findIndex((item) => typeof item !== "object" || item === null || Array.isArray(item))
    : undefined
  if (at === -1) return
  const found =
    at === undefined ? `\`${field}\` is ${kindOf(value)}` : `\`${field}[${at}]\` is ${kindOf((value as unknown[])[at])}`
  throw new InvalidInputError({ message: `The request's ${found}. Make \`${field}\` ${expected}.` })
}

/** The same for a field that may also be a string. */
export function checkContent(field: string, value: unknown): void {
  if (typeof value !== "string") checkObjects(field, value, "a string or a list of blocks")
}

/** How many items at the start of a list pass `test`. */
export function countLeading<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  const index = items.findIndex((item) => !test(item))
  return index < 0 ? items.length : index
}

/** One text from several, for a server that takes a single system prompt. */
export function joinTexts(texts: ReadonlyArray<string | null | undefined>): string {
  return texts.filter(Boolean).join("\n\n").toWellFormed()
}

/** Applies `clean` to every string in JSON-like data, and leaves other objects as they are. */
export function mapStrings<T>(value: T, clean: (text: string) => string): T {
  if (typeof value === "string") return clean(value) as T
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, clean)) as T
  if (typeof value !== "object" || value === null || value instanceof Uint8Array || "toJSON" in value) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.toWellFormed(), mapStrings(item, clean)]),
  ) as T
}
