import Anthropic from "@anthropic-ai/sdk"
import { createRegistry } from "warmline"
import { warmClient } from "warmline/anthropic"
import { createSimulator } from "warmline/testing"

export const user = (content) => ({ role: "user", content })
export const tool = (name, rest) => ({ name, description: name, input_schema: { type: "object" }, ...rest })

/** Every marker of a request, in order, as "where ttl". */
export function markersOf({ tools = [], system, messages }) {
  const found = (label, blocks) =>
    Array.isArray(blocks)
      ? blocks.flatMap((block) => (block.cache_control ? [`${label(block)} ${block.cache_control.ttl ?? "5m"}`] : []))
      : []
  return [
    ...found(({ name }) => `tool ${name}`, tools),
    ...found((block) => `system ${system.indexOf(block)}`, system),
    ...messages.flatMap(({ content }, index) => found(() => `message ${index}`, content)),
  ]
}

/** A registry with a section in each tier, and the real SDK on the simulator. `state.git` is the volatile section. */
export function setUp({
  model = "claude-opus-5-5",
  simulator: options,
  registry: settings,
  client: clientOptions,
} = {}) {
  const state = { git: "clean", replies: [], errors: [], receipts: [] }
  const simulator = createSimulator({ reply: () => state.replies.shift(), ...options })
  const registry = createRegistry({ name: "test", onError: (error) => state.errors.push(error), ...settings })
  registry.register({ name: "identity", text: "You are careful. ".repeat(300) })
  registry.register({
    name: "policy",
    uses: ["tenant"],
    shared: true,
    compute: ({ tenant }) => `Policy of ${tenant}. `.repeat(50),
  })
  registry.register({ name: "git", cacheBreak: "the tree changes", compute: () => state.git })
  const client = new Anthropic({ apiKey: "key", fetch: simulator.fetch, ...clientOptions })
  const session = registry.session("s")
  const ctx = { tenant: "acme" }
  const warmed = (more, which = session) =>
    warmClient(client, which, ctx, { onReceipt: (receipt) => state.receipts.push(receipt), ...more })
  const messages = []
  const params = (rest) => ({ model, max_tokens: 99, messages, ...rest })

  /** Adds a user message, sends the history, adds the reply, and gives the call as the provider saw it. */
  async function say(content, rest, more, which) {
    messages.push(user(content))
    const reply = await warmed(more, which).beta.messages.create(params(rest))
    messages.push({ role: "assistant", content: reply.content })
    return simulator.calls.at(-1)
  }
  return { state, simulator, registry, client, session, ctx, warmed, messages, params, say }
}
