import type { CallDraft, CallRecord } from "../record.ts"
import { createRecorder } from "../recorder.ts"
import { inputTokens } from "../usage.ts"
import { type Fields, requestOf } from "./fields.ts"
import { parseTime } from "./time.ts"
import { outlineWire, readReply } from "./wire.ts"

function sessionOf(conversation: unknown): readonly string[] | undefined {
  if (conversation === undefined || conversation === null || conversation === "") return undefined
  const parts: unknown[] = Array.isArray(conversation) ? conversation : [conversation]
  if (parts.every((part) => typeof part === "string" || typeof part === "number")) return parts.map(String)
  throw new Error("`conversation` is not a string, a number or a list of them")
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined
}

/** Reads lines of `{ request, response, time?, conversation? }`. */
export class RequestLogReader {
  readonly #recorder = createRecorder()

  /** Gives undefined for a call with no usage, and throws for a line that cannot be read. */
  read(entry: Fields, warn: (message: string) => void): CallRecord | undefined {
    const request = requestOf(entry)
    const reply = readReply(entry.response)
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
    const draft: CallDraft =
      provider === "anthropic" || provider === "openai"
        ? this.#recorder.describe(outlineWire(this.#recorder.reader, provider, request, { time, session }))
        : { format: 1, kind: "call", provider, model, time, session }
    return this.#recorder.finish(
      { ...draft, model },
      { ...outcome, id: text(outcome.id), diagnosis: text(outcome.diagnosis) },
    )
  }
}
