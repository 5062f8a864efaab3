import { Refusal, refuse } from "./refusal.ts"
import type { Api, Json, Platform, WireRequest } from "./types.ts"

/** Anthropic's limit on the size of a request. */
export const largestBody = 32 * 2 ** 20

const paths: ReadonlyArray<readonly [Api, Platform, RegExp]> = [
  ["messages", "direct", /\/messages$/],
  ["count_tokens", "direct", /\/messages\/count_tokens$/],
  ["chat", "direct", /\/chat\/completions$/],
  ["responses", "direct", /\/responses$/],
  ["converse", "bedrock", /\/model\/(?<model>.+)\/converse(?<stream>-stream)?$/],
  ["messages", "bedrock", /\/model\/(?<model>.+)\/invoke(?<stream>-with-response-stream)?$/],
  ["count_tokens", "vertex", /\/models\/count-tokens:rawPredict$/],
  ["messages", "vertex", /\/models\/(?<model>[^/]+):(?:rawPredict|(?<stream>streamRawPredict))$/],
  ["gemini", "direct", /\/models\/(?<model>[^/]+):(?:generateContent|(?<stream>streamGenerateContent))$/],
  ["gemini_count_tokens", "direct", /\/models\/(?<model>[^/]+):countTokens$/],
]

export interface Route {
  readonly api: Api
  readonly platform: Platform
  /** What some APIs put in the address and the others in the body. */
  readonly fields?: { readonly model: string; readonly stream?: true }
}

export function routeOf(request: Request): Route | undefined {
  if (request.method !== "POST") return undefined
  const { pathname } = new URL(request.url)
  for (const [api, platform, pattern] of paths) {
    const match = pattern.exec(pathname)
    if (!match) continue
    const { model, stream } = match.groups ?? {}
    if (!model) return { api, platform }
    return { api, platform, fields: { model: decodeURIComponent(model), ...(stream ? { stream: true } : {}) } }
  }
  return undefined
}

function parseJson(text: string): Json {
  try {
    return { ...JSON.parse(text) }
  } catch (error) {
    return refuse(`The request body is not valid JSON: ${(error as Error).message}`)
  }
}

export function parseBody(text: string, { api, platform, fields }: Route): WireRequest {
  if (text.length > largestBody) throw new Refusal("The request body is larger than 32 MB", 413)
  const body = parseJson(text)
  if (api === "messages" && platform !== "direct") {
    const inAddress = platform === "bedrock" ? ["model", "stream"] : ["model"]
    for (const field of inAddress) if (field in body) refuse(`${field}: Extra inputs are not permitted`)
  }
  return { ...body, ...fields } as WireRequest
}

/** Bedrock reads betas from the body alone, Vertex from there and the header, and Anthropic from the header alone. */
export function betasOf(request: WireRequest, platform: Platform, header: readonly string[]): readonly string[] {
  if (platform === "direct") return header
  const { anthropic_beta } = (request.additionalModelRequestFields ?? request) as Json
  const inBody = [anthropic_beta ?? []].flat().map(String)
  return platform === "bedrock" ? inBody : [...new Set([...header, ...inBody])]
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
