import { apps } from "./apps/apps.ts"
import { run, runExpert } from "./apps/run.ts"
import { warmline } from "./apps/senders.ts"
import { printTable } from "./measure.ts"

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

for (const size of sizes) {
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
