import { type App, agents, filler, type Message, question } from "./apps.ts"
import { type Conditions, run, runExpert } from "./run.ts"
import { warmline } from "./senders.ts"

// warmline's `trim` option, beside an app that shortens its own history on every request and marks it as an expert would.

const maxTokens = 60_000
const keepToolResults = 10
/** Room for the instructions. */
const otherTokens = 3_200

/** One chat with 1,200 tokens in each question. With `limit`, it sends only the latest turns that fit. */
function longChat(limit = Number.POSITIVE_INFINITY): App["run"] {
  return async (send, { turns, scale }) => {
    const history: Message[] = []
    const fitting = Math.floor((limit - otherTokens) / (1_200 * scale + 320))
    for (let turn = 0; turn < turns * 4; turn++) {
      const pasted = { type: "text", text: filler(1_200 * scale, `pasted ${turn}`) }
      history.push({ role: "user", content: [pasted, ...question(`${turn}`).content] })
      const messages = history.slice(Math.max(0, turn + 1 - fitting) * 2)
      history.push(await send({ session: "chat", messages, ...(turn + 1 >= fitting && { shared: 0 }) }))
    }
  }
}

/** For each comparison, warmline's simulated input bill as a multiple of the other's. */
export async function trimRatios(conditions: Conditions): Promise<Record<string, number>> {
  const [chat, agent] = [{ run: longChat() }, { run: agents(Number.POSITIVE_INFINITY) }]
  const cut = await run(chat, warmline({ trim: { maxTokens } }), conditions)
  if (cut.context > maxTokens) throw new Error(`A request had ${cut.context} tokens.`)
  const window = await runExpert({ editsHistory: true, run: longChat(maxTokens) }, conditions)
  const cleared = await run(agent, warmline({ trim: { keepToolResults } }), conditions)
  const clearedAlways = await runExpert({ editsHistory: true, run: agents(keepToolResults) }, conditions)
  const whole = await run(agent, warmline(), conditions)
  return {
    "`maxTokens: 60_000` ÷ a sliding window of that size": cut.bill / window.bill,
    "`keepToolResults: 10` ÷ clearing on every request": cleared.bill / clearedAlways.bill,
    "`keepToolResults: 10` ÷ not trimming": cleared.bill / whole.bill,
  }
}
