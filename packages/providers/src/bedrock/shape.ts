import type { Ttl } from "@warmline/models"
import type { Fields, NeutralItem, OwnMarker } from "@warmline/request"

/** One element of a message, of `system` or of the tools. It has exactly one field. A cache point is one too. */
export interface ConverseElement {
  readonly text?: string
  readonly cachePoint?: { readonly type: string; readonly ttl?: string | undefined }
  readonly guardContent?: { readonly text?: { readonly text?: string } }
  readonly image?: object
  readonly video?: object
  readonly document?: { readonly format?: string; readonly source?: { readonly bytes?: unknown } }
  readonly toolUse?: { readonly toolUseId?: string; readonly name?: string; readonly input?: unknown }
  readonly toolResult?: { readonly toolUseId?: string; readonly content?: readonly ConverseElement[] }
  readonly json?: unknown
  readonly reasoningContent?: {
    readonly reasoningText?: { readonly text?: string; readonly signature?: string }
    readonly redactedContent?: Uint8Array
  }
  readonly toolSpec?: { readonly name?: string; readonly inputSchema?: Fields }
  readonly systemTool?: { readonly name?: string }
}

export interface ConverseMessage {
  readonly role: string
  readonly content?: readonly ConverseElement[]
}

/** An element, and the lifetime of the cache point after it if there is one. */
export interface Marked {
  readonly element: ConverseElement
  readonly ttl: Ttl | undefined
}

/** A cache point with nothing before it marks nothing, and is dropped. */
export function readMarked(elements: readonly ConverseElement[] = []): Marked[] {
  return elements.flatMap((element, index) => {
    const point = elements[index + 1]?.cachePoint
    return element.cachePoint ? [] : [{ element, ttl: point && (point.ttl === "1h" ? "1h" : "5m") }]
  })
}

/** Five minutes is left unsaid, since models without the hour refuse the field. */
export function writeMarked(marked: readonly Marked[]): ConverseElement[] {
  return marked.flatMap(({ element, ttl }) =>
    ttl ? [element, { cachePoint: { type: "default", ...(ttl === "1h" && { ttl }) } }] : [element],
  )
}

function signatureOf({ reasoningContent: reasoning }: ConverseElement): string | undefined {
  const redacted = reasoning?.redactedContent
  return reasoning?.reasoningText?.signature ?? (redacted && Buffer.from(redacted).toString("base64"))
}

export function isSignedReasoning(element: ConverseElement): boolean {
  return Boolean(signatureOf(element))
}

/** Plain text is only its string, and a document of text has the fields by which an upload of text is known. */
function neutralElement(element: ConverseElement): unknown {
  const { text, document, toolResult } = element
  if (typeof text === "string") return text
  if (toolResult) return { toolResult: { ...toolResult, content: toolResult.content?.map(neutralElement) } }
  if (!document?.source?.bytes || !/^(?:txt|md|csv|html)$/.test(document.format ?? "txt")) return element
  return { ...document, source: null, mediaType: "text/plain", data: document.source.bytes }
}

export function converseMessage({ role, content }: ConverseMessage): NeutralItem {
  const marked = readMarked(content)
  const elements = marked.map(({ element }) => element)
  const markers = marked.flatMap(({ ttl }, block): OwnMarker[] => (ttl ? [{ block, position: block + 1, ttl }] : []))
  return {
    role: role === "assistant" || role === "system" ? role : "user",
    content: elements.filter(({ reasoningContent }) => !reasoningContent).map(neutralElement),
    ordered: elements.map(({ toolUse, toolResult }) => toolUse?.input ?? toolResult?.content?.map(({ json }) => json)),
    thinking: elements.filter(isSignedReasoning).reduce((all, element) => `${all}${signatureOf(element)}\n`, ""),
    positions: elements.length,
    isToolResult: elements.some(({ toolResult }) => toolResult),
    markers: markers.length > 0 ? markers : undefined,
    images: elements.some(({ image, toolResult }) => image || toolResult?.content?.some((inner) => inner.image)),
  }
}

export function converseTool({ element, ttl }: Marked): NeutralItem {
  return {
    role: "tool-definition",
    content: element,
    ordered: element.toolSpec?.inputSchema,
    positions: 1,
    markers: ttl && [{ block: 0, position: 1, ttl }],
  }
}
