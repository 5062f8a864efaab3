import {
  type ContentBlock,
  createSimulator,
  type Simulator,
  type SimulatorOptions,
  type WireRequest,
} from "warmline/testing"

export const marker = { type: "ephemeral" }
const vocabulary = "order refund parcel invoice account delay address payment return label stock courier".split(" ")

export function random(seed: number) {
  let state = Math.imul(seed + 1, 2654435761)
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    return (state >>> 8) / 2 ** 24
  }
  const int = (low: number, high: number) => low + Math.floor(next() * (high - low + 1))
  const words = (count: number) =>
    Array.from({ length: count }, () => vocabulary[int(0, vocabulary.length - 1)]).join(" ")
  return { int, words }
}

export function tool(name: string, description: string) {
  const properties = { id: { type: "string" }, limit: { type: "number" } }
  return { name, description, input_schema: { type: "object", properties } }
}

/** An agent's conversation with the simulator, logged as an app would log it. */
export class Conversation {
  time = Date.UTC(2027, 0, 4)
  model = "claude-opus-4-8"
  settings = {}
  messages: { role: "user" | "assistant"; content: ContentBlock[] }[] = []
  log: { request: object; response: object; time: number }[] = []
  /** What the simulator charged for each logged call. */
  costs: (number | null | undefined)[] = []
  seed: number
  int: (low: number, high: number) => number
  words: (count: number) => string
  lines: string[]
  tools: ReturnType<typeof tool>[]
  simulatorOptions: SimulatorOptions
  simulator: Simulator

  constructor(seed: number, simulatorOptions: SimulatorOptions = {}) {
    const { int, words } = random(seed)
    this.seed = seed
    this.int = int
    this.words = words
    this.lines = Array.from({ length: int(30, 80) }, (_, line) => `Rule ${seed}.${line}: ${words(int(20, 40))}`)
    this.tools = ["find", "ship", "note"].map((name) => tool(name, `${words(int(20, 200))}\n- alpha\n- beta\n- gamma`))
    this.simulatorOptions = { now: () => this.time, reply: () => this.#reply(), ...simulatorOptions }
    this.simulator = createSimulator(this.simulatorOptions)
  }

  #reply() {
    const text = { type: "text", text: this.words(this.int(10, 120)) }
    const calls = this.messages.length === 1 || this.int(0, 1) === 0
    return calls ? [text, { type: "tool_use", name: "find", input: { id: this.words(1), limit: 5 } }] : [text]
  }

  request(): WireRequest {
    const system = [{ type: "text", text: this.lines.join("\n"), cache_control: marker }]
    const { model, tools, messages, settings } = this
    return structuredClone({ model, max_tokens: 1024, tools, system, messages, cache_control: marker, ...settings })
  }

  send(request = this.request()) {
    const response = this.simulator.send(request)
    this.log.push({ request, response, time: this.time })
    this.costs.push(this.simulator.calls.at(-1)?.costUsd)
    return response
  }

  /** Adds the next user message, after a short pause. */
  ask(text = this.words(this.int(30, 300))) {
    this.time += this.int(3, 100) * 1000
    const results = (this.messages.at(-1)?.content ?? [])
      .filter(({ type }) => type === "tool_use")
      .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: this.words(this.int(20, 400)) }))
    this.messages.push({ role: "user", content: [...results, { type: "text", text }] })
  }

  answer(request?: WireRequest) {
    this.messages.push({ role: "assistant", content: this.send(request).content })
  }

  turns(count: number) {
    for (let turn = 0; turn < count; turn++) {
      this.ask()
      this.answer()
    }
    return this
  }
}

export const withoutTime = ({ time: _, ...entry }: { time?: number }) => entry
