import { parseArgs } from "node:util"
import { aiSdk, byHand, opencode, pi } from "./bill/contenders.ts"
import { inputBill } from "./bill/replay.ts"
import { warmline } from "./bill/warmline.ts"
import { coding, type Step, support } from "./bill/workloads.ts"
import { printTable } from "./measure.ts"

// node apps/bench/src/bill.ts [--only PATTERN] [--every N] [support] [coding]
// --only picks contenders by name, and --every takes one coding conversation in N.

const { values, positionals } = parseArgs({
  options: { only: { type: "string", default: "" }, every: { type: "string", default: "1" } },
  allowPositionals: true,
})
const isAsked = (workload: string): boolean => positionals.length === 0 || positionals.includes(workload)

const models = ["claude-sonnet-4-6", "claude-opus-5-5"]
const contenders = {
  "by hand, 5m": byHand("5m"),
  "by hand, 1h": byHand("1h"),
  "by hand, 1h for shared text": byHand("5m", "1h"),
  "@opencode/ai, default": opencode(),
  "@opencode/ai, tuned, 5m": opencode("5m"),
  "@opencode/ai, tuned, 1h": opencode("1h"),
  "pi-ai, default": pi(),
  "pi-ai, tuned, 5m": pi("5m"),
  "pi-ai, tuned, 1h": pi("1h"),
  "ai, automatic marker": aiSdk(),
  "ai, tuned, 5m": aiSdk("5m"),
  "ai, tuned, 1h": aiSdk("1h"),
  "warmline, default": warmline(),
  "warmline, 4 workers": warmline({ workers: 4 }),
  "warmline, keepAlive": warmline({ keepAlive: true }),
}

async function compare(title: string, steps: readonly Step[]): Promise<void> {
  const floors: number[] = []
  for (const model of models) floors.push(await inputBill(steps, byHand("5m"), model, false))
  const rows = [["floor", ...floors.flatMap((floor) => [`$${floor.toFixed(2)}`, "1.000"])]]
  for (const [name, contender] of Object.entries(contenders)) {
    if (!name.match(values.only)) continue
    const row = [name]
    for (const [index, model] of models.entries()) {
      const bill = await inputBill(steps, contender, model)
      row.push(`$${bill.toFixed(2)}`, (bill / (floors[index] as number)).toFixed(3))
    }
    // A row can take minutes.
    console.error(row.join("  "))
    rows.push(row)
  }
  const head = ["Contender", ...models.flatMap((model) => [model, "÷ floor"])]
  printTable(`${title}, ${steps.length.toLocaleString("en-US")} requests (simulated)`, head, rows)
}

if (isAsked("support")) await compare("The input bill for support chats", support())
if (isAsked("coding")) {
  const data = process.env.WARMLINE_DATA
  const keep = (index: number): boolean => index % Number(values.every) === 0
  if (data) await compare("The input bill for coding conversations", coding(data, { keep }))
  else console.log("\nThe bill for coding conversations was skipped: WARMLINE_DATA does not name a folder of traces.")
}
