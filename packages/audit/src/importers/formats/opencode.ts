import { type Fields, inputTokens, isFields, tokens, usageFromParts } from "@warmline/request"
import { boundedMap } from "../../analysis/bounded.ts"
import { Conversation } from "../conversation.ts"
import type { EntryReader, Importer, RecordSink, Source } from "../importer.ts"
import { parseTime } from "../time.ts"
import { fieldsOf, objectsIn, textOf } from "../values.ts"

interface Session {
  readonly conversation: Conversation
  /** The latest reply. A step that comes alone names neither its model nor its time. */
  message?: Fields
  /** The id of the latest message of which a step has been counted. */
  stepsOf?: unknown
  stepStart?: unknown
}

class MessageReader implements EntryReader {
  readonly #sink: RecordSink
  readonly #sessions = boundedMap<Session>(1000)

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  read(entry: Fields, source: Source): void {
    const { info, messages, parts, part } = entry
    if (Array.isArray(messages)) this.#sink.eachItem(messages, source, (message, item) => this.read(message, item))
    else if (isFields(part)) this.#part(part, entry.timestamp, source)
    else if (isFields(info)) this.#message(info, objectsIn(parts), source)
    else if (entry.role !== undefined) this.#message(entry, [], source)
    else this.#part(entry, undefined, source)
  }

  #session({ sessionID }: Fields, source: Source): Session {
    const id = textOf(sessionID) ?? source.file
    let session = this.#sessions.get(id)
    if (!session) {
      session = { conversation: new Conversation([id]) }
      this.#sessions.set(id, session)
    }
    return session
  }

  #message(message: Fields, parts: readonly Fields[], source: Source): void {
    const session = this.#session(message, source)
    const { conversation } = session
    if (message.role === "user") conversation.userTyped()
    if (message.role === "compaction") conversation.compacted()
    if (message.role !== "assistant") return
    session.message = message
    conversation.thinkingLevel = textOf(message.variant ?? fieldsOf(message.model).variant)
    // The call that writes a summary has a prompt of its own, and the next call begins with the summary.
    if (message.summary === true) conversation.compacted()
    // A message repeats the counts of its last step, and in older versions it can have several.
    const steps = parts.filter(({ type }) => type === "step-finish")
    const isCounted = message.id !== undefined && session.stepsOf === message.id
    for (const step of steps.length > 0 || isCounted ? steps : [message]) this.#step(session, step, message, source)
    if (parts.some(({ type }) => type === "reasoning")) conversation.modelThought()
    if (message.summary === true) conversation.compacted()
  }

  #part(part: Fields, timestamp: unknown, source: Source): void {
    if (part.type !== "step-start" && part.type !== "step-finish") return
    const session = this.#session(part, source)
    if (part.type === "step-start") session.stepStart = timestamp
    else {
      const known = session.message?.id === part.messageID ? session.message : undefined
      this.#step(
        session,
        part,
        known ?? { id: part.messageID, time: { created: session.stepStart ?? timestamp } },
        source,
      )
      session.stepsOf = part.messageID
      session.stepStart = undefined
    }
  }

  #step({ conversation }: Session, step: Fields, message: Fields, source: Source): void {
    const counts = fieldsOf(step.tokens)
    const cache = fieldsOf(counts.cache)
    const usage = usageFromParts({
      input: tokens(counts.input),
      read: tokens(cache.read),
      written: tokens(cache.write),
      output: tokens(counts.output) + tokens(counts.reasoning),
    })
    if (inputTokens(usage) === 0) return
    const id = textOf(message.id)
    const time = parseTime(fieldsOf(message.time).created)
    const model = textOf(message.modelID ?? fieldsOf(message.model).id)
    const record = conversation.record({ model, usage, time, source, id, cost: step.cost })
    // A fork copies messages under new ids, and keeps their times.
    this.#sink.addInOrder(record, `${time ?? id} ${inputTokens(usage)} ${usage.output}`)
  }
}

function isInSession({ sessionID }: Fields): boolean {
  return typeof sessionID === "string"
}

/** opencode's printed events, its messages alone or as `{ info, parts }`, and its exports of `{ info, messages }`. */
export const opencode: Importer = {
  name: "opencode",
  recognises: (entry) =>
    (isInSession(entry) && (entry.type !== undefined || entry.role !== undefined)) ||
    (isFields(entry.info) && (isInSession(entry.info) || Array.isArray(entry.messages))),
  createReader: (sink) => new MessageReader(sink),
}
