import { Refusal, refuse } from "./refusal.ts"
import type { Api, WireRequest } from "./types.ts"

/** Anthropic's limit on the size of a request. */
export const largestBody = 32 * 2 ** 20

const paths: ReadonlyArray<readonly [Api, RegExp]> = [
  ["messages", /\/messages$/],
  ["count_tokens", /\/messages\/count_tokens$/],
  ["chat", /\/chat\/completions$/],
  ["responses", /\/responses$/],
  ["converse", /\/model\/(?<model>.+)\/converse(?<stream>-stream)?$/],
]

export interface Route {
  readonly api: Api
  /** What Converse puts in the address and the other APIs in the body. */
  readonly fields?: { readonly model: string; readonly stream?: true }
}

export function routeOf(request: Request): Route | undefined {
  if (request.method !== "POST") return undefined
  const { pathname } = new URL(request.url)
  for (const [api, pattern] of paths) {
    const match = pattern.exec(pathname)
    if (!match) continue
    const { model, stream } = match.groups ?? {}
    return model ? { api, fields: { model: decodeURIComponent(model), ...(stream ? { stream: true } : {}) } } : { api }
  }
  return undefined
}

export function parseBody(text: string, route: Route): WireRequest {
  if (text.length > largestBody) throw new Refusal("The request body is larger than 32 MB", 413)
  try {
    return { ...JSON.parse(text), ...route.fields }
  } catch (error) {
    return refuse(`The request body is not valid JSON: ${(error as Error).message}`)
  }
}

/** A body that gives one frame for each read, and fails as a real one does once the request is aborted. */
export function streamOf(frames: Iterable<Uint8Array>, signal: AbortSignal): ReadableStream<Uint8Array> {
  const iterator = frames[Symbol.iterator]()
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    signal.throwIfAborted()
    const next = iterator.next()
    if (next.done) controller.close()
    else controller.enqueue(next.value)
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 })
}

export function untilAborted(wait: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener("abort", abort)
    wait.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort))
  })
}
