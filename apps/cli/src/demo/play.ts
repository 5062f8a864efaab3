import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import { prepare, systemBlocks } from "@warmline/adapters/anthropic"
import type { Report } from "@warmline/audit"
import type { Session } from "@warmline/core"
import { formatReceipt } from "@warmline/core"
import { buildPrompt } from "@warmline/layout"
import { anthropicUsage } from "@warmline/providers/anthropic"
import type { Simulator, SimulatorTotals } from "@warmline/testing"
import { createSimulator } from "@warmline/testing"
import { demoRegistry, inScratchProject, type Project } from "./project.ts"

export const model = "claude-sonnet-4-6"

type Message = { readonly role: "user" | "assistant"; readonly content: string }

/** Sends one request, and gives its receipt's line. */
export type Way = (
  session: Session<Project>,
  project: Project,
  messages: Message[],
  provider: Simulator,
) => Promise<string>

/** The system prompt alone, built again on every turn. */
export const rebuilt: Way = async (session, project, messages, provider) => {
  const system = systemBlocks(buildPrompt(await session.resolve(project)))
  const { usage } = provider.send({ model, max_tokens: 4096, system, messages, cache_control: { type: "ephemeral" } })
  return formatReceipt({ usage: anthropicUsage(usage) })
}

/** The whole request, through the ledger. */
export const appended: Way = async (session, project, messages, provider) => {
  const call = await prepare(session, project, { model, max_tokens: 4096, messages })
  return formatReceipt(await call.settle(provider.send(call.params)))
}

/** What the user types, and the file that the agent writes in answer. */
const script: ReadonlyArray<readonly [input: string, file?: string]> = [
  ["Add a module for prices.", "prices.ts"],
  ["Now one for discounts.", "discounts.ts"],
  ["And one for tax.", "tax.ts"],
  ["Is anything missing?"],
  ["Write the tests.", "cart.test.ts"],
  ["Add shipping.", "shipping.ts"],
  ["Thanks. Sum it up."],
  ["/compact"],
  ["Add invoices.", "invoices.ts"],
  ["Are we done?"],
  ["/clear"],
  ["What is in this folder?"],
]

function sourceOf(file: string): string {
  const name = file.replace(/\W.*/, "")
  return Array.from(
    { length: 100 },
    (_, n) => `export const ${name}${n} = (cents: number): number => cents + ${n}\n`,
  ).join("")
}

export interface Outcome {
  readonly totals: SimulatorTotals
  readonly report: Report
}

/** Plays the script against a simulator of its own, half a minute to a turn. */
export function play(way: Way, print: (line: string) => void): Promise<Outcome> {
  return inScratchProject(async (project) => {
    let now = Date.now()
    let reply = ""
    const provider = createSimulator({ now: () => now, reply: () => reply })
    const registry = demoRegistry(() => now)
    const session = registry.session("demo")
    let messages: Message[] = []
    for (const [input, file] of script) {
      now += 30_000
      if (input === "/compact" || input === "/clear") {
        print(input)
        await session.emit(input.slice(1))
        const summary: Message[] = [
          { role: "user", content: "So far: we added prices, discounts, tax, shipping and tests." },
          { role: "assistant", content: "Understood." },
        ]
        messages = input === "/compact" ? summary : []
        continue
      }
      reply = file ? `I wrote ${file}:\n${sourceOf(file)}` : "The folder's files are as listed, and their tests pass."
      messages.push({ role: "user", content: input })
      const receipt = await way(session, project, messages, provider)
      print(`[turn ${provider.totals.calls}] ${receipt}`)
      messages.push({ role: "assistant", content: reply })
      if (file) await writeFile(join(project.cwd, file), sourceOf(file))
    }
    const report = await registry.audit()
    await registry.close()
    return { totals: provider.totals, report }
  })
}
