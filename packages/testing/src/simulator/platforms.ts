import { eventsOf } from "./anthropic-stream.ts"
import { awsEventStream, frame } from "./aws.ts"
import type { Endpoint, Exchange } from "./exchange.ts"
import { refuse } from "./refusal.ts"
import type { Json, WireRequest } from "./types.ts"

/** The betas that Bedrock is known to take, without their dates. */
const bedrockBetas = new Set(
  `computer-use token-efficient-tools interleaved-thinking output-128k dev-full-thinking context-1m context-management
  effort fine-grained-tool-streaming structured-outputs tool-examples compact thinking-binding-controls`.split(/\s+/),
)
const invokeBetas = new Set(["tool-search-tool", "mid-conversation-tool-changes", "mid-conversation-output-config"])

function markersIn(blocks: unknown): Json[] {
  if (!Array.isArray(blocks)) return []
  return blocks.flatMap((block) => [
    ...(block?.cache_control ? [block.cache_control] : []),
    ...markersIn(block?.content),
  ])
}

function refuseFields(request: WireRequest, fields: readonly string[]): void {
  for (const field of fields) if (request[field]) refuse(`${field}: Extra inputs are not permitted`)
}

/** What Bedrock refuses of a request in Anthropic's shape, on either of its APIs. */
export function checkBedrock(request: WireRequest, { model, betas }: Exchange, api: "converse" | "invoke"): void {
  refuseFields(request, ["cache_control", "diagnostics", "thread"])
  for (const beta of betas) {
    const name = beta.replace(/-\d{4}-\d\d-\d\d$/, "")
    if (!bedrockBetas.has(name) && !(api === "invoke" && invokeBetas.has(name))) refuse(`invalid beta flag: ${beta}`)
  }
  const { family, version } = model
  // An id that names no model, such as an inference profile's ARN, gets the benefit of the doubt.
  if (family === "unknown" || (family === "claude" && version === 0)) return
  const markers = [request.tools, request.system, request.messages].flatMap(markersIn)
  const caches = family === "nova" || (family === "claude" && (version >= 307 || /3-5-haiku/.test(request.model)))
  if (markers.length > 0 && !caches) refuse(`${request.model} does not support prompt caching`)
  if (family === "nova" && markersIn(request.tools).length > 0) refuse(`${request.model} takes no cachePoint in tools`)
  if (markers.some(({ ttl }) => ttl === "1h") && (family !== "claude" || version < 405)) {
    refuse(`${request.model} does not support a cache ttl of 1h`)
  }
}

function checkVersion(request: WireRequest, version: string): void {
  if (request.anthropic_version !== version) refuse(`anthropic_version: expected "${version}"`)
}

/** Claude on Google Cloud: `rawPredict` and `streamRawPredict`. */
export function vertexEndpoint(messages: Endpoint): Endpoint {
  return {
    ...messages,
    answer(request, exchange) {
      checkVersion(request, "vertex-2023-10-16")
      refuseFields(request, ["diagnostics", "thread"])
      return messages.answer(request, exchange)
    },
  }
}

/** Claude on Bedrock's InvokeModel, whose stream wraps each of Anthropic's events in one of AWS's. */
export function invokeEndpoint(messages: Endpoint): Endpoint {
  const chunk = (event: Json): Uint8Array =>
    frame("chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") })
  return {
    checkShape: messages.checkShape,
    error: ({ message }) => ({ message }),
    stream: { contentType: awsEventStream, frames: (response) => Array.from(eventsOf(response), chunk) },
    answer(request, exchange) {
      checkVersion(request, "bedrock-2023-05-31")
      checkBedrock(request, exchange, "invoke")
      return messages.answer(request, exchange)
    },
  }
}
