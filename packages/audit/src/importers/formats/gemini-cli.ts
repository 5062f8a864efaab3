import { type Fields, inputTokens, isFields, tokens, usageFromTotal } from "@warmline/request"
import { Conversation } from "../conversation.ts"
import type { EntryReader, Importer, RecordSink, Source } from "../importer.ts"
import { parseTime } from "../time.ts"
import { fieldsOf, textOf } from "../values.ts"

/** The type of the messages that a model wrote. */
const replyType = "gemini"

class ChatReader implements EntryReader {
  readonly #sink: RecordSink
  #conversation: Conversation | undefined

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  /** A message of any type, or an operation such as `$rewindTo`. A reply that was taken back has still been paid for. */
  accepts(entry: Fields): boolean {
    return typeof entry.type === "string" || Object.keys(entry).some((key) => key.startsWith("$"))
  }

  read(entry: Fields, source: Source): void {
    if (typeof entry.sessionId === "string") this.#conversation = new Conversation([entry.sessionId])
    const messages = entry.messages ?? fieldsOf(entry.$set).messages
    if (messages) this.#sink.eachItem(messages, source, (message, item) => this.#message(message, item))
    else this.#message(entry, source)
  }

  endFile(): void {
    this.#conversation = undefined
  }

  #message(message: Fields, source: Source): void {
    if (message.type !== replyType) return
    const counts = fieldsOf(message.tokens)
    const usage = usageFromTotal({
      input: tokens(counts.input) + tokens(counts.tool),
      read: tokens(counts.cached),
      output: tokens(counts.output) + tokens(counts.thoughts),
    })
    if (inputTokens(usage) === 0) return
    this.#conversation ??= new Conversation([source.file])
    const id = textOf(message.id)
    const time = parseTime(message.timestamp)
    const record = this.#conversation.record({ model: textOf(message.model), usage, time, source, id })
    // A message is written again each time that it changes.
    this.#sink.addInOrder(record, id && `${id} ${inputTokens(usage)}`)
  }
}

/** Gemini CLI's chats: one document with `messages`, or lines of a header, messages and `$set` patches. */
export const geminiCli: Importer = {
  name: "Gemini CLI",
  recognises: (entry) =>
    entry.type === replyType ||
    isFields(entry.$set) ||
    (entry.projectHash !== undefined && typeof entry.sessionId === "string"),
  createReader: (sink) => new ChatReader(sink),
}
