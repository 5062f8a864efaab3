// Moves a hand-built system string over to warmline in three steps. Each can be shipped by itself.
//
//   node examples/migration.ts
import { randomUUID } from "node:crypto"
import Anthropic from "@anthropic-ai/sdk"
import { auditRecords, type CallRecord, createRegistry, type Report } from "warmline"
import { observe, warmClient } from "warmline/anthropic"
import { type Connection, connection, handbook } from "./offline.ts"

type Turn = (messages: Anthropic.MessageParam[]) => Promise<Anthropic.Message>
type Step = (provider: Connection, app: App) => { turn: Turn; audit(): Promise<Report> | Report }

interface App {
  readonly identity: string
  /** The text that changes between turns. */
  queue(): string
}

const request = { model: "claude-opus-5-6", max_tokens: 1024 }

/** The app as it was, with `observe` added. No request changes, and the audit shows the line that costs money. */
const measure: Step = (provider, app) => {
  const records: CallRecord[] = []
  const client = new Anthropic({ ...provider, middleware: [observe({ onRecord: (record) => records.push(record) })] })
  return {
    turn: (messages) =>
      client.messages.create({
        ...request,
        system: `${app.identity}\n${handbook}\n${app.queue()}`,
        cache_control: { type: "ephemeral" },
        messages,
      }),
    audit: () => auditRecords(records),
  }
}

/** Only the line that changes becomes a section, and the rest of the string stays. That is the whole saving. */
const moveWhatChanges: Step = (provider, app) => {
  const registry = createRegistry({ name: "migration" })
  registry.register({ name: "queue", cacheBreak: "tickets come and go", compute: app.queue })
  const client = warmClient(new Anthropic(provider), registry.session("chat"), {})
  return {
    turn: (messages) => client.messages.create({ ...request, system: `${app.identity}\n${handbook}`, messages }),
    audit: () => registry.audit(),
  }
}

/** The string is gone. Now an edit to the handbook leaves open conversations alone, and `warmline check` covers it. */
const moveTheRest: Step = (provider, app) => {
  const registry = createRegistry({ name: "migration" })
  registry.register({ name: "identity", layer: "identity", text: app.identity })
  registry.register({ name: "handbook", text: handbook })
  registry.register({ name: "queue", cacheBreak: "tickets come and go", compute: app.queue })
  const client = warmClient(new Anthropic(provider), registry.session("chat"), {})
  return { turn: (messages) => client.messages.create({ ...request, messages }), audit: () => registry.audit() }
}

export const steps = {
  "1. Measure": measure,
  "2. Move what changes": moveWhatChanges,
  "3. Move the rest": moveTheRest,
}

/** Holds the same short conversation on one step of the move. */
export async function converse(step: Step, provider: Connection): Promise<Report> {
  let open = 0
  // A first line of its own keeps each step from reading what another one cached.
  const identity = `You are a careful support agent. Run ${randomUUID()}.`
  const { turn, audit } = step(provider, { identity, queue: () => `${open} tickets are open.` })
  const messages: Anthropic.MessageParam[] = []
  for (const content of ["Hello.", "How many tickets are open?", "And now?", "Thanks."]) {
    open += 2
    messages.push({ role: "user", content })
    messages.push({ role: "assistant", content: (await turn(messages)).content })
  }
  return audit()
}

if (import.meta.main) {
  const provider = connection("ANTHROPIC_API_KEY")
  for (const [name, step] of Object.entries(steps)) {
    const { usage, costUsd, breaks } = await converse(step, provider)
    console.log(`${name}: read ${usage.read}, wrote ${usage.written}, cost $${costUsd?.toFixed(4)}`)
    for (const { call, cause, at } of breaks) console.log(`  call ${call} broke on ${cause}, line ${at?.line}`)
  }
}
