import type { Model } from "@warmline/models"
import type { DigestedItem, ToolChangeRules } from "@warmline/request"
import type { Counts } from "./habits.ts"
import type { SentBlock, ToolListItem } from "./items.ts"
import type { CacheState, TrimState } from "./planner-state.ts"
import type { Present } from "./revoke.ts"
import type { Describe } from "./wording.ts"

/** All that the ledger knows of a message. */
export type LedgerMessage = Pick<
  DigestedItem,
  "role" | "history" | "prefix" | "chars" | "thinking" | "compaction" | "noteSuffixes" | "isToolResult"
>

/** The tools that the app has given this request. */
export interface AppTools {
  /** The digest of the list. */
  readonly digest: string
  /** Set where the route takes changes. */
  readonly changes?: ToolChanges | undefined
}

export interface ToolChanges extends ToolChangeRules {
  /** The app's list, as it would be stored. */
  readonly list: ToolListItem
  readonly deferredNames: readonly string[]
  /** The model will not answer this request, so a change can be left to the next. */
  readonly canWait: boolean
}

/** A request, and what is known when it is about to leave. */
export interface PlannerInput {
  /** The id for the request's checkpoint. */
  readonly id: string
  readonly now: number
  readonly history: readonly LedgerMessage[]
  readonly present: Present
  readonly tools: AppTools
  /** The digest of the app's own system prompt, and the size of that and the tools in characters. */
  readonly ownSystem: string
  readonly frameChars: number
  readonly modelId: string
  /** The model as this route serves it. */
  readonly model: Model
  /** The provider may drop or refuse reasoning once anything before it has changed. */
  readonly reasoningIsFragile: boolean
  /** The provider writes the whole request to its cache, whatever the markers. */
  readonly cachesAll: boolean
  /** What the registry has learned. */
  readonly counts: Counts
  /** `closed`: nothing may follow the last message. `repeat`: the body must equal an earlier one. */
  readonly mode?: "closed" | "repeat" | undefined
  /** The provider has refused this history's thinking, whatever the ledger believes. */
  readonly withoutThinking?: boolean | undefined
  /** Set where thinking is refused if certain models wrote it. */
  readonly refusesThinkingOf?: ((model: string) => boolean) | undefined
  /** The request is to have the plainest form. */
  readonly isPlain?: boolean | undefined
  /** Where the `trim` option has cut the history. Its size does not yet count what the planner adds. */
  readonly trim?: TrimState | undefined
  /** The suffixes of note tags that the request names outside its history, as in a tool's description. */
  readonly noteSuffixes: readonly string[]
  readonly describe: Describe
  /** Gives an equal block that other sessions hold already, if there is one. */
  share(block: SentBlock): SentBlock
  /** The digest that the message at this index would have as a history of its own. */
  digestAlone(index: number): string | undefined
  /** Whether the message at this index lasts for one turn only, and so is never part of what is read again. */
  isTurnScoped(index: number): boolean
  /** Until when an entry that an earlier request left may still be in the provider's cache. */
  expiryOf(cache: CacheState): number
}

/** Whether a message begins a turn, as a tool's result does not. */
export function isQuestion(message: LedgerMessage | undefined): boolean {
  return message?.role === "user" && !message.isToolResult
}

/** Whether the model has reasoned since the last question, and so is in the middle of a tool loop that builds on that. */
export function isInReasoningLoop(history: readonly LedgerMessage[]): boolean {
  return history.findLastIndex(({ thinking }) => thinking) > history.findLastIndex(isQuestion)
}

/** The size of the first `length` messages. */
export function charsUpTo(history: readonly LedgerMessage[], length: number): number {
  return history[length - 1]?.chars ?? 0
}

/** A warm cache is left alone for the sake of less text than this: about a thousand tokens. */
export const worthwhileChars = 4_000
/** Nor is earlier thinking given up for the sake of less than this. */
export const worthThinkingChars = 1_500
