import { mkdirSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, isAbsolute, join } from "node:path"
import { setImmediate } from "node:timers/promises"
import { parseArgs } from "node:util"
import Anthropic from "@anthropic-ai/sdk"
import { sqliteStore } from "warmline/sqlite"
import { commandList, handle, parseMode } from "./commands.ts"
import { Conversations, newConversation } from "./conversation.ts"
import { createPrompt } from "./prompt.ts"
import { simulatedClient } from "./simulated.ts"
import { print, Terminal } from "./terminal.ts"
import { messageOf } from "./tool.ts"
import { isInside, Workspace } from "./workspace.ts"

const usage =
  "Usage: eugene [DIRECTORY] [--resume] [--mode MODE] [--model ID] [--simulate] [--script FILE] [--state DIR]"

async function main(): Promise<void> {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { resume: flag, simulate: flag, help: flag, mode: text, model: text, script: text, state: text },
  })
  if (values.help) return print(usage)
  if (positionals.length > 1) throw new Error(usage)
  // npm runs a script from the package's root, and keeps the person's directory here.
  process.chdir(process.env.INIT_CWD ?? ".")
  const cwd = realpathSync.native(positionals[0] ?? ".")
  if (!statSync(cwd).isDirectory()) throw new Error(`${cwd} is not a directory.`)
  const state = values.state ?? join(homedir(), ".eugene")
  mkdirSync(state, { recursive: true, mode: 0o700 })
  const workspace = new Workspace(cwd, realpathSync.native(state))

  // The model can edit the workspace, so no program that runs without consent may be found there.
  const path = process.env.PATH
  const trusted = path?.split(delimiter).filter((folder) => isAbsolute(folder) && !isInside(cwd, folder))
  process.env.PATH = trusted?.join(delimiter) || "/usr/bin"

  // The real API would refuse a simulated history's signatures, so the two are kept apart.
  const simulated = values.simulate || values.script !== undefined || !process.env.ANTHROPIC_API_KEY
  const conversations = new Conversations(join(state, simulated ? "simulated.db" : "conversations.db"))
  const conversation = values.resume ? conversations.latest(cwd) : newConversation(cwd)
  conversation.mode = parseMode(values.mode ?? conversation.mode)
  conversation.model = values.model ?? conversation.model
  const client = simulated ? simulatedClient(conversation, values.script) : new Anthropic()

  // Resuming needs no more of warmline than the same store and the same session id.
  const registry = createPrompt(sqliteStore(join(state, "warmline.db")))
  const session = registry.session(conversation.id)
  const save = (): void => conversations.save(conversation)
  // Node 22 warns about SQLite a moment after loading it. Let that print before the prompt does.
  await setImmediate()
  const terminal = new Terminal()
  const agent = { client, registry, session, conversation, workspace, terminal, path, save }

  print(`Eugene, on ${conversation.model}${simulated ? " (simulated)" : ""}, in ${cwd}\n${commandList}`)
  if (values.resume) print(`Resumed ${conversation.messages.length} messages.`)
  for (;;) {
    const line = (await terminal.ask(`${conversation.mode}> `))?.trim()
    if (line === undefined || line === "/exit") break
    if (line === "") continue
    await terminal
      .interruptible((signal) => handle({ ...agent, signal }, line))
      .catch((error) => print(`Error: ${messageOf(error)}`))
    if (conversation.messages.length > 0 || line === "/clear") save()
  }
  terminal.close()
  await registry.close()
}

await main().catch((error) => {
  console.error(messageOf(error))
  process.exit(2)
})
