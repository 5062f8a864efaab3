import * as fc from "fast-check"
import { createRegistry } from "warmline"
import { createSimulator } from "warmline/testing"

const sometimes = (...values) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values))
const ttl = fc.oneof({ weight: 2, arbitrary: sometimes("5m") }, sometimes("1h"))
const change = fc.constantFrom(undefined, "weather", "weather", "page")

const step = fc.record({
  calls: fc.integer({ min: 1, max: 3 }),
  shape: fc.constantFrom("text", "parts", "json", "error", "empty"),
  startsServerTool: sometimes(true),
  ttl: sometimes(undefined, "5m"),
  change,
})

const turn = fc.record({
  file: sometimes("csv", "pdf", "image"),
  ttl,
  system: sometimes("Be calm.", "Be quick.", "Be gentle."),
  prefill: sometimes("Well,"),
  stop: sometimes("nothing", "empty", "thinking", "thought", "words"),
  isForeign: sometimes(true),
  steps: fc.array(step, { maxLength: 3 }),
  change,
})

export const scripts = fc.record({
  setup: fc.record({
    ...{ hasSystem: fc.boolean(), defers: fc.boolean(), onTools: ttl, onSystem: ttl, onTop: ttl },
    options: fc.record({ ttl: fc.constantFrom("auto", "5m", "1h") }),
  }),
  turns: fc.array(turn, { minLength: 3, maxLength: 6 }),
})

function replyAt({ steps }, index, { hasServerTools }) {
  const found = { type: "web_search_tool_result", tool_use_id: `srvtoolu_${index - 1}`, content: [] }
  const search = { type: "server_tool_use", id: `srvtoolu_${index}`, name: "web_search", input: { query: "bees" } }
  const call = { type: "tool_use", name: "inspect", input: { hive: 1, depth: 2 } }
  return [
    { type: "thinking", thinking: `Step ${index}.` },
    ...(hasServerTools && steps[index - 1]?.startsServerTool ? [found] : []),
    ...(hasServerTools && steps[index]?.startsServerTool ? [search] : []),
    ...(steps[index] ? Array(steps[index].calls).fill(call) : [{ type: "text", text: "All is well." }]),
  ]
}

/** One app's side of a conversation. `play` gives the calls of a turn, and whether the turn went through. */
function createApp(row, setup, isWarm) {
  const { wire } = row
  const values = { weather: 0, page: 0 }
  const registry = createRegistry({ name: "apiary" })
  registry.register({ name: "guide", text: "Open the hives on warm days. ".repeat(150) })
  registry.register({ name: "weather", cacheBreak: "it changes", compute: () => `weather-${values.weather}.` })
  registry.register({
    name: "page",
    placement: "user",
    cacheBreak: "it changes",
    compute: () => `page-${values.page}.`,
  })
  const session = isWarm ? registry.session("chat") : undefined
  let reply = []
  const simulator = createSimulator({ ...row.simulator, reply: () => reply })
  let history = []

  async function play(turn, words) {
    const model = (turn.isForeign && !turn.stop && row.other) || row.model
    const messages = [...history, wire.user(words, turn), ...(turn.system ? [wire.system(turn.system)] : [])]
    const first = simulator.calls.length
    const expected = []
    const ask = (index, change, extra = []) => {
      if (change) values[change]++
      const mayWait = wire.hasServerTools && turn.steps[index - 1]?.startsServerTool
      expected.push(mayWait ? [] : Object.entries(values).map(([name, value]) => `${name}-${value}.`))
      reply = replyAt(turn, index, wire)
      return wire.ask({ messages: [...messages, ...extra], setup, model, fetch: simulator.fetch, session })
    }
    const outcome = (error) => ({ error, expected, calls: simulator.calls.slice(first) })
    try {
      let answer = await ask(0, turn.change, turn.prefill ? [wire.prefill(turn.prefill)] : [])
      const start = messages.length
      if (turn.stop || turn.prefill) messages.push(...wire.stopped(turn.stop ?? "words", answer.reply))
      else {
        for (const [index, { shape, ttl, change }] of turn.steps.entries()) {
          messages.push(...answer.reply, ...wire.results(answer.calls, shape, ttl))
          answer = await ask(index + 1, change)
        }
        messages.push(...answer.reply)
      }
      // Without warmline, the app has to take another maker's thinking out by itself.
      const cleans = (message, index) =>
        !isWarm && model !== row.model && index >= start && Array.isArray(message.content)
      history = messages.map((message, index) => (cleans(message, index) ? wire.withoutThinking(message) : message))
      return outcome(undefined)
    } catch (error) {
      return outcome(error)
    }
  }
  return { play, close: () => registry.close() }
}

function withoutMarkers(script) {
  const { setup, turns } = JSON.parse(JSON.stringify(script), (key, value) =>
    /^(?:ttl$|on[A-Z])/.test(key) ? undefined : value,
  )
  return { setup: { ...setup, options: script.setup.options }, turns }
}

/** Plays a script without warmline and with it. A turn that is refused without it is left out of both. */
export async function playBoth(row, script) {
  const { setup, turns } = row.isUnmarked ? withoutMarkers(script) : script
  const [plain, warm] = [createApp(row, setup, false), createApp(row, setup, true)]
  const played = []
  for (const [index, turn] of turns.entries()) {
    const words = `Question ${index}?`
    const without = await plain.play(turn, words)
    if (!without.error) played.push({ words, without, withIt: await warm.play(turn, words) })
  }
  await Promise.all([plain.close(), warm.close()])
  return played
}
