import type { ResponseReader } from "@warmline/request"
import { watchStream } from "./watch.ts"

export function isEventStream(response: Response): boolean {
  return response.ok && response.headers.get("content-type")?.includes("text/event-stream") === true
}

/** Shows the body of a successful response to `onBody` before the caller has all of it. A stream is folded into one. */
export async function watchResponse<Body>(
  response: Response,
  provider: Pick<ResponseReader<Body>, "streamReader">,
  onBody: (body: Body) => unknown,
  isStream: boolean = isEventStream(response),
): Promise<Response> {
  if (!response.ok) return response
  const show = async (body: Body | undefined): Promise<unknown> => body && onBody(body)
  const stream = isStream ? provider.streamReader?.() : undefined
  if (stream) return watchStream(response, stream, () => show(stream.response))
  // A body that cannot be read is the SDK's to report.
  const body = response.clone().json() as Promise<Body>
  await show(await body.catch(() => undefined))
  return response
}
