import Anthropic from "@anthropic-ai/sdk"
import { createSimulator } from "warmline/testing"

export const minute = 60_000

/** A text block that stands for as many tokens as its label ends with: "rules 2000". */
export const text = (label, ttl?) => ({
  type: "text",
  text: label,
  ...(ttl && { cache_control: { type: "ephemeral", ttl } }),
})
export const user = (...content) => ({ role: "user", content })
export const assistant = (...content) => ({ role: "assistant", content })
export const note = (content, more = {}) => ({ role: "system", content, ...more })

export function simulated(options = {}) {
  const clock = { time: 0 }
  const simulator = createSimulator({
    now: () => clock.time,
    framing: false,
    tokens: (block) => Number(/ (\d+)$/.exec(block.text ?? block.description ?? "")?.[1] ?? 0),
    ...options,
  })
  const body = (fields) => ({ model: "claude-opus-5-6", max_tokens: 100, messages: [user(text("hi"))], ...fields })
  const send = (fields) => simulator.send(body(fields))
  const bill = (fields) => {
    send(fields)
    return simulator.calls.at(-1).usage
  }
  const client = new Anthropic({ apiKey: "test", fetch: simulator.fetch, maxRetries: 0 })
  return { simulator, clock, body, send, bill, client }
}

/** Posts JSON to a path of the simulator, and gives the call as it was logged. */
export function poster(options = {}) {
  const { simulator, clock } = simulated(options)
  const post = async (path, body, headers = {}) => {
    await simulator.fetch(`http://simulator.invalid${path}`, { method: "POST", body: JSON.stringify(body), headers })
    return simulator.calls.at(-1)
  }
  return { simulator, clock, post }
}
