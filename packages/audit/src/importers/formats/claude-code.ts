import { type AnthropicResponse, anthropic } from "@warmline/providers/anthropic"
import { dollars, type Fields, inputTokens, isFields, type Outcome, tokens } from "@warmline/request"
import { Recents } from "../../analysis/recents.ts"
import { Conversation, type OpenRecord } from "../conversation.ts"
import type { EntryReader, Importer, RecordSink, Source } from "../importer.ts"
import { parseTime } from "../time.ts"
import { fieldsOf, hasBlock, textOf } from "../values.ts"

/** The main agent or a subagent. */
interface Agent {
  readonly conversation: Conversation
  /** When its latest request left. */
  askedAt: unknown
}

/** Where a line stands: with which agent, and after which reply. */
interface Position {
  readonly agent: Agent
  readonly reply: string | undefined
}

const headings = new Set<unknown>(["summary", "file-history-snapshot"])

/** How many lines back a parent is still found, at least. */
const parentsKept = 2048
const agentsKept = 1000
/** How many replies are held back for their further lines, which those of subagents can come between. */
const repliesHeld = 32

/** Older versions name a level, and newer ones a budget. */
function levelOf({ disabled, level, maxThinkingTokens }: Fields): string {
  return disabled === true ? "none" : (textOf(level) ?? String(tokens(maxThinkingTokens) || "none"))
}

/** Each line of a reply has all of its usage so far. */
function update(record: OpenRecord, outcome: Outcome, statedUsd: number | undefined): void {
  record.model = outcome.fallbackModel ?? record.model
  record.usage = outcome.usage
  record.extra = outcome.extra
  record.billing = statedUsd === undefined ? outcome.billing : { ...outcome.billing, statedUsd }
  record.diagnosis ??= textOf(outcome.diagnosis)
  record.server ??= outcome.server
}

/** Reads transcripts, and makes one record of the several lines of a reply. */
class TranscriptReader implements EntryReader {
  readonly #sink: RecordSink
  readonly #held: OpenRecord[] = []
  readonly #agents = new Map<string, Agent>()
  #positions = new Recents<Position>(parentsKept)
  #sessionId: string | undefined
  #unnamedAgents = 0

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  /** New types of line appear all the time, so in a transcript any line with a type belongs. */
  accepts(entry: Fields): boolean {
    return typeof entry.type === "string"
  }

  read(entry: Fields, source: Source): void {
    const { type = "assistant", uuid, parentUuid, message } = entry
    if (uuid === undefined && message === undefined && type !== "system") return
    const parent = typeof parentUuid === "string" ? this.#positions.get(parentUuid) : undefined
    const agent = this.#agent(entry, parent, source.file)
    let position = parent?.agent === agent ? parent : { agent, reply: undefined }
    if (type === "user") {
      agent.askedAt = entry.timestamp
      if (isFields(entry.thinkingMetadata)) agent.conversation.thinkingLevel = levelOf(entry.thinkingMetadata)
      if (!hasBlock(fieldsOf(message).content, "tool_result")) agent.conversation.userTyped()
    } else if (type === "assistant" && isFields(message)) position = this.#reply(entry, message, position, source)
    else if (entry.subtype === "compact_boundary") agent.conversation.compacted()
    if (typeof uuid === "string") this.#positions.set(uuid, position)
  }

  endFile(): void {
    for (const record of this.#held.splice(0)) this.#sink.addInOrder(record, record.id)
    this.#agents.clear()
    this.#positions = new Recents(parentsKept)
    this.#sessionId = undefined
  }

  /** Streamed output has `session_id`, and names a subagent by the tool call that started it. */
  #agent(entry: Fields, parent: Position | undefined, file: string): Agent {
    this.#sessionId = textOf(entry.sessionId ?? entry.session_id) ?? this.#sessionId
    let name = textOf(entry.isSidechain === true ? entry.agentId : entry.parent_tool_use_id)
    const parentSession = parent?.agent.conversation.session
    // Older versions keep subagents in the main file, told apart only by their chains of parents.
    if (entry.isSidechain === true && name === undefined) {
      if (parent && parentSession?.length === 2) return parent.agent
      name = `sidechain-${entry.uuid === undefined ? 0 : ++this.#unnamedAgents}`
    }
    const id = this.#sessionId ?? file
    if (parent && parentSession?.[0] === id && parentSession[1] === name) return parent.agent
    const session = name === undefined ? [id] : [id, name]
    const key = session.join(" ")
    const agent = this.#agents.get(key) ?? { conversation: new Conversation(session), askedAt: undefined }
    if (this.#agents.size >= agentsKept) this.#agents.clear()
    this.#agents.set(key, agent)
    return agent
  }

  #reply(entry: Fields, message: AnthropicResponse, position: Position, source: Source): Position {
    const outcome = anthropic.parseResponse(message)?.outcome
    // Errors and notices are written as replies with no usage.
    if (!outcome || inputTokens(outcome.usage) === 0) return position
    const { agent } = position
    const id = textOf(message.id)
    let record = id === undefined ? undefined : this.#held.findLast((held) => held.id === id)
    if (!record) {
      const oldest = this.#held.length === repliesHeld ? this.#held.shift() : undefined
      if (oldest) this.#sink.addInOrder(oldest, oldest.id)
      // An entry's life starts with the request, and the reply can take minutes.
      const time = parseTime(agent.askedAt) ?? parseTime(entry.timestamp)
      const model = textOf(message.model)
      record = agent.conversation.record({ model, usage: outcome.usage, time, source, id, continues: position.reply })
      if (model === undefined) record.provider = anthropic.name
      this.#held.push(record)
      agent.askedAt = undefined
    }
    update(record, outcome, dollars(entry.costUSD))
    if (hasBlock(message.content, "thinking")) agent.conversation.modelThought()
    return id !== undefined && position.reply === id ? position : { agent, reply: id }
  }
}

function isLine({ type, sessionId, session_id, uuid, message }: Fields): boolean {
  if (type === undefined) return isFields(message) && fieldsOf(message.usage).input_tokens !== undefined
  if (typeof type !== "string" || typeof message === "string") return false
  return (
    (sessionId ?? uuid) !== undefined ||
    headings.has(type) ||
    fieldsOf(message).role === type ||
    (type === "system" && session_id !== undefined)
  )
}

/** Claude Code's transcripts, and the JSON that it streams. */
export const claudeCode: Importer = {
  name: "Claude Code",
  recognises: isLine,
  createReader: (sink) => new TranscriptReader(sink),
}
