import { foldAnyStream, parseAnyResponse, providerNamed } from "@warmline/providers"
import type { Fields } from "@warmline/request"
import { inputTokens, isFields } from "@warmline/request"
import { createCallDescriber } from "../records/call-describer.ts"
import type { CallDraft, CallRecord } from "../records/record.ts"
import type { Importer } from "./importer.ts"
import { parseTime } from "./time.ts"

export function isRequestLine(entry: Fields): boolean {
  return entry.request !== undefined && (entry.response !== undefined || isFields(entry.request))
}

/** The request of a log line, which may have been logged as text. */
export function requestOf({ request }: Fields): Fields {
  const body: unknown = typeof request === "string" ? JSON.parse(request) : request
  if (!isFields(body)) throw new Error("`request` is not an object")
  return body
}

function sessionOf(conversation: unknown): readonly string[] | undefined {
  if (conversation === undefined || conversation === null || conversation === "") return undefined
  const parts: unknown[] = Array.isArray(conversation) ? conversation : [conversation]
  if (parts.every((part) => typeof part === "string" || typeof part === "number")) return parts.map(String)
  throw new Error("`conversation` is not a string, a number or a list of them")
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined
}

/** A logged response is its body, the text of that, the events of its stream, or the text of those. */
function bodyOf(response: unknown): unknown {
  if (Array.isArray(response)) return foldAnyStream(response)
  if (typeof response !== "string") return response
  if (/^\s*[[{]/.test(response)) return bodyOf(JSON.parse(response))
  return bodyOf(Array.from(response.matchAll(/^data: ?(\{[^\n]*)/gm), ([, data]) => JSON.parse(data as string)))
}

export function parseLoggedResponse(response: unknown): ReturnType<typeof parseAnyResponse> {
  const body = bodyOf(response)
  return isFields(body) ? parseAnyResponse(body) : undefined
}

/** Reads lines of `{ request, response, time?, conversation? }`. */
export class RequestLogReader {
  readonly #describer = createCallDescriber()

  /** Gives undefined for a call with no usage, and throws for a line that cannot be read. */
  read(entry: Fields, warn: (message: string) => void): CallRecord | undefined {
    const request = requestOf(entry)
    const reply = parseLoggedResponse(entry.response)
    if (!reply || (inputTokens(reply.outcome.usage) === 0 && !reply.outcome.extra?.length)) return undefined
    const { provider, outcome } = reply
    const stamp = entry.time ?? entry.timestamp ?? undefined
    const time = parseTime(stamp)
    if (stamp !== undefined && time === undefined) {
      warn(
        `the time ${JSON.stringify(stamp).slice(0, 40)} was ignored: write it as 2027-01-31T09:30:00Z or in epoch seconds`,
      )
    }
    const session = sessionOf(entry.conversation)
    const model = text(request.model) ?? text(request.modelId) ?? text(reply.model) ?? ""
    const parsed = providerNamed(provider)?.parseRequest(request, {})
    const draft: CallDraft = parsed
      ? this.#describer.describe(parsed, { time, session })
      : { format: 1, kind: "call", provider, model, time, session }
    return this.#describer.finish(
      { ...draft, model },
      { ...outcome, id: text(outcome.id), diagnosis: text(outcome.diagnosis) },
    )
  }
}

export const requestLog: Importer = {
  name: "request log",
  recognises: isRequestLine,
  createReader(sink) {
    const reader = new RequestLogReader()
    return {
      read(entry, source) {
        const record = reader.read(entry, sink.warn)
        if (record) sink.add({ ...record, source })
        else sink.withoutUsage()
      },
    }
  },
}
