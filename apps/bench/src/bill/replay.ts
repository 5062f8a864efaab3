import { mock } from "node:test"
import { setImmediate } from "node:timers/promises"
import { costUsd, modelFor } from "warmline"
import { createSimulator } from "warmline/testing"
import type { Contender } from "./contenders.ts"
import type { Step } from "./workloads.ts"

/** Labels count as the tokens they stand for, and whatever a contender adds around them as four characters each. */
function tokens(block: { readonly text?: string; readonly description?: unknown }): number {
  let labelled = 0
  const rest = String(block.text ?? block.description).replace(/\[\[(\d+) [^\]]*\]\]/g, (_, count) => {
    labelled += Number(count)
    return ""
  })
  return labelled + Math.ceil(rest.length / 4)
}

/** The simulated input bill, in dollars, of replaying the steps on a virtual clock. */
export async function inputBill(
  steps: readonly Step[],
  contender: Contender,
  model: string,
  expiry = true,
): Promise<number> {
  const simulator = createSimulator({ tokens, expiry, log: false })
  const send = await contender(simulator, model)
  mock.timers.enable({ apis: ["Date", "setTimeout"], now: 0 })
  // Time passes in small steps, so that a keep-alive is sent when it is due.
  const advance = async (time: number): Promise<void> => {
    while (Date.now() < time) {
      mock.timers.tick(Math.min(10_000, Math.ceil(time - Date.now())))
      await setImmediate()
    }
  }
  try {
    for (const step of steps) {
      await advance(step.time)
      await send(step)
    }
    await advance(Date.now() + 7_200_000)
  } finally {
    mock.timers.reset()
  }
  if (simulator.totals.errors > 0) throw new Error("The simulator refused a request.")
  const { uncached, written, read } = simulator.totals.usage
  const owed = steps.flatMap(({ global, group, history }) => [
    tokens({ text: global + group }),
    ...history.map((item) => item.tokens),
  ])
  // Labels are rounded to whole tokens.
  if (uncached + written + read < 0.99 * owed.reduce((sum, count) => sum + count, 0)) {
    throw new Error("The contender left out some of the text.")
  }
  return costUsd(modelFor(model), { ...simulator.totals.usage, output: 0 }) as number
}
