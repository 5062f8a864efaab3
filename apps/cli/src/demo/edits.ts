import { readFile, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { prepare } from "@warmline/adapters/anthropic"
import { formatReceipt } from "@warmline/core"
import { createSimulator, type WireMessage } from "@warmline/testing"
import { demoRegistry, inScratchProject } from "./project.ts"

/** One that takes changes of tools in the history. */
export const editsModel = "claude-opus-5-5"

/** What has happened before each turn: the tools on offer, and how many of the plan's steps are ticked off. */
const script: ReadonlyArray<readonly [event: string, tools: readonly string[], done: number]> = [
  ["the agent can only read", ["read", "search"], 0],
  ["it gains edit and run", ["edit", "read", "run", "search"], 0],
  ["one line of PLAN.md is edited", ["edit", "read", "run", "search"], 1],
  ["it loses edit and run", ["read", "search"], 1],
]

function planWith(done: number): string {
  const step = (n: number): string => `- [${n < done ? "x" : " "}] Move module ${n + 1} to whole cents, and test it.`
  return Array.from({ length: 200 }, (_, n) => step(n)).join("\n")
}

/** Plays a conversation whose tools change, and in which a long file that the prompt holds is edited. */
export function playEdits(print: (line: string) => void): Promise<void> {
  return inScratchProject(async (project) => {
    const provider = createSimulator()
    const registry = demoRegistry(Date.now)
    const path = join(project.cwd, "PLAN.md")
    registry.register({ name: "plan", cacheBreak: "the agent ticks steps off", compute: () => readFile(path, "utf8") })
    const messages: WireMessage[] = []
    for (const [event, names, done] of script) {
      await writeFile(path, planWith(done))
      messages.push({ role: "user", content: "Go on." })
      const tools = names.map((name) => ({ name, input_schema: { type: "object" } }))
      const params = { model: editsModel, max_tokens: 4096, messages, tools, betas: [] }
      const call = await prepare(registry.session("edits"), project, params)
      const reply = provider.send(call.params)
      print(`${event}\n[turn ${provider.totals.calls}] ${formatReceipt(await call.settle(reply))}`)
      messages.push({ role: "assistant", content: reply.content })
    }
    await registry.close()
  })
}
