import type { Ttl } from "@warmline/models"
import type { NeutralItem } from "./digests.ts"
import type { ToolChangeFormat } from "./tool-changes.ts"
import type { ToolResultFormat } from "./tool-results.ts"

/** How one SDK spells what warmline reads and writes. No method changes its argument. */
export interface MessageFormat<Message, Tool> {
  /** Unique among formats. */
  readonly name: string
  neutralMessage(message: Message): NeutralItem
  neutralTool(tool: Tool): NeutralItem
  /** What a tool is sorted and reported by. */
  toolName(tool: Tool): string
  readonly toolResults: ToolResultFormat<Message>
  /** Set where the route lets a request keep an earlier list of tools and say what has changed. */
  readonly toolChanges?: ToolChangeFormat<Message, Tool> | undefined
  withoutThinking(message: Message): Message
  /** The message with `clean` applied to its text. */
  mapText(message: Message, clean: (text: string) => string): Message
  /** What to send in place of a user message or a tool result so that `text` comes after it, as user text. */
  withUserNote(message: Message, text: string): readonly Message[]
  systemNote(text: string): Message
  /** The message with a marker on its last block that can carry one, or undefined if none can. */
  mark(message: Message, ttl: Ttl): Message | undefined
  /** The message with its own markers, in the order that `neutralMessage` lists them, given these lifetimes or removed. */
  remark(message: Message, ttls: ReadonlyArray<Ttl | undefined>): Message
  /** The tool with this marker, or with none. */
  markTool(tool: Tool, ttl: Ttl | undefined): Tool
}
