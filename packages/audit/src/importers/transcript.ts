import type { AnthropicResponse } from "@warmline/providers/anthropic"
import { anthropic } from "@warmline/providers/anthropic"
import { inputTokens } from "@warmline/request"
import { Recents } from "../analysis/recents.ts"
import type { CallRecord } from "../records/record.ts"
import type { Reset } from "../records/sent-request.ts"
import { IdCounts } from "./id-counts.ts"
import { parseTime } from "./time.ts"

/** A line of a Claude Code transcript. */
export interface TranscriptLine {
  readonly type: string
  readonly subtype?: unknown
  readonly uuid?: unknown
  readonly parentUuid?: unknown
  readonly sessionId?: unknown
  readonly agentId?: unknown
  readonly isSidechain?: unknown
  readonly timestamp?: unknown
  readonly message?: AnthropicResponse | null
}

export interface TranscriptSink {
  call(record: CallRecord): void
  /** A reply that has been counted, with the output tokens that it has gained since. */
  repeat(record: CallRecord, moreOutput: number): void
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

/** Reads transcripts, and counts each reply once however many lines and files it is in. */
export class TranscriptReader {
  readonly #sink: TranscriptSink
  /** The output tokens counted so far, by reply id. */
  readonly #counted = new IdCounts()
  readonly #held: CallRecord[] = []
  readonly #conversations = new Map<unknown, Conversation>()
  #positions = new Recents<Position>(parentsKept)
  #sessionId: unknown
  #boundaries = 0
  #unnamedAgents = 0
  /** Whether the current file has had a line of a transcript. */
  #reading = false

  constructor(sink: TranscriptSink) {
    this.#sink = sink
  }

  /** New types of line appear all the time, so in a transcript any line with a type belongs. */
  accepts(value: object): value is TranscriptLine {
    const { type, sessionId, uuid, message } = value as TranscriptLine
    if (typeof type !== "string") return false
    return (
      this.#reading || sessionId !== undefined || uuid !== undefined || headings.has(type) || message?.role === type
    )
  }

  read(entry: TranscriptLine, file: string, line: number): void {
    this.#reading = true
    if (entry.uuid === undefined && entry.message === undefined && entry.type !== "system") return
    const parent = typeof entry.parentUuid === "string" ? this.#positions.get(entry.parentUuid) : undefined
    const conversation = this.#conversation(entry, parent, file)
    let position = parent?.conversation === conversation ? parent : { conversation, reply: undefined }
    if (entry.type === "user") conversation.asked = entry.timestamp
    else if (entry.type === "assistant") position = this.#reply(entry, position, file, line)
    else if (entry.subtype === "compact_boundary") conversation.reset = { event: "compact", count: ++this.#boundaries }
    if (typeof entry.uuid === "string") this.#positions.set(entry.uuid, position)
  }

  endFile(): void {
    for (const record of this.#held.splice(0)) this.#emit(record)
    this.#conversations.clear()
    this.#positions = new Recents(parentsKept)
    this.#sessionId = undefined
    this.#reading = false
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

  #reply({ message, timestamp }: TranscriptLine, position: Position, file: string, line: number): Position {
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
    if (this.#held.length === repliesHeld) this.#emit(this.#held.shift() as CallRecord)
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
      source: { file, line },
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

  #emit(record: CallRecord): void {
    const { id, usage } = record
    const counted = id === undefined ? undefined : this.#counted.raise(id, usage.output)
    if (counted === undefined) this.#sink.call(record)
    // Only the output grows from one line of a reply to the next.
    else this.#sink.repeat(record, Math.max(0, usage.output - counted))
  }
}
