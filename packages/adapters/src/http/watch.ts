import type { StreamReader } from "@warmline/request"
import { createParser } from "eventsource-parser"

/**
 * Passes a streamed response through unchanged, and shows its events to `stream`. `finish` runs once: before the
 * reader gets the last event, or when the stream fails or is cancelled. Nothing is read ahead of the reader.
 */
export function watchStream(response: Response, stream: StreamReader, finish: () => Promise<unknown>): Response {
  if (!response.body) return response
  const reader = response.body.getReader()
  const decoder = new TextDecoder()
  const parser = createParser({
    onEvent({ data }) {
      try {
        stream.push(JSON.parse(data))
      } catch {
        // An event that is not JSON is the SDK's to judge.
      }
    },
  })
  let finished: Promise<unknown> | undefined
  const end = (): Promise<unknown> => {
    finished ??= finish()
    return finished
  }
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const chunk = await reader.read().catch(async (error) => {
          await end()
          throw error
        })
        if (!chunk.done) parser.feed(decoder.decode(chunk.value, { stream: true }))
        if (chunk.done || stream.complete) await end()
        if (chunk.done) controller.close()
        else controller.enqueue(chunk.value)
      },
      async cancel(reason) {
        await Promise.all([reader.cancel(reason), end()])
      },
    },
    { highWaterMark: 0 },
  )
  return Object.defineProperty(new Response(body, response), "url", { value: response.url })
}
