import { createRegistry } from "warmline"
import { createSimulator } from "warmline/testing"

/** A registry with a block of each tier and a volatile section, and a simulator on the same clock. */
export function createDesk({ models = undefined, ...options } = {}) {
  const state = { now: 0, queue: "queue 0" }
  const now = () => state.now
  const registry = createRegistry({ name: "desk", now, models })
  registry.register({ name: "identity", text: "You are careful. ".repeat(400) })
  registry.register({
    name: "policy",
    uses: ["tenant"],
    shared: true,
    compute: ({ tenant }) => `${tenant} `.repeat(200),
  })
  registry.register({ name: "queue", cacheBreak: "tickets come and go", compute: () => state.queue })
  const simulator = createSimulator({ now, models, ...options })
  return {
    ...{ state, registry, simulator, session: registry.session("chat"), ctx: { tenant: "acme" } },
    last: () => simulator.calls.at(-1),
    count: (text) => JSON.stringify(simulator.calls.at(-1).request).split(text).length - 1,
  }
}

export const user = (content) => ({ role: "user", content })
export const assistant = (content) => ({ role: "assistant", content })
export const cached = ({ usage }) => usage.read + usage.written
