import { randomUUID } from "node:crypto"
import { DatabaseSync } from "node:sqlite"
import type Anthropic from "@anthropic-ai/sdk"
import type { Mode } from "./prompt.ts"

/** What the app keeps. The system prompt and the notes are not here: warmline stores them, and puts them back. */
export interface Conversation {
  readonly id: string
  readonly cwd: string
  model: string
  mode: Mode
  messages: Anthropic.MessageParam[]
  /** The digest of each file as the model last saw it, by real path. */
  seen: Record<string, string>
  /** The simulator's last request, from which a new process rebuilds the cache that a provider would have kept. */
  simulated?: { readonly request: object; readonly time: number }
}

export function newConversation(cwd: string): Conversation {
  return { id: randomUUID(), cwd, model: "claude-sonnet-5-6", mode: "investigate", messages: [], seen: {} }
}

export class Conversations {
  readonly #database: DatabaseSync

  constructor(path: string) {
    this.#database = new DatabaseSync(path, { timeout: 5000 })
    this.#database.exec("CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, cwd TEXT, at INT, json TEXT)")
  }

  save(conversation: Conversation): void {
    this.#database
      .prepare("REPLACE INTO conversations VALUES (?, ?, ?, ?)")
      .run(conversation.id, conversation.cwd, Date.now(), JSON.stringify(conversation))
  }

  latest(cwd: string): Conversation {
    const row = this.#database.prepare("SELECT json FROM conversations WHERE cwd = ? ORDER BY at DESC").get(cwd)
    if (!row) throw new Error(`There is no conversation to resume in ${cwd}. Start one without --resume.`)
    return JSON.parse(String(row.json))
  }
}
