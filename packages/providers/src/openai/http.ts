import type { OpenAIReply } from "@warmline/audit/openai"
import { OpenAIStream } from "@warmline/audit/openai-stream"
import { EventSourceParserStream } from "eventsource-parser/stream"
import { watchStream } from "../watch.ts"

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

export function endpointOf(method: string | undefined, path: string): "chat" | "responses" | "count" | undefined {
  if (method?.toUpperCase() !== "POST") return undefined
  const match = /\/(?:(chat\/completions)|responses(\/input_tokens)?)(?:\?|$)/.exec(path)
  return match ? (match[1] ? "chat" : match[2] ? "count" : "responses") : undefined
}

function isEventStream(response: Response): boolean {
  return response.ok && response.headers.get("content-type")?.includes("text/event-stream") === true
}

/** Shows a successful response's reply to `onReply` before the caller has all of it, if the reply has usage. */
export async function withReply(response: Response, onReply: (reply: OpenAIReply) => unknown): Promise<Response> {
  if (!response.ok) return response
  const show = async (reply: OpenAIReply | undefined): Promise<unknown> => reply?.usage && onReply(reply)
  if (isEventStream(response)) {
    const stream = new OpenAIStream()
    const folder = {
      push: (event: unknown) => stream.push(event),
      // A chat stream's usage comes after the end of the reply.
      get complete() {
        return stream.complete && Boolean(stream.reply?.usage)
      },
    }
    return watchStream(response, folder, () => show(stream.reply))
  }
  // A body that cannot be read is the SDK's to report.
  const body = response.clone().json()
  await show((await body.catch(() => undefined)) as OpenAIReply | undefined)
  return response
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
