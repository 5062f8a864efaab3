import { costUsd, modelFor } from "warmline"
import { type ContentBlock, createSimulator } from "warmline/testing"
import { type App, filler, type Size } from "./apps.ts"
import { expert, type Sender } from "./senders.ts"

export interface Conditions extends Size {
  readonly model: string
  readonly thinks: boolean
}

export interface Result {
  /** The simulated input bill, in dollars. */
  readonly bill: number
  /** The tokens of the largest request. */
  readonly context: number
}

/** Runs an app with 40 seconds between its requests. A refused request throws. */
export async function run(app: App, sender: Sender, { model, thinks, ...size }: Conditions): Promise<Result> {
  let time = 0
  let context = 0
  let reply: ContentBlock[] = []
  const now = (): number => time
  const simulator = createSimulator({ now, log: false, reply: () => reply })
  const base = { model, max_tokens: 4_000, ...(thinks && { thinking: { type: "adaptive" } }) }
  const send = sender({ app, simulator, base, now })
  await app.run(async (request) => {
    time += 40_000
    reply = [
      ...(thinks ? [{ type: "thinking", thinking: filler(100, `thought ${time}`) }] : []),
      { type: "text", text: filler(request.callsTool ? 40 : 250, `reply ${time}`) },
      ...(request.callsTool ? [{ type: "tool_use", name: "read", input: { time } }] : []),
    ]
    const { content, usage } = await send(request)
    context = Math.max(context, usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens)
    return { role: "assistant", content }
  }, size)
  return { bill: costUsd(modelFor(model), { ...simulator.totals.usage, output: 0 }) as number, context }
}

/** The cheaper of the expert's two ways. Private text cannot be kept for the next speaker, so it has only one. */
export async function runExpert(app: App, conditions: Conditions): Promise<Result> {
  const last = await run(app, expert("last"), conditions)
  if (!app.section || app.section.uses) return last
  const appended = await run(app, expert("appended"), conditions).catch(() => last)
  return appended.bill < last.bill ? appended : last
}
