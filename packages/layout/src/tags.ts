const sectionTags = /<(?=\s*\/?\s*(?:section|system-update|context-update)(?![\w-]))/gi
const noteTags = /<(?=\s*\/?\s*(?:system|context)-update(?![\w-]))/gi
const exampleTags = /<(?=\s*\/?\s*(?:user|assistant)(?![\w-]))/gi

/** Defuses the tags that give a prompt its structure, so that text can neither close nor forge one. */
export function escapeText(text: string): string {
  return text.includes("<") ? text.replace(sectionTags, "&lt;") : text
}

/** Whether text in a history could pass for one of warmline's notes. */
export function forgesNote(text: string): boolean {
  return text.includes("<") && text.search(noteTags) >= 0
}

export function defuseNotes(text: string): string {
  return text.replace(noteTags, "&lt;")
}

/** An opening `<section>` tag. Attributes that are undefined are left out. */
export function sectionTag(attributes: Readonly<Record<string, string | undefined>>): string {
  let tag = "<section"
  for (const key in attributes) {
    const value = attributes[key]
    if (value !== undefined) tag += ` ${key}="${value.replace(/[&"<>\r\n]/g, (char) => `&#${char.charCodeAt(0)};`)}"`
  }
  return `${tag}>`
}

/** The text of one section in the examples layer: a user message and the reply it should get. */
export function exampleText(user: string, assistant: string): string {
  const quote = (text: string): string => text.replace(exampleTags, "&lt;")
  return `<user>\n${quote(user)}\n</user>\n<assistant>\n${quote(assistant)}\n</assistant>`
}
