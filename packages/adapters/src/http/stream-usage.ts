import { EventSourceParserStream } from "eventsource-parser/stream"
import { isEventStream } from "./response.ts"

interface ChatRequest {
  readonly messages?: unknown
  readonly stream?: boolean
  readonly stream_options?: { readonly include_usage?: boolean } | null
}

/** Whether this asks for a Chat Completions stream and leaves its usage unmentioned. */
export function lacksUsage({ messages, stream, stream_options }: ChatRequest): boolean {
  return Boolean(messages && stream) && stream_options?.include_usage === undefined
}

export function askingForUsage(request: ChatRequest): ChatRequest {
  return { ...request, stream_options: { ...request.stream_options, include_usage: true } }
}

/** An event's data as it would be had usage not been asked for, or undefined if it would not have been sent. */
function withoutUsageField(data: string): string | undefined {
  try {
    const { usage, ...chunk } = JSON.parse(data)
    if (usage === undefined) return data
    return usage && !chunk.choices?.length ? undefined : JSON.stringify(chunk)
  } catch {
    return data
  }
}

/** Takes out of a chat stream all that `stream_options.include_usage` put in. */
export function withoutUsage(response: Response): Response {
  if (!response.body || !isEventStream(response)) return response
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeThrough(
      new TransformStream({
        transform({ event, data }, controller) {
          const kept = withoutUsageField(data)?.replaceAll("\n", "\ndata: ")
          if (kept !== undefined)
            controller.enqueue(Buffer.from(`${event ? `event: ${event}\n` : ""}data: ${kept}\n\n`))
        },
      }),
    )
  const copy = new Response(body, response)
  copy.headers.delete("content-length")
  return Object.defineProperty(copy, "url", { value: response.url })
}
