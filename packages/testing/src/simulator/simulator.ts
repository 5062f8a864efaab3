import { randomBytes } from "node:crypto"
import { costUsd, modelFor } from "@warmline/models"
import { anthropicError, countEndpoint, messagesEndpoint } from "./anthropic.ts"
import { awsErrorHeaders, awsRequestHandler } from "./aws.ts"
import { converseEndpoint } from "./bedrock.ts"
import { type Entry, PrefixCache } from "./cache.ts"
import { addUsage, blocksOf, type Endpoint, type Exchange, noUsage } from "./exchange.ts"
import { Gateway } from "./gateway.ts"
import { geminiCountEndpoint, geminiEndpoint } from "./gemini.ts"
import { betasOf, parseBody, type Route, routeOf, streamOf, untilAborted } from "./http.ts"
import { createMeasure } from "./measure.ts"
import { simulatedModel } from "./models.ts"
import { chatEndpoint } from "./openai-chat.ts"
import { responsesEndpoint } from "./openai-responses.ts"
import { invokeEndpoint, vertexEndpoint } from "./platforms.ts"
import { Refusal } from "./refusal.ts"
import type {
  Api,
  ContentBlock,
  Json,
  Reply,
  SimulatedCall,
  SimulatedMessage,
  Simulator,
  SimulatorOptions,
  WireRequest,
} from "./types.ts"

/** A request on its way in. `read` gives its body, or refuses it. */
interface Arrival {
  readonly route: Route
  readonly betas: readonly string[]
  readonly sessionHeader?: string | undefined
  read(): WireRequest
}

function contentOf(reply: Reply | undefined, thinking: boolean, id: string): ContentBlock[] {
  if (reply === undefined) {
    const text = { type: "text", text: "Understood." }
    return thinking ? [{ type: "thinking", thinking: "A short answer will do." }, text] : [text]
  }
  if (typeof reply === "number") throw new Refusal("Scripted error", reply)
  if (typeof reply === "object" && "status" in reply) throw new Refusal(reply.message ?? "Scripted error", reply.status)
  return blocksOf(reply).map((block, at) =>
    block.type.endsWith("tool_use") ? { id: `toolu_${id}_${at}`, input: {}, ...block } : block,
  )
}

/** An offline model of the providers' prompt caches and refusals. One simulator is one account, with one cache. */
export function createSimulator(options: SimulatorOptions = {}): Simulator {
  const { now = () => Date.now(), latency = 0, log = true, strict = false } = options
  const { sleep = (millis) => new Promise<void>((resolve) => setTimeout(resolve, millis)) } = options
  const framing = options.framing === false ? { end: 0, tools: 0 } : { end: 3, tools: 316 }
  const kept = log === true ? Number.POSITIVE_INFINITY : Number(log)
  const cache = new PrefixCache(options.expiry ?? true)
  const measure = createMeasure(options.tokens)
  const idPrefix = randomBytes(4).toString("hex")
  const calls: SimulatedCall[] = []
  const totals = { calls: 0, errors: 0, usage: noUsage, costUsd: 0 as number | null }
  let replies = 0
  const gateway = new Gateway(options)
  const endpoints: Record<Api, Endpoint> = {
    messages: messagesEndpoint(true),
    count_tokens: countEndpoint,
    chat: chatEndpoint(gateway),
    responses: responsesEndpoint(gateway),
    converse: converseEndpoint(messagesEndpoint(false)),
    gemini: geminiEndpoint,
    gemini_count_tokens: geminiCountEndpoint,
  }
  const claudeOn = {
    direct: endpoints.messages,
    vertex: vertexEndpoint(messagesEndpoint(false)),
    bedrock: invokeEndpoint(messagesEndpoint(false)),
  }
  const endpointOf = ({ api, platform }: Route): Endpoint => (api === "messages" ? claudeOn[platform] : endpoints[api])

  function record(call: SimulatedCall): SimulatedCall {
    totals.calls++
    if (call.error !== null) totals.errors++
    totals.usage = addUsage(totals.usage, call.usage)
    totals.costUsd = totals.costUsd === null || call.costUsd === null ? null : totals.costUsd + call.costUsd
    if (calls.push(call) > kept) calls.shift()
    options.onCall?.(call)
    return call
  }

  function run({ route, betas: header, sessionHeader, read }: Arrival, check: boolean, written: Entry[]) {
    const { api, platform } = route
    const endpoint = endpointOf(route)
    const time = now()
    const id = idPrefix + String(totals.calls + 1).padStart(8, "0")
    let request: WireRequest = { model: "" }
    let betas = header
    let offered: readonly string[] = []
    let usage = noUsage
    let cost: number | null = 0
    const finish = (status: number, error: string | null, response: Json): SimulatedCall => {
      const offeredTools = error === null ? offered : []
      return record({
        api,
        platform,
        request,
        betas,
        offeredTools,
        status,
        error,
        response,
        time,
        usage,
        costUsd: cost,
      })
    }
    try {
      request = read()
      if (check) endpoint.checkShape(request)
      betas = betasOf(request, platform, header)
      const model = simulatedModel(request.model, options.models)
      const exchange: Exchange = {
        ...{ id, time, betas, sessionHeader, platform, model, framing, strict, measure },
        find: (key) => cache.find(key, time),
        write: (key, lifetime) => written.push(cache.write(key, lifetime, time, time + latency)),
        reply: (whole, { compacting = false, thinking = false } = {}) =>
          contentOf(options.reply?.(whole, { api, index: replies++, compacting }), thinking, id),
        offer(tools) {
          offered = tools
        },
        cost: () => cost,
        bill(pass) {
          const price = costUsd(modelFor(request.model, options.models), pass)
          usage = addUsage(usage, pass)
          cost = cost === null || price === null ? null : cost + price
        },
      }
      return finish(200, null, endpoint.answer(request, exchange))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return finish(error.status, error.message, endpoint.error(error))
    }
  }

  async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
    const request = new Request(input, init)
    // A Request follows the caller's signal only for as long as the Request itself is alive.
    const signal = init?.signal ?? (input instanceof Request ? input : request).signal
    const text = await request.text()
    signal.throwIfAborted()
    const route = routeOf(request)
    if (!route) {
      const message = `The simulator does not serve ${request.method} ${new URL(request.url).pathname}`
      return Response.json(anthropicError(new Refusal(message, 404)), { status: 404 })
    }
    const endpoint = endpointOf(route)
    const betas = request.headers.get("anthropic-beta")?.match(/[^,\s]+/g) ?? []
    const written: Entry[] = []
    const sessionHeader = request.headers.get("x-session-id") ?? undefined
    const call = run({ route, betas, sessionHeader, read: () => parseBody(text, route) }, true, written)
    if (latency > 0) await untilAborted(sleep(latency), signal)
    for (const entry of written) entry.readableAt = Number.NEGATIVE_INFINITY
    if (call.error !== null) {
      const headers = { "retry-after-ms": "1", ...(route.platform === "bedrock" && awsErrorHeaders(call.status)) }
      return Response.json(call.response, { status: call.status, headers })
    }
    if (!call.request.stream || !endpoint.stream) return Response.json(call.response)
    const body = streamOf(endpoint.stream.frames(call.response, call.request), signal)
    return new Response(body, { headers: { "content-type": endpoint.stream.contentType } })
  }

  function send(body: object): SimulatedMessage {
    const { betas = [], ...request } = body as WireRequest & { betas?: string[] }
    const call = run({ route: { api: "messages", platform: "direct" }, betas, read: () => request }, false, [])
    if (call.error !== null) throw new Refusal(call.error, call.status)
    return call.response as SimulatedMessage
  }

  return { fetch, requestHandler: awsRequestHandler(fetch), send, calls, totals }
}
