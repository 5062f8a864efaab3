import { chooseTrim, cutFurther, keptIndexes, previousTrim, type TrimInput, type TrimState } from "@warmline/ledger"
import type { MessageFormat, ToolResult } from "@warmline/request"
import type { CallState } from "./call-state.ts"
import { type CallInputs, expiryOf, isReasoningFragile } from "./compose.ts"
import type { TrimOptions } from "./port.ts"
import type { ReadRequest } from "./read-request.ts"

/** A request as the `trim` option leaves it. Without that option, it has neither of these. */
export interface TrimmedRequest<Request, Message, Tool> extends ReadRequest<Request, Message, Tool> {
  /** The boundary to store with its checkpoint. */
  readonly trim?: TrimState
  /** Given its size as it has been planned, gives a shorter request if it needs one and there is one. */
  shorten?(planned: TrimState): TrimmedRequest<Request, Message, Tool> | undefined
}

const stub = "[This result was cleared to save space. If you need it, make the same tool call again.]"
/** A shorter result is not worth its stub. */
const shortestCleared = 400
/** An image or a file is counted as about 1,600 tokens, however long its encoding is. */
const mediaChars = 6_400
const base64 = /^(data:[^,]{0,100},)?[A-Za-z0-9+/]{200}/

function sizeOfContent(value: unknown): number {
  if (typeof value === "string") return value.length > mediaChars && base64.test(value) ? mediaChars : value.length
  if (value instanceof Uint8Array) return mediaChars
  if (typeof value !== "object" || value === null) return 4
  let size = 0
  for (const key in value) size += key.length + sizeOfContent((value as Record<string, unknown>)[key])
  return size
}

/** Says which results `trim` may clear, and how many messages stand before the ones that it keeps. */
function clearableResults<Message, Tool>(
  { request, digests }: ReadRequest<unknown, Message, Tool>,
  { keepToolResults, except = [] }: TrimOptions,
): { readonly isClearable: (result: ToolResult) => boolean; readonly before: number } {
  const { toolResults } = request.format
  if (keepToolResults === undefined) return { isClearable: () => false, before: 0 }
  const replies =
    except.length > 0 ? request.messages.filter((_, at) => digests.messages[at]?.role === "assistant") : []
  const names = new Map(replies.flatMap(toolResults.callsIn))
  const isExcepted = ({ id, name = names.get(id) }: ToolResult): boolean => name !== undefined && except.includes(name)
  // The results that the model has not answered yet always stay.
  let before = digests.messages.findLastIndex(({ role }) => role === "assistant") + 1
  let kept = 0
  for (let index = request.messages.length - 1; index >= 0 && kept < keepToolResults; index--) {
    if (!digests.messages[index]?.isToolResult) continue
    before = Math.min(before, index)
    toolResults.replace(request.messages[index] as Message, (result) => {
      if (!isExcepted(result)) kept++
      return undefined
    })
  }
  return { before, isClearable: (result) => !isExcepted(result) && sizeOfContent(result.content) >= shortestCleared }
}

export function trimRequest<Request, Message, Tool>(
  read: ReadRequest<Request, Message, Tool>,
  options: TrimOptions,
  inputs: Pick<CallInputs<Message, Tool>, "session" | "ledger" | "present" | "model" | "now"> & {
    readonly state: CallState["Service"]
  },
): TrimmedRequest<Request, Message, Tool> {
  const { request, digests } = read
  const { session, ledger, present, state, now } = inputs
  const { format } = request
  const history = digests.messages
  const model = { ...inputs.model, ...request.accepts }
  const { isClearable, before } = clearableResults(read, options)
  const cleared = (index: number): Message => {
    const message = request.messages[index] as Message
    if (!history[index]?.isToolResult) return message
    return format.toolResults.replace(message, (result) => (isClearable(result) ? stub : undefined))
  }
  const sizes: Array<ReturnType<TrimInput["sizeOf"]>> = []
  const measure = (index: number): ReturnType<TrimInput["sizeOf"]> => {
    const chars = sizeOfContent(request.messages[index])
    return {
      chars,
      clearable: index < before && history[index]?.isToolResult ? chars - sizeOfContent(cleared(index)) : 0,
    }
  }
  const input: TrimInput = {
    ...{ now, model, history },
    previous: previousTrim(ledger, history),
    frameChars: (digests.tools.at(-1)?.chars ?? 0) + (digests.system.at(-1)?.chars ?? 0),
    sectionChars: [...present.values.values()].reduce((sum, { text }) => sum + (text?.length ?? 0), 0),
    maxTokens: options.maxTokens,
    clearableBefore: before,
    isRepeat: request.mode === "repeat",
    reasoningIsFragile: isReasoningFragile(request, model),
    sizeOf(index) {
      sizes[index] ??= measure(index)
      return sizes[index]
    },
    isWarm: (cache) => cache.model === request.model && now < expiryOf(cache, request, state.alive.get(session.key)),
  }

  const shorten = (planned: TrimState): TrimmedRequest<Request, Message, Tool> | undefined => {
    const further = cutFurther(input, planned)
    return further && cutAt(further)
  }
  const cutAt = (trim: TrimState): TrimmedRequest<Request, Message, Tool> => {
    if (trim.start === 0 && trim.clearedBefore === 0) return { ...read, trim, shorten }
    const messages = keptIndexes(history, trim.start).map((index) =>
      index < trim.clearedBefore ? cleared(index) : (request.messages[index] as Message),
    )
    // Under a name of its own, the trimmed list does not take the whole one's place among the digester's copies.
    const apart: MessageFormat<Message, Tool> = { ...format, name: `${format.name} trimmed` }
    const trimmed = state.digester.digest(session.key, { ...request, messages, format: apart })
    return { request: { ...request, messages }, digests: { ...digests, messages: trimmed.messages }, trim, shorten }
  }
  return cutAt(chooseTrim(input))
}
