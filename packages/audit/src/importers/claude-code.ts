import type { AnthropicResponse } from "@warmline/providers/anthropic"
import { anthropic } from "@warmline/providers/anthropic"
import { type Fields, inputTokens, isFields } from "@warmline/request"
import { Recents } from "../analysis/recents.ts"
import type { CallRecord } from "../records/record.ts"
import type { Reset } from "../records/sent-request.ts"
import type { EntryReader, Importer, RecordSink, Source } from "./importer.ts"
import { parseTime } from "./time.ts"

/** A line of a Claude Code transcript. */
interface TranscriptLine {
  readonly type?: unknown
  readonly subtype?: unknown
  readonly uuid?: unknown
  readonly parentUuid?: unknown
  readonly sessionId?: unknown
  readonly agentId?: unknown
  readonly isSidechain?: unknown
  readonly timestamp?: unknown
  readonly message?: AnthropicResponse | null
}

type Writable = { -readonly [Key in keyof CallRecord]: CallRecord[Key] }

interface Conversation {
  readonly session: readonly string[]
  /** When its latest request left. */
  asked: unknown
  reset: Reset | undefined
}

/** Where a line stands: in which conversation, and after which reply. */
interface Position {
  readonly conversation: Conversation
  readonly reply: string | undefined
}

const headings = new Set(["summary", "file-history-snapshot"])

/** How many lines back a parent is still found, at least. */
const parentsKept = 2048
const conversationsKept = 1000
/** How many replies are held back for their further lines, which those of subagents can come between. */
const repliesHeld = 32

/** Reads transcripts, and makes one record of the several lines of a reply. */
class TranscriptReader implements EntryReader {
  readonly #sink: RecordSink
  readonly #held: CallRecord[] = []
  readonly #conversations = new Map<unknown, Conversation>()
  #positions = new Recents<Position>(parentsKept)
  #sessionId: unknown
  #boundaries = 0
  #unnamedAgents = 0

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  /** New types of line appear all the time, so in a transcript any line with a type belongs. */
  accepts(entry: Fields): boolean {
    return typeof entry.type === "string"
  }

  read(entry: TranscriptLine, source: Source): void {
    if (entry.uuid === undefined && entry.message === undefined && entry.type !== "system") return
    const parent = typeof entry.parentUuid === "string" ? this.#positions.get(entry.parentUuid) : undefined
    const conversation = this.#conversation(entry, parent, source.file)
    let position = parent?.conversation === conversation ? parent : { conversation, reply: undefined }
    if (entry.type === "user") conversation.asked = entry.timestamp
    else if (entry.type === "assistant") position = this.#reply(entry, position, source)
    else if (entry.subtype === "compact_boundary") conversation.reset = { event: "compact", count: ++this.#boundaries }
    if (typeof entry.uuid === "string") this.#positions.set(entry.uuid, position)
  }

  endFile(): void {
    for (const record of this.#held.splice(0)) this.#sink.addInOrder(record)
    this.#conversations.clear()
    this.#positions = new Recents(parentsKept)
    this.#sessionId = undefined
  }

  #conversation(entry: TranscriptLine, parent: Position | undefined, file: string): Conversation {
    const { sessionId = this.#sessionId, agentId, isSidechain } = entry
    this.#sessionId = sessionId
    let agent = isSidechain === true && typeof agentId === "string" ? agentId : undefined
    // Older versions keep subagents in the main file, told apart only by their chains of parents.
    if (isSidechain === true && agent === undefined) {
      if (parent?.conversation.session.length === 2) return parent.conversation
      agent = `sidechain-${entry.uuid === undefined ? 0 : ++this.#unnamedAgents}`
    }
    const id = typeof sessionId === "string" ? sessionId : file
    const known = parent?.conversation
    if (known?.session[0] === id && known.session[1] === agent) return known
    const key = agent === undefined ? id : `${id} ${agent}`
    const session = agent === undefined ? [id] : [id, agent]
    const conversation = this.#conversations.get(key) ?? {
      session,
      asked: undefined,
      reset: undefined,
    }
    if (this.#conversations.size >= conversationsKept) this.#conversations.clear()
    this.#conversations.set(key, conversation)
    return conversation
  }

  #reply({ message, timestamp }: TranscriptLine, position: Position, source: Source): Position {
    const outcome = message && anthropic.parseResponse(message)?.outcome
    if (!outcome) return position
    // Errors and notices are written as replies with no usage.
    if (inputTokens(outcome.usage) === 0) return position
    const { conversation } = position
    const id = typeof message.id === "string" ? message.id : undefined
    const model = typeof message.model === "string" ? message.model : ""
    const at = id === undefined ? -1 : this.#held.findLastIndex((record) => record.id === id)
    if (at !== -1) {
      const held = this.#held[at] as Writable
      held.usage = outcome.usage
      held.extra = outcome.extra
      held.server ??= outcome.server
      return position.reply === id ? position : { conversation, reply: id }
    }
    if (this.#held.length === repliesHeld) this.#sink.addInOrder(this.#held.shift() as CallRecord)
    this.#held.push({
      format: 1,
      kind: "call",
      provider: "anthropic",
      model,
      // An entry's life starts with the request, and the reply can take minutes.
      time: parseTime(conversation.asked) ?? parseTime(timestamp),
      session: conversation.session,
      continues: position.reply,
      reset: conversation.reset,
      source,
      id,
      usage: outcome.usage,
      extra: outcome.extra,
      diagnosis: typeof outcome.diagnosis === "string" ? outcome.diagnosis : undefined,
      server: outcome.server,
    })
    conversation.asked = undefined
    conversation.reset = undefined

    return { conversation, reply: id }
  }
}

/** Claude Code's transcripts. */
export const claudeCode: Importer = {
  name: "Claude Code",
  recognises: ({ type, sessionId, uuid, message }) =>
    typeof type === "string" &&
    (sessionId !== undefined ||
      uuid !== undefined ||
      headings.has(type) ||
      (isFields(message) && message.role === type)),
  createReader: (sink) => new TranscriptReader(sink),
}
