import { type Fields, inputTokens, isFields, tokens, usageFromTotal } from "@warmline/request"
import { Conversation } from "../conversation.ts"
import type { EntryReader, Importer, RecordSink, Source } from "../importer.ts"
import { parseTime } from "../time.ts"
import { fieldsOf, textOf } from "../values.ts"

const lineTypes = new Set<unknown>(["session_meta", "turn_context", "event_msg", "response_item", "compacted"])

interface Thread {
  readonly conversation: Conversation
  /** The thread that it was forked from, whose lines it repeats. */
  parent?: string | undefined
  /** The first thread of its line of forks. */
  root: string
  model?: string | undefined
  /** The thread's running sum of input tokens, at its latest call. */
  total?: number
  /** When the request that is being answered left. */
  askedAt?: unknown
  isAnswering?: boolean
}

class RolloutReader implements EntryReader {
  readonly #sink: RecordSink
  /** The root of each fork that has been read. */
  readonly #roots = new Map<string | undefined, string>()
  #thread: Thread | undefined

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  accepts({ type, payload }: Fields): boolean {
    return typeof type === "string" && payload !== undefined
  }

  read({ type, timestamp, payload: given }: Fields, source: Source): void {
    const payload = fieldsOf(given)
    if (type === "session_meta") this.#begin(payload, source)
    this.#thread ??= { conversation: new Conversation([source.file]), root: source.file }
    const thread = this.#thread
    const { conversation } = thread
    if (type === "turn_context") {
      thread.model = textOf(payload.model) ?? thread.model
      conversation.thinkingLevel = textOf(payload.effort)
      thread.askedAt = timestamp
      thread.isAnswering = false
    } else if (type === "compacted" || payload.type === "context_compacted") conversation.compacted()
    else if (payload.type === "token_count") this.#count(thread, fieldsOf(payload.info), timestamp, source)
    else if (type === "response_item") {
      if (payload.role === "user") conversation.userTyped()
      if (payload.type === "reasoning") conversation.modelThought()
      // A call's usage can be logged after the results of the tools that it asked for.
      if (payload.role === "user" || (payload.output !== undefined && !thread.isAnswering)) thread.askedAt = timestamp
      else thread.isAnswering = true
    }
  }

  endFile(): void {
    this.#thread = undefined
  }

  #begin(header: Fields, source: Source): void {
    const id = textOf(header.id) ?? source.file
    const parent = textOf(header.forked_from_id)
    const root = this.#roots.get(parent) ?? parent ?? this.#roots.get(id) ?? id
    const fork = this.#thread
    // A fork's own header is followed by a copy of its parent's.
    if (fork?.parent === id) Object.assign(fork, { parent, root })
    else this.#thread = { conversation: new Conversation([id]), parent, root }
    const thread = this.#thread as Thread
    if (root !== thread.conversation.session[0]) this.#roots.set(thread.conversation.session[0], root)
  }

  #count(thread: Thread, info: Fields, timestamp: unknown, source: Source): void {
    const last = fieldsOf(info.last_token_usage)
    const sum = fieldsOf(info.total_token_usage)
    const total = tokens(sum.input_tokens)
    // The event is repeated whenever the rate limits are.
    if (total > 0 && total === thread.total) return
    const usage = usageFromTotal({
      input: tokens(last.input_tokens),
      read: tokens(last.cached_input_tokens ?? last.cache_read_input_tokens),
      written: tokens(last.cache_write_input_tokens),
      output: tokens(last.output_tokens),
    })
    if (inputTokens(usage) === 0) return
    const time = parseTime(thread.askedAt ?? timestamp)
    const record = thread.conversation.record({ model: thread.model, usage, time, source })
    // Calls have no ids, and a fork's copies have new times. The running sums are the same in each copy.
    const key = `${thread.root} ${total} ${tokens(sum.cached_input_tokens)} ${tokens(sum.output_tokens)}`
    this.#sink.addInOrder(record, total > 0 ? key : undefined)
    thread.total = total
    thread.askedAt = timestamp
    thread.isAnswering = false
  }
}

/** Codex CLI's rollouts: lines of `{ timestamp, type, payload }`. */
export const codex: Importer = {
  name: "Codex",
  recognises: ({ type, payload }) => isFields(payload) && lineTypes.has(type),
  createReader: (sink) => new RolloutReader(sink),
}
