import { lineageOf, type Usage } from "@warmline/models"
import { providerNameOfModel } from "@warmline/providers"
import { dollars, type ProviderName } from "@warmline/request"
import type { CallRecord } from "../records/record.ts"
import type { Source } from "./importer.ts"

/** What a log without requests says of one call. */
export interface LoggedCall {
  readonly model: string | undefined
  readonly usage: Usage
  /** When its request left. */
  readonly time: number | undefined
  readonly source: Source
  readonly id?: string | undefined
  /** The id of the call that it follows. By default that is the conversation's latest. */
  readonly continues?: string | undefined
  /** The cost in dollars that the log states, if it is a number. */
  readonly cost?: unknown
  /** No miss can be told from it, so it only adds to the bill. */
  readonly blind?: true | undefined
}

/** A record that its reader is still completing. */
export type OpenRecord = { -readonly [Key in keyof CallRecord]: CallRecord[Key] }

/** Claude keeps earlier turns' thinking from Opus 4.5, Sonnet 4.6 and Haiku 5 on. */
function dropsThinking(model: string): boolean {
  const { family, tier, version } = lineageOf(model)
  return family !== "claude" || version < (tier === "opus" ? 405 : 406)
}

/** A conversation in a log that has usage but no requests. What happens between two calls goes on the second's record. */
export class Conversation {
  readonly session: readonly string[]
  /** As the agent's log spells it. Only a level that differs from that of the call before is a change. */
  thinkingLevel: string | undefined
  #levelOfLastCall: string | undefined
  #compactions = 0
  #isCompacted = false
  #hasThinking = false
  #isThinkingDropped = false
  #model = ""
  #provider: ProviderName = "other"

  constructor(session: readonly string[]) {
    this.session = session
  }

  compacted(): void {
    this.#isCompacted = true
  }

  modelThought(): void {
    this.#hasThinking = true
  }

  /** Many models are shown their thinking only until the user's next message, so the prefix then changes. */
  userTyped(): void {
    this.#isThinkingDropped ||= this.#hasThinking
    this.#hasThinking = false
  }

  record({ model = "", usage, time, source, id, continues, cost, blind }: LoggedCall): OpenRecord {
    if (model !== this.#model) [this.#model, this.#provider] = [model, providerNameOfModel(model)]
    const statedUsd = dollars(cost)
    const isNewLevel = this.thinkingLevel !== this.#levelOfLastCall
    const record: OpenRecord = {
      format: 1,
      kind: "call",
      provider: this.#provider,
      model,
      time,
      session: this.session,
      continues,
      reset: this.#isCompacted ? { event: "compact", count: ++this.#compactions } : undefined,
      hint: isNewLevel
        ? "thinking-level"
        : this.#isThinkingDropped && dropsThinking(model)
          ? "thinking-dropped"
          : undefined,
      source,
      id,
      usage,
      billing: statedUsd === undefined ? undefined : { statedUsd },
      blind,
    }
    this.#levelOfLastCall = this.thinkingLevel
    this.#isCompacted = false
    this.#isThinkingDropped = false
    return record
  }
}
