import type { Report } from "@warmline/audit"
import { table } from "@warmline/audit"
import { costUsd, modelFor } from "@warmline/models"
import type { Command } from "commander"
import { editsModel, playEdits } from "../demo/edits.ts"
import { appended, model, type Outcome, play, rebuilt } from "../demo/play.ts"

function auditTable({ sections }: Report): string {
  const rows = sections
    .filter(({ changes }) => changes > 0)
    .map(({ name, changes, breaks, notes, reason = "" }) => [name, ...[changes, breaks, notes].map(String), reason])
  return `\nAudit\n${table([["section", "changes", "breaks", "notes", "cacheBreak"], ...rows], [1, 2, 3])}`
}

function billTable(outcomes: Readonly<Record<string, Outcome>>): string {
  const usages = Object.values(outcomes).map(({ totals }) => totals.usage)
  const bills = usages.map((usage) => `$${costUsd(modelFor(model), { ...usage, output: 0 })?.toFixed(4)}`)
  const counts = (["read", "written", "uncached"] as const).map((kind) => [
    `tokens ${kind}`,
    ...usages.map((usage) => String(usage[kind])),
  ])
  return table([["", ...Object.keys(outcomes)], ...counts, ["input bill", ...bills]], [1, 2])
}

export function define(command: Command): void {
  command.action(async () => {
    console.log(`One conversation, played twice on a simulated ${model}. The agent writes real files as it goes.`)
    console.log("\n1. The system prompt is rebuilt on every turn (resolve and buildPrompt)\n")
    const first = await play(rebuilt, console.log)
    console.log(auditTable(first.report))
    console.log("\n2. The system prompt is kept, and changes are appended (prepare)\n")
    const second = await play(appended, console.log)
    console.log(auditTable(second.report))
    console.log(`\nThe two bills (simulated)\n${billTable({ rebuilt: first, appended: second })}`)
    console.log(`\nOn a simulated ${editsModel}, a change of tools and an edited file keep the cache too\n`)
    await playEdits(console.log)
  })
}
