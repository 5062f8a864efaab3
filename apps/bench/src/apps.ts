import { apps } from "./apps/apps.ts"
import { run, runExpert } from "./apps/run.ts"
import { warmline } from "./apps/senders.ts"
import { trimRatios } from "./apps/trimming.ts"
import { printTable } from "./measure.ts"

// An argument, "apps" or "trim", picks one of the two kinds of table.
const [, , only] = process.argv

const setups = {
  "claude-sonnet-4-6": { model: "claude-sonnet-4-6", thinks: false },
  "claude-opus-5-5": { model: "claude-opus-5-5", thinks: false },
  "claude-opus-5-5, thinking": { model: "claude-opus-5-5", thinks: true },
}
const sizes = [
  { turns: 14, scale: 1 },
  { turns: 40, scale: 0.5 },
  { turns: 5, scale: 3 },
]

for (const size of only === "trim" ? [] : sizes) {
  const rows: string[][] = []
  for (const [name, app] of Object.entries(apps)) {
    const bills: string[] = []
    let context = 0
    for (const setup of Object.values(setups)) {
      const byHand = await runExpert(app, { ...setup, ...size })
      const ours = await run(app, warmline(), { ...setup, ...size })
      bills.push((ours.bill / byHand.bill).toFixed(2))
      context = Math.max(context, ours.context / byHand.context)
    }
    rows.push([name, ...bills, context.toFixed(2)])
  }
  const title = `The input bill ÷ an expert's, for ${size.turns} turns at ${size.scale} times the usual sizes (simulated)`
  printTable(title, ["The app", ...Object.keys(setups), "Largest request ÷ the expert's"], rows)
}

// The first is about the mean length of the coding conversations in the `bill` benchmark.
for (const requests of only === "apps" ? [] : [64, 160]) {
  const columns: Array<Record<string, number>> = []
  for (const setup of Object.values(setups)) columns.push(await trimRatios({ ...setup, turns: requests / 4, scale: 1 }))
  const rows = Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((of) => of[name]?.toFixed(2) ?? "")])
  const title = `The input bill with trim, for conversations of ${requests} requests (simulated)`
  printTable(title, ["Comparison", ...Object.keys(setups)], rows)
}
