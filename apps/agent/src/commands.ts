import { existsSync } from "node:fs"
import { formatReport } from "warmline"
import { type Agent, send, textOf, turn } from "./agent.ts"
import { applyPatch } from "./patch.ts"
import { type Mode, modes } from "./prompt.ts"
import { print } from "./terminal.ts"

async function clear({ session, conversation }: Agent): Promise<void> {
  await session.clear()
  Object.assign(conversation, { messages: [], seen: {} })
  print("Cleared.")
}

/** The request is the conversation plus one message, with the same tools, so all but that message is read from cache. */
async function compact(agent: Agent): Promise<void> {
  const { session, conversation } = agent
  if (conversation.messages.length === 0) throw new Error("There is nothing to compact.")
  const content = "Summarise this conversation so that you could carry on from the summary alone. Call no tools."
  const reply = await send(agent, [...conversation.messages, { role: "user", content }])
  const summary = textOf(reply).trim()
  if (reply.stop_reason !== "end_turn" || !summary) throw new Error("No summary came, so the history is unchanged.")
  await session.compact()
  conversation.messages = [{ role: "user", content: `Your own summary of the conversation so far:\n\n${summary}` }]
  conversation.seen = {}
  print("Compacted.")
}

async function audit({ session }: Agent): Promise<void> {
  print(formatReport(await session.audit()))
}

async function sections({ session }: Agent): Promise<void> {
  const held = await session.inspect()
  if (held.length === 0) print("Sections are computed with the first message.")
  for (const { name, layer, tier, source, placement, chars, cacheBreak, why } of held) {
    const columns = [layer, tier, source ?? (placement === "user" ? "untrusted" : ""), `${chars} chars`]
    print(`${name.padEnd(22)}${columns.map((cell) => cell.padEnd(14)).join("")}${cacheBreak ?? why}`)
  }
}

export function parseMode(name: string): Mode {
  if (Object.hasOwn(modes, name)) return name as Mode
  throw new Error(`There is no mode named ${name}. Choose investigate or implement.`)
}

async function mode({ conversation }: Agent, name: string): Promise<void> {
  if (name) conversation.mode = parseMode(name)
  print(`Mode: ${conversation.mode}`)
}

async function init(agent: Agent): Promise<void> {
  const { workspace, conversation } = agent
  if (existsSync(workspace.locate("AGENTS.md"))) throw new Error("AGENTS.md exists. Ask for changes to it instead.")
  const request =
    "Look at this project and draft its AGENTS.md: what it is, how to build and test it, and its conventions. " +
    "Change nothing. End with a reply that is the file's text and nothing else."
  const draft = textOf(await turn(agent, request)).trim()
  if (!draft) throw new Error("No draft came.")
  if (conversation.mode === "investigate") return print("Not saved: investigate mode changes nothing.")
  applyPatch([{ path: "AGENTS.md", create: `${draft}\n` }], workspace, conversation.seen)
  print("Saved AGENTS.md.")
}

const commands = new Map(Object.entries({ clear, compact, audit, sections, mode, init }))

export const commandList = [...commands.keys(), "exit"].map((name) => `/${name}`).join(" ")

/** Only lines that the person types come here. Nothing that the model writes is ever run as a command. */
export async function handle(agent: Agent, line: string): Promise<void> {
  const [, name, argument = ""] = line.match(/^\/(\w+)(?:\s+(.*))?$/s) ?? []
  if (name === undefined) return void (await turn(agent, line))
  const command = commands.get(name)
  if (!command) throw new Error(`The commands are ${commandList}.`)
  await command(agent, argument)
}
