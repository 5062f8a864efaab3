import type { ContentBlock } from "warmline/testing"

// Apps that each do one thing besides appending to their history. Sizes are in tokens, at four characters each.

export interface Message {
  readonly role: "user" | "assistant" | "system"
  readonly content: readonly ContentBlock[]
}

export interface Tool {
  readonly name: string
  readonly description: string
  readonly input_schema: object
}

export interface AppRequest {
  readonly session: string
  readonly messages: readonly Message[]
  /** The value of the app's one changing section, and whom it is for. */
  readonly text?: string
  readonly speaker?: string
  readonly tools?: readonly Tool[]
  /** How many of the messages the next request will start with too. Only the expert is told. Default: all. */
  readonly shared?: number
  /** The model answers with a tool call. */
  readonly callsTool?: boolean
  /** The request is the only one that its process makes. */
  readonly isNewProcess?: boolean
}

export interface App {
  /** The settings of the changing section, if there is one. */
  readonly section?: { readonly cacheBreak?: string; readonly placement?: "user"; readonly uses?: ["speaker"] }
  /** It changes messages that it has sent, so earlier thinking cannot stay. */
  readonly editsHistory?: boolean
  run(send: (request: AppRequest) => Promise<Message>, size: Size): Promise<void>
}

/** How many turns an app runs for, and what its usual texts are multiplied by. */
export interface Size {
  readonly turns: number
  readonly scale: number
}

/** Lines of 80 characters, which no text with another label shares. */
export function filler(tokens: number, label: string): string {
  const lines = Array.from({ length: Math.ceil(tokens / 20) }, (_, line) => `${label} ${line} `.padEnd(79, "lorem "))
  return lines.join("\n")
}

const text = (value: string): ContentBlock => ({ type: "text", text: value })
export const question = (label: string): Message => ({ role: "user", content: [text(filler(60, `question ${label}`))] })
const tool = (name: string): Tool => ({ name, description: filler(300, name), input_schema: { type: "object" } })
const tools = (...names: string[]): Tool[] => names.map(tool)

/** Ten chats, one after the other. `vary` says how each request differs from the plain one. */
function chats(vary: (turn: { id: string; number: number; history: Message[] } & Size) => Partial<AppRequest>) {
  return async (send: (request: AppRequest) => Promise<Message>, size: Size): Promise<void> => {
    for (let chat = 0; chat < 10; chat++) {
      const history: Message[] = []
      for (let number = 0; number < size.turns; number++) {
        const id = `${chat}.${number}`
        history.push(question(id))
        const request = { session: `chat ${chat}`, messages: history, ...vary({ id, number, history, ...size }) }
        history.push(await send({ ...request, messages: [...request.messages] }))
      }
    }
  }
}

function editedDocument(id: string, edits: number, tokens: number): string {
  const lines = filler(tokens, `document ${Number.parseInt(id, 10)}`).split("\n")
  for (let edit = 1; edit <= edits; edit++) lines[(edit * 37) % lines.length] = filler(20, `edit ${edit}`)
  return lines.join("\n")
}

/** Agents that make four tool calls for each question, and clear all but the last `kept` results on every request. */
export function agents(kept: number): App["run"] {
  return async (send, { turns, scale }) => {
    for (let run = 0; run < 3; run++) {
      const history: Message[] = [question(`${run}`)]
      for (let step = 0; step < turns * 4; step++) {
        const results = [...history.keys()].filter((index) => history[index]?.content[0]?.type === "tool_result")
        const cleared = new Set(results.slice(0, Math.max(0, results.length - kept)))
        const messages = history.map((message, index) => (cleared.has(index) ? stubOf(message) : message))
        const callsTool = step % 5 < 4
        const shared = callsTool && results.length >= kept ? results.at(-kept) : undefined
        const request = { session: `run ${run}`, messages, tools: tools("read", "edit", "run"), callsTool }
        const reply = await send(shared === undefined ? request : { ...request, shared })
        const call = reply.content.find(({ type }) => type === "tool_use")
        const content = filler(1_200 * scale, `result ${run}.${step}`)
        const result = { role: "user", content: [{ type: "tool_result", tool_use_id: call?.id, content }] } as const
        history.push(reply, call ? result : question(`${run}.${step}`))
      }
    }
  }
}

function stubOf(message: Message): Message {
  return { ...message, content: message.content.map((result) => ({ ...result, content: "[cleared]" })) }
}

function oneShots(isNewProcess: boolean): App["run"] {
  return async (send, { turns, scale }) => {
    for (let call = 0; call < turns * 2; call++) {
      const messages = [{ role: "user", content: [text(filler(25_000 * scale, `report ${call}`))] }] as const
      await send({ session: `call ${call}`, messages, shared: 0, isNewProcess })
    }
  }
}

const people = ["ana", "ben", "cy"]
const volatile = { cacheBreak: "it changes" }

export const apps: Readonly<Record<string, App>> = {
  "A chat with a clock": {
    section: volatile,
    run: chats(({ id }) => ({ text: `It is now ${id} o'clock.` })),
  },
  "Retrieval in a section, 2,500 tokens for each question": {
    section: { ...volatile, placement: "user" },
    run: chats(({ id, scale }) => ({ text: filler(2_500 * scale, `passage ${id}`) })),
  },
  "Retrieval spliced into the last message, and not kept": {
    editsHistory: true,
    run: chats(({ id, history, scale }) => {
      const content = [text(filler(2_500 * scale, `passage ${id}`)), ...(history.at(-1) as Message).content]
      return { messages: history.with(-1, { role: "user", content }), shared: history.length - 1 }
    }),
  },
  "A 5,000-token document, one line edited each turn": {
    section: volatile,
    run: chats(({ id, number, scale }) => ({ text: editedDocument(id, number, 5_000 * scale) })),
  },
  "All but the last eight tool results cleared": { editsHistory: true, run: agents(8) },
  "A sliding window of nine messages": {
    editsHistory: true,
    run: chats(({ history }) => ({ messages: history.slice(-9), ...(history.length >= 9 && { shared: 0 }) })),
  },
  "One-shot calls on 25,000-token documents": { run: oneShots(false) },
  "The same, with a new process for each": { run: oneShots(true) },
  "Three people take turns, each with private memory": {
    section: { uses: ["speaker"] },
    run: chats(({ id, number, scale }) => {
      const speaker = people[number % 3] as string
      return { speaker, text: filler(600 * scale, `memory of ${speaker} in ${Number.parseInt(id, 10)}`) }
    }),
  },
  "Tools change: a late MCP server, plan and act modes": {
    run: chats(({ number }) => ({
      tools: [
        ...tools("read", "search", "list", "fetch"),
        ...(Math.floor(number / 4) % 2 === 1 ? tools("edit", "run") : []),
        ...(number >= 2 ? tools("mcp_issues", "mcp_comment") : []),
      ],
    })),
  },
}
