import type Anthropic from "@anthropic-ai/sdk"
import type { Registry, Session } from "warmline"
import { formatReceipt, warm } from "warmline/anthropic"
import { applyPatchTool, deleteFileTool, runCommandTool } from "./changing-tools.ts"
import type { Context } from "./prompt.ts"
import { gitDiffTool, listFilesTool, readFileTool, searchTool } from "./reading-tools.ts"
import { print } from "./terminal.ts"
import { type Runtime, resultBlock } from "./tool.ts"

export interface Agent extends Runtime {
  readonly client: Anthropic
  readonly registry: Registry<Context>
  readonly session: Session<Context>
  readonly save: () => void
}

const tools = [listFilesTool, searchTool, readFileTool, gitDiffTool, applyPatchTool, deleteFileTool, runCommandTool]
const maxSteps = 50

export function textOf(reply: Anthropic.Message): string {
  return reply.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n")
}

/** Every request goes through here. It has no `system` and no cache markers: `warm` adds them, and the notes. */
export function send(agent: Agent, messages: Anthropic.MessageParam[]): Promise<Anthropic.Message> {
  const { cwd, mode, model } = agent.conversation
  const middleware = warm(
    agent.session,
    { cwd, mode },
    { onReceipt: (receipt) => print(`  [${formatReceipt(receipt)}]`) },
  )
  return agent.client.messages.create(
    { model, max_tokens: 16_000, tools: tools.map(({ definition }) => definition), messages },
    { middleware: [middleware], signal: agent.signal },
  )
}

/** The history is saved before each call with a result for every call, so that it can be resumed after a crash. */
async function useTools(agent: Agent, calls: readonly Anthropic.ToolUseBlock[]): Promise<void> {
  const results = calls.map(({ id }) =>
    resultBlock(id, { ok: false, error: "Interrupted. It may or may not have run." }),
  )
  agent.conversation.messages.push({ role: "user", content: results })
  for (const [index, { id, name, input }] of calls.entries()) {
    agent.save()
    print(`  > ${`${name} ${JSON.stringify(input)}`.slice(0, 110)}`)
    const tool = tools.find(({ definition }) => definition.name === name)
    const result = (await tool?.call(input, agent)) ?? { ok: false, error: `There is no tool named ${name}.` }
    print(result.ok ? "  ok" : `  failed: ${JSON.stringify(result.error ?? `exit ${result.exit}`)}`)
    results[index] = resultBlock(id, result)
  }
}

/** Works on one message from the person until the model stops calling tools. Returns its last reply. */
export async function turn(agent: Agent, text: string): Promise<Anthropic.Message> {
  const { messages } = agent.conversation
  for (let step = 0; step < maxSteps; step++) {
    // The message joins the history only once it is answered, so one that the API refuses does not block the next.
    const unsent: Anthropic.MessageParam[] = step === 0 ? [{ role: "user", content: text }] : []
    const reply = await send(agent, [...messages, ...unsent])
    if (reply.stop_reason !== "end_turn" && reply.stop_reason !== "tool_use") {
      throw new Error(`The reply stopped early (${reply.stop_reason}), and was dropped.`)
    }
    messages.push(...unsent)
    if (reply.content.length > 0) messages.push({ role: "assistant", content: reply.content })
    if (textOf(reply)) print(textOf(reply))
    const calls = reply.content.filter((block) => block.type === "tool_use")
    if (calls.length === 0) return reply
    await useTools(agent, calls)
    agent.save()
    agent.signal.throwIfAborted()
  }
  throw new Error(`Stopped after ${maxSteps} steps. Send a message to go on.`)
}
