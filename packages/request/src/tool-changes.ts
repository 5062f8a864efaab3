/** What a request can say about its tools while it keeps an earlier request's list. */
export interface ToolChangeRules {
  /** Names the wire's shape of a tool and of a change. A stored list is used only by requests that give the same. */
  readonly spelling: string
  /** What every request of a conversation must carry, from its first, if any of them is to hold a change. */
  readonly betas: readonly string[]
  /** How a tool is taken off offer: in the history, or by naming the others in `tool_choice`. Undefined if it cannot be. */
  readonly withdraws: "history" | "choice" | undefined
  /** The history can define a tool under a new name, or also under one that is taken. */
  readonly defines: "new" | "any" | undefined
  /** The tool that `tool_choice` forces. It has to be in the list itself. */
  readonly forced?: string | undefined
  /** This request has to send the app's own list. */
  readonly needsOwnList?: boolean | undefined
}

export interface ToolChange<Tool> {
  readonly define: readonly Tool[]
  /** The names of declared tools that are offered again, and of those that no longer are. */
  readonly restore: readonly string[]
  readonly remove: readonly string[]
}

export interface ToolChangeFormat<Message, Tool> extends ToolChangeRules {
  /** Whether a change can name this tool. One that the provider runs or defines is changed only with the whole list. */
  canChange(tool: Tool): boolean
  /** Absent where the history can neither define nor withdraw a tool. */
  message?(change: ToolChange<Tool>): Message
}
