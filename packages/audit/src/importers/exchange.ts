import { foldAnyStream, parseAnyResponse, providerNamed } from "@warmline/providers"
import {
  type Fields,
  inputTokens,
  isFields,
  type Outcome,
  type ParsedRequest,
  type ProviderName,
} from "@warmline/request"
import { createCallDescriber } from "../records/call-describer.ts"
import type { CallDraft, CallRecord } from "../records/record.ts"
import { parseTime } from "./time.ts"
import { textOf } from "./values.ts"

/** A request and its response, as a log holds them. There is no place for headers, which can hold secrets. */
export interface Exchange {
  /** The body or its text. Absent where the log left it out. */
  readonly request?: unknown
  /** The body, the text of that, the events of its stream, or the text of those. */
  readonly response: unknown
  /** When the request left, in any spelling that `parseTime` reads. */
  readonly time?: unknown
  /** A string, a number or a list of them. */
  readonly conversation?: unknown
  /** The model, where it is named outside the bodies. */
  readonly model?: string | undefined
  /** The log's own counts, which stand in where the response has fewer. */
  readonly counted?: { readonly provider: ProviderName; readonly outcome: Outcome }
}

/** The body of a logged request. */
export function requestOf({ request }: Pick<Exchange, "request">): Fields | undefined {
  if (request === undefined) return undefined
  const body: unknown = typeof request === "string" ? JSON.parse(request) : request
  if (!isFields(body)) throw new Error("`request` is not an object")
  return body
}

/** Bedrock and Google name the model in the path. The rest of a URL is never kept, as it can hold a key. */
export function modelInUrl(url: string): string | undefined {
  const [, bedrock, google] = /\/model\/([^/?]+)\/(?:converse|invoke)|\/models\/([^/?:]+):/.exec(url) ?? []
  return bedrock === undefined ? google : withoutArn(decodeURIComponent(bedrock))
}

/** An ARN ends in the id of the model or its inference profile, and begins with the account's number. */
export function withoutArn(modelId: string): string {
  return modelId.slice(modelId.lastIndexOf("/") + 1)
}

/** Whether a URL is one that makes a model answer. Counting tokens, for one, does not. */
export function isModelCall(url: string): boolean {
  const path = url.split("?", 1)[0] as string
  const endings =
    /(?:\/(?:messages|chat\/completions|responses|converse(?:-stream)?|invoke[\w-]*)|Content|[rR]awPredict)\/?$/
  return endings.test(path) && !/count-tokens|[eE]mbed/.test(path)
}

function sessionOf(conversation: unknown): readonly string[] | undefined {
  if (conversation === undefined || conversation === null || conversation === "") return undefined
  const parts: unknown[] = Array.isArray(conversation) ? conversation : [conversation]
  if (parts.every((part) => typeof part === "string" || typeof part === "number")) return parts.map(String)
  throw new Error("`conversation` is not a string, a number or a list of them")
}

/** The last event is left out if the stream was cut off in the middle of it. */
function eventsIn(stream: string): unknown[] {
  const events = Array.from(stream.matchAll(/^data: ?(\{[^\n]*)/gm), ([, data]) => data as string)
  return events.flatMap((data, index) => {
    try {
      return [JSON.parse(data)]
    } catch (error) {
      if (index === events.length - 1) return []
      throw error
    }
  })
}

function bodyOf(response: unknown): unknown {
  if (Array.isArray(response)) return foldAnyStream(response)
  if (typeof response !== "string") return response
  return bodyOf(/^\s*[[{]/.test(response) ? JSON.parse(response) : eventsIn(response))
}

export function parseLoggedResponse(response: unknown): ReturnType<typeof parseAnyResponse> {
  const body = bodyOf(response)
  return isFields(body) ? parseAnyResponse(body) : undefined
}

function replyOf({ response, counted }: Exchange): ReturnType<typeof parseAnyResponse> {
  const reply = parseLoggedResponse(response)
  if (!reply || !counted) return reply ?? counted
  const { usage } = counted.outcome
  return inputTokens(usage) > inputTokens(reply.outcome.usage)
    ? { ...reply, outcome: { ...reply.outcome, usage } }
    : reply
}

/** The response tells the wire format. Where a log names the model outside the body, it is put in under either name. */
function parseRequest(
  body: Fields | undefined,
  provider: ProviderName,
  model: string | undefined,
): ParsedRequest | undefined {
  if (!body) return undefined
  const withId = model === undefined ? body : { modelId: model, ...body }
  return providerNamed(provider, withId)?.parseRequest(model === undefined ? body : { model, ...withId }, {})
}

/** The request of an exchange that has usage, if it can be read. */
export function parsedRequestOf(exchange: Exchange): ParsedRequest | undefined {
  const reply = replyOf(exchange)
  return reply && parseRequest(requestOf(exchange), reply.provider, exchange.model)
}

/** Makes records of exchanges in any wire format. */
export class ExchangeReader {
  readonly #describer = createCallDescriber()

  /** Gives undefined for a call with no usage, and throws for one that cannot be read. */
  read(exchange: Exchange, warn: (message: string) => void): CallRecord | undefined {
    const request = requestOf(exchange)
    const reply = replyOf(exchange)
    if (!reply || (inputTokens(reply.outcome.usage) === 0 && !reply.outcome.extra?.length)) return undefined
    const { provider, outcome } = reply
    const time = parseTime(exchange.time)
    if (exchange.time !== undefined && exchange.time !== null && time === undefined) {
      const given = JSON.stringify(exchange.time).slice(0, 40)
      warn(`the time ${given} was ignored: write it as 2027-01-31T09:30:00Z or in epoch seconds`)
    }
    const session = sessionOf(exchange.conversation)
    const model = textOf(request?.model) ?? textOf(request?.modelId) ?? exchange.model ?? textOf(reply.model) ?? ""
    const parsed = parseRequest(request, provider, exchange.model)
    const draft: CallDraft = parsed
      ? this.#describer.describe(parsed, { time, session })
      : { format: 1, kind: "call", provider, model, time, session }
    return this.#describer.finish(
      { ...draft, model },
      { ...outcome, id: textOf(outcome.id), diagnosis: textOf(outcome.diagnosis) },
    )
  }
}
