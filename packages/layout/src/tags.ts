import { hash } from "node:crypto"

// Text is never escaped. Where it holds something like the tag around it, that tag gets a suffix which the text lacks.
// Each pattern matches a run of spaces in one way only, so that scanning takes linear time.

const structuralTag = /<\s*(?:\/\s*)?(?:section|system-update|context-update)\b/i
const exampleTag = /<\s*(?:\/\s*)?(?:user|assistant)\b/i

/** A dash and eight hex digits for the name of a tag. It is made from `seed`, and is never one that is taken. */
export function tagSuffix(seed: string, isTaken: (suffix: string) => boolean): string {
  const digits = hash("sha256", seed)
  const suffix = `-${digits.slice(0, 8)}`
  return isTaken(suffix) ? tagSuffix(digits, isTaken) : suffix
}

/** What to add to the name of a tag around `text`: nothing, unless the text holds something that `tag` matches. */
export function suffixFor(text: string, tag: RegExp): string {
  if (!text.includes("<") || !tag.test(text)) return ""
  const lowered = text.toLowerCase()
  return tagSuffix(text, (suffix) => lowered.includes(suffix))
}

/** What follows `section` in the tags around this text. It is empty for text that could not close a plain tag. */
export function sectionSuffix(text: string): string {
  return suffixFor(text, structuralTag)
}

/** Attributes as they stand in a tag, each after a space. Those that are undefined are left out. */
export function tagAttributes(attributes: Readonly<Record<string, string | undefined>>): string {
  const quote = (value: string): string => value.replace(/[&"<>\r\n]/g, (char) => `&#${char.charCodeAt(0)};`)
  return Object.entries(attributes)
    .map(([key, value]) => (value === undefined ? "" : ` ${key}="${quote(value)}"`))
    .join("")
}

/** `text` between section tags that it cannot close. */
export function inSectionTag(attributes: string, text: string, suffix: string = sectionSuffix(text)): string {
  return `<section${suffix}${attributes}>\n${text}\n</section${suffix}>`
}

/** The text of one section in the examples layer: a user message and the reply it should get. */
export function exampleText(user: string, assistant: string): string {
  const suffix = suffixFor(`${user}\n${assistant}`, exampleTag)
  return `<user${suffix}>\n${user}\n</user${suffix}>\n<assistant${suffix}>\n${assistant}\n</assistant${suffix}>`
}

const noteTag = /update(-[0-9a-f]{8})|<\s*(?:\/\s*)?(?:system|context)-update(?![\w-])/gi

/** The suffixes of the note tags that a text names. A tag without one counts as the empty suffix. */
export function noteSuffixesIn(text: string): string[] {
  if (!/update/i.test(text)) return []
  return [...new Set(Array.from(text.matchAll(noteTag), ([, suffix = ""]) => suffix.toLowerCase()))]
}
