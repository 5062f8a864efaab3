import { isFields } from "@warmline/request"
import { isModelCall, modelInUrl } from "../exchange.ts"
import type { Importer } from "../importer.ts"
import { fieldsOf, textOf } from "../values.ts"

/** Claude Code puts its session's id in `metadata.user_id`, beside ids of the user that must not be kept. */
function sessionIn(body: unknown): string | undefined {
  const user = textOf(fieldsOf(fieldsOf(body).metadata).user_id)
  return user && /session(?:_id":\s?"|_)([0-9a-f-]{36})/.exec(user)?.[1]
}

/** claude-trace's log of HTTP traffic: `{ request: { url, body, timestamp }, response: { body or body_raw } }`. */
export const claudeTrace: Importer = {
  name: "claude-trace",
  recognises: ({ request }) => isFields(request) && typeof request.url === "string" && request.model === undefined,
  createReader: (sink) => ({
    read(entry, source) {
      const { url, body, timestamp } = fieldsOf(entry.request)
      const response = fieldsOf(entry.response)
      if (!isModelCall(url as string)) return
      sink.addExchange(
        {
          request: body ?? undefined,
          response: response.body ?? response.body_raw,
          // `logged_at` may have no zone, and is the time of the response's end.
          time: timestamp ?? entry.logged_at,
          conversation: sessionIn(body),
          model: modelInUrl(url as string),
        },
        source,
      )
    },
  }),
}
