import { readFileSync } from "node:fs"
import { join } from "node:path"

/** Text that stands for this many tokens. The simulator is told to count it so. */
export function sized(tokens: number, label: string): string {
  return `[[${Math.max(1, Math.round(tokens))} ${label}]]`
}

export interface Message {
  readonly role: "user" | "assistant"
  readonly text: string
  readonly tokens: number
}

/** One request. A history holds the same objects as the one before it, for as far as they agree. */
export interface Step {
  readonly time: number
  readonly conversation: string
  readonly tools: string | undefined
  readonly global: string
  readonly group: string
  /** The current value of the section that changes. */
  readonly changing: string
  readonly history: readonly Message[]
}

function seeded(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}

let serial = 0

function message(role: Message["role"], tokens: number): Message {
  return { role, tokens, text: sized(tokens, `m${++serial}`) }
}

interface Trace {
  readonly id: string
  readonly tools: number
  readonly system: number
  readonly requests: ReadonlyArray<readonly [seconds: number, input: number, output: number, shared: number]>
}

/** The longest start of a history that fits in `tokens` and ends with a reply. */
function cut(history: readonly Message[], tokens: number): Message[] {
  let size = 0
  const fitting = history.filter((item) => {
    size += item.tokens
    return size <= tokens
  })
  return fitting.slice(0, fitting.length - (fitting.length % 2))
}

/** Real coding-agent timing and sizes. A 250-token section changes on a third of the requests. */
export function coding(data: string, { seed = 1, apart = 600_000, keep = (_: number): boolean => true } = {}): Step[] {
  const random = seeded(seed)
  const lines = readFileSync(join(data, "timing/conversations.jsonl"), "utf8").trim().split("\n")
  const traces: Trace[] = lines.map((line) => JSON.parse(line)).filter((_, index) => keep(index))
  const steps = traces.flatMap(({ id, tools, system, requests }, index) => {
    const base = { conversation: id, tools: sized(tools, id), global: sized(1, "agent"), group: sized(system, id) }
    let history: Message[] = []
    let changing = sized(250, `${id} 0`)
    return requests.map(([seconds, input, , shared], turn): Step => {
      const [, before = Infinity, output = 0] = requests[turn - 1] ?? []
      if (shared >= before) history = [...history, message("assistant", Math.min(output, input - before))]
      else history = cut(history, shared - tools - system)
      history.push(message("user", input - history.reduce((sum, { tokens }) => sum + tokens, tools + system)))
      if (random() < 1 / 3) changing = sized(250, `${id} ${turn}`)
      return { ...base, time: index * apart + seconds * 1000, changing, history }
    })
  })
  return steps.sort((a, b) => a.time - b.time)
}

/** Chats of one to five turns that start within an hour, for a dozen tenants, with a clock to the minute. */
export function support({ seed = 1, chats = 400, typicalPause = 45_000 } = {}): Step[] {
  const random = seeded(seed)
  const steps: Step[] = []
  for (let chat = 0; chat < chats; chat++) {
    const group = sized(5_000, `tenant ${Math.floor(random() * 12)}`)
    let time = random() * 3_600_000
    let history: Message[] = []
    for (let turns = 1 + Math.floor(random() * 5); turns > 0; turns--) {
      history = [...history, message("user", 20 + random() * 130)]
      const changing = sized(15, `minute ${Math.floor(time / 60_000)}`)
      steps.push({
        time,
        conversation: `chat ${chat}`,
        tools: undefined,
        global: sized(3_000, "support"),
        group,
        changing,
        history,
      })
      history = [...history, message("assistant", 80 + random() * 270)]
      // Log-normal, so that a few pauses outlast five minutes.
      time += 5_000 + typicalPause * Math.exp(Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()))
    }
  }
  return steps.sort((a, b) => a.time - b.time)
}
