import type { Fields, NeutralItem } from "@warmline/request"

/** The few fields of a part that bear on caching. The API also takes every field's name in snake case. */
export interface GeminiPart extends Fields {
  readonly text?: string
  readonly thought?: boolean
  readonly thoughtSignature?: string
}

export interface GeminiContent {
  readonly role?: string
  readonly parts?: Several<GeminiPart>
}

/** One function, or one of Google's own tools. */
export type GeminiTool = { readonly declaration: Fields } | { readonly hosted: Fields }

/** The API takes a lone item in place of a list. */
export type Several<Item> = Item | readonly Item[] | null | undefined

export function listOf<Item>(items: Several<Item>): readonly Item[] {
  return Array.isArray(items) ? items : items === undefined || items === null ? [] : [items as Item]
}

/** The spelling of a field that this object uses, which is `name` unless it has the other. */
export function keyIn(fields: object, name: string): string {
  if (name in fields) return name
  const isInSnakeCase = (key: string): boolean =>
    key.includes("_") && key === name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
  return Object.keys(fields).find(isInSnakeCase) ?? name
}

export function fieldOf<Value = Fields>(fields: object, name: string): Value | undefined {
  return ((fields as Fields)[keyIn(fields, name)] ?? undefined) as Value | undefined
}

/** Plain text is only its string, and a file has the fields by which an upload of text is known. */
function neutralPart({ thoughtSignature, thought_signature, ...part }: GeminiPart): unknown {
  if (typeof part.text === "string") return part.text
  const file = fieldOf(part, "inlineData")
  return file ? { mediaType: fieldOf(file, "mimeType"), data: file.data } : part
}

export function geminiContent({ role, parts }: GeminiContent): NeutralItem {
  const said = listOf(parts).filter(({ thought }) => !thought)
  const ordered = said.map((part) => fieldOf(part, "functionCall")?.args ?? fieldOf(part, "functionResponse")?.response)
  const isToolResult = said.some((part) => fieldOf(part, "functionResponse"))
  return {
    role: role === "model" ? "assistant" : "user",
    content: said.map(neutralPart),
    ordered,
    positions: 1,
    isToolResult,
  }
}

export function geminiTool(tool: GeminiTool): NeutralItem {
  return { role: "tool-definition", content: "hosted" in tool ? tool.hosted : tool.declaration, positions: 1 }
}
