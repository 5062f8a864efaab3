import { aiSdk, byHand, opencode, warmline } from "./bill/contenders.ts"
import { inputBill } from "./bill/replay.ts"
import { coding, type Step, support } from "./bill/workloads.ts"
import { printTable } from "./measure.ts"

const contenders = {
  "@opencode/ai": opencode,
  ai: aiSdk,
  warmline: warmline(),
  "warmline, 4 workers": warmline({ workers: 4 }),
  "warmline, keepAlive": warmline({ keepAlive: true }),
}

async function compare(title: string, steps: readonly Step[]): Promise<void> {
  const rows: string[][] = []
  for (const model of ["claude-sonnet-4-6", "claude-opus-5-5"]) {
    const floor = await inputBill(steps, byHand, model, false)
    rows.push([model, "floor", `$${floor.toFixed(2)}`, "1.000", "", ""])
    let peer: number | undefined
    for (const [name, contender] of Object.entries(contenders)) {
      const bill = await inputBill(steps, contender, model)
      peer ??= bill
      const ratios = [bill / floor, bill / peer, (bill - floor) / (peer - floor)]
      rows.push([model, name, `$${bill.toFixed(2)}`, ...ratios.map((ratio) => ratio.toFixed(3))])
    }
  }
  const head = ["Model", "Contender", "Input bill", "÷ floor", "÷ @opencode/ai", "Above floor, ÷ @opencode/ai's"]
  printTable(`${title}, ${steps.length.toLocaleString("en-US")} requests (simulated)`, head, rows)
}

await compare("The bill for support chats", support())
const data = process.env.WARMLINE_DATA
if (data) await compare("The bill for coding conversations", coding(data))
else console.log("\nThe bill for coding conversations was skipped: WARMLINE_DATA does not name a folder of traces.")
