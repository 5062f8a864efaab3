import type { Route } from "@warmline/models"
import { joinTexts, mapStrings, type SystemText } from "@warmline/request"
import { type OpenAIFormat, partsIn, type Spelling } from "./format.ts"
import { markerOn, withGatewayMarker } from "./gateway.ts"
import { type OpenAIItem, type OpenAIPart, partsOf } from "./shape.ts"

// The system prompt of a request: its `instructions` and its leading system messages.

export interface Head {
  readonly instructions?: string | null | undefined
  readonly items: readonly OpenAIItem[]
}

/** A marker on a message is one on its last part. */
function partsWithMarkers(item: OpenAIItem): readonly OpenAIPart[] {
  const parts = partsOf(item.content)
  const { cache_control } = item
  return cache_control && parts.length > 0 ? parts.with(-1, { ...parts.at(-1), cache_control }) : parts
}

export function systemTexts({ instructions, items }: Head): SystemText[] {
  const parts = [...partsOf(instructions || undefined), ...items.flatMap(partsWithMarkers)]
  return parts.map((part) => ({ text: part.text ?? "", ttl: markerOn(part) }))
}

export interface HeadLayout extends Pick<Spelling, "type"> {
  readonly route: Route
  readonly format: OpenAIFormat
  /** A developer message for each block, a part for each in the last system message, or one text at the end of that. */
  readonly form: "messages" | "parts" | "text"
  /** A compaction item stands for all the input before it, but never for `instructions`. */
  readonly isCompacted: boolean
}

function withLastContent(items: readonly OpenAIItem[], add: (content: unknown) => OpenAIItem["content"]): OpenAIItem[] {
  const last = items.at(-1) ?? { role: "system" }
  return [...items.slice(0, -1), { ...last, content: add(last.content) ?? null }]
}

/** The app's own head with warmline's blocks after it. */
export function headWith(own: Head, blocks: readonly SystemText[], layout: HeadLayout): Head {
  const { route, format, form, type, isCompacted } = layout
  const items = mapStrings(own.items, (text) => text.toWellFormed())
  const text = joinTexts(blocks.map((block) => block.text))
  if (isCompacted || (form === "text" && type === "input_text" && items.length === 0)) {
    return { items, instructions: joinTexts([own.instructions, text]) }
  }
  if (form === "messages") {
    const ours = blocks.map(({ text, ttl }) => {
      const message = format.systemNote(text)
      return (ttl && format.mark(message, ttl)) || message
    })
    return { items: [...items, ...ours] }
  }
  if (form === "text") {
    const add = (content: unknown): OpenAIItem["content"] =>
      Array.isArray(content) ? [...content, { type, text }] : joinTexts([content as string, text])
    return { items: withLastContent(items, add) }
  }
  const ours = blocks.map(({ text, ttl }) => withGatewayMarker<OpenAIPart>({ type, text }, ttl, route))
  // The message's own marker would otherwise move to the end of warmline's parts.
  const unmarked = items.map(({ cache_control, ...item }, index) =>
    cache_control ? { ...item, content: partsWithMarkers(items[index] as OpenAIItem) } : item,
  )
  return { items: withLastContent(unmarked, (content) => [...partsIn(content, type), ...ours]) }
}
