/** The result of a call to one of the app's own tools. */
export interface ToolResult {
  /** The id of its call, and the tool's name if the result itself has it. */
  readonly id: string | undefined
  readonly name?: string | undefined
  readonly content: unknown
}

/** How one wire format spells tool calls and their results. */
export interface ToolResultFormat<Message> {
  /** The id and the tool's name of each call that a message makes. */
  callsIn(message: Message): ReadonlyArray<readonly [id: string | undefined, name: string | undefined]>
  /** The message with the content of each result replaced by the text that `textFor` gives, where it gives one. */
  replace(message: Message, textFor: (result: ToolResult) => string | undefined): Message
}
