import { expect, test } from "vitest"
import { apps } from "../src/apps/apps.ts"
import { run, runExpert } from "../src/apps/run.ts"
import { warmline } from "../src/apps/senders.ts"

const conditions = [
  { model: "claude-sonnet-4-6", thinks: false, turns: 14, scale: 1 },
  { model: "claude-opus-5-5", thinks: true, turns: 14, scale: 1 },
]

test.each(Object.keys(apps))("%s: the simulated bill is near an expert's", { timeout: 120_000 }, async (name) => {
  for (const condition of conditions) {
    const byHand = await runExpert(apps[name], condition)
    const ours = await run(apps[name], warmline(), condition)
    expect(ours.bill / byHand.bill).toBeLessThan(name.includes("edited") ? 0.5 : 1.1)
    expect(ours.context / byHand.context).toBeLessThan(2)
  }
})
