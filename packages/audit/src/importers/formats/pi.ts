import type { Usage } from "@warmline/models"
import { type Fields, inputTokens, isFields, tokens, usageFromParts } from "@warmline/request"
import { Recents } from "../../analysis/recents.ts"
import { Conversation } from "../conversation.ts"
import type { EntryReader, Importer, RecordSink, Source } from "../importer.ts"
import { parseTime } from "../time.ts"
import { fieldsOf, hasBlock, textOf } from "../values.ts"

/** How many lines back a parent is still found, at least. */
const parentsKept = 2048

function usageOf(counts: Fields): Usage {
  return usageFromParts({
    input: tokens(counts.input),
    read: tokens(counts.cacheRead),
    written: tokens(counts.cacheWrite),
    writtenLong: tokens(counts.cacheWrite1h),
    output: tokens(counts.output),
  })
}

class SessionReader implements EntryReader {
  readonly #sink: RecordSink
  #conversation: Conversation | undefined
  #model: string | undefined
  /** Newer sessions are trees. This holds the latest call on the path to each line. */
  #latestCalls = new Recents<string | undefined>(parentsKept)

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  accepts({ type }: Fields): boolean {
    return typeof type === "string"
  }

  read(entry: Fields, source: Source): void {
    const { type, id, parentId } = entry
    if (type === "session") this.#conversation = new Conversation([textOf(id) ?? source.file])
    this.#conversation ??= new Conversation([source.file])
    const conversation = this.#conversation
    // `pi --mode json` prints a message several times, and whole at its end.
    const message = fieldsOf(type === "message" || type === "message_end" ? entry.message : undefined)
    let latest = typeof parentId === "string" ? this.#latestCalls.get(parentId) : undefined
    conversation.thinkingLevel = textOf(entry.thinkingLevel) ?? conversation.thinkingLevel
    if (message.role === "user") conversation.userTyped()
    else if (message.role === "assistant" || entry.kind === "cache_warm") {
      latest = this.#call(conversation, entry, type === "usage" ? entry : message, latest, source) ?? latest
    } else this.#sideCall(conversation, isFields(message.usage) ? message : entry, source)
    if (type === "compaction") conversation.compacted()
    if (typeof id === "string") this.#latestCalls.set(id, latest)
  }

  endFile(): void {
    this.#conversation = undefined
    this.#latestCalls = new Recents(parentsKept)
  }

  /** Gives the call's id. An aborted or failed reply may have no usage, and is then no call. */
  #call(
    conversation: Conversation,
    entry: Fields,
    reply: Fields,
    continues: string | undefined,
    source: Source,
  ): string | undefined {
    const counts = fieldsOf(reply.usage)
    const usage = usageOf(counts)
    if (inputTokens(usage) === 0) return undefined
    this.#model = textOf(reply.model) ?? this.#model
    // The message's own time is the start of the call, and the line's its end.
    const time = parseTime(reply.timestamp ?? entry.timestamp)
    const id = textOf(reply.responseId) ?? textOf(entry.id)
    const record = conversation.record({
      model: this.#model,
      usage,
      time,
      source,
      id,
      continues,
      cost: fieldsOf(counts.cost).total,
    })
    if (entry.kind === "cache_warm") record.purpose = "keep-alive"
    if (hasBlock(reply.content, "thinking")) conversation.modelThought()
    this.#sink.addInOrder(record, keyOf(time, usage))
    return id
  }

  /** A summary, or a tool that asked a model, is billed but has a prompt of its own. */
  #sideCall({ session }: Conversation, { usage: counts, model, timestamp }: Fields, source: Source): void {
    if (!isFields(counts)) return
    const call = { usage: usageOf(counts), time: parseTime(timestamp), source, cost: fieldsOf(counts.cost).total }
    if (inputTokens(call.usage) === 0) return
    const record = new Conversation([...session, "side calls"]).record({
      ...call,
      model: textOf(model) ?? this.#model,
      blind: true,
    })
    this.#sink.addInOrder(record, keyOf(call.time, call.usage))
  }
}

/** A branched session repeats earlier calls, and older sessions give them no ids. */
function keyOf(time: number | undefined, usage: Usage): string | undefined {
  return time === undefined ? undefined : `${time} ${inputTokens(usage)} ${usage.output}`
}

/** The sessions of the pi coding agent. */
export const pi: Importer = {
  name: "pi",
  recognises: ({ type, id, cwd, message }) =>
    type === "session"
      ? typeof id === "string" && cwd !== undefined
      : type === "message" && isFields(message) && typeof message.role === "string",
  createReader: (sink) => new SessionReader(sink),
}
