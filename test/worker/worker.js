// A Cloudflare Worker as its author would write it: one registry for all requests.
import Anthropic from "@anthropic-ai/sdk"
import { createRegistry } from "warmline"
import { warmClient } from "warmline/anthropic"

const errors = []
const computes = {}
const depots = {}
const registry = createRegistry({ name: "support", onError: (error) => errors.push(String(error)) })
registry.register({ name: "handbook", text: "Refunds take five working days. ".repeat(600) })
registry.register({
  name: "profile",
  uses: ["user"],
  // Slow, so that requests overlap in it.
  async compute({ user }) {
    computes[user] = (computes[user] ?? 0) + 1
    const run = computes[user]
    await scheduler.wait(100)
    return `You are talking to ${user}, as of run ${run}.`
  },
})
registry.register({
  name: "status",
  uses: ["user"],
  cacheBreak: "it moves",
  compute: ({ user }) => `Parcel at depot ${depots[user]}.`,
})

export default {
  async fetch(request) {
    if (request.method === "GET") return Response.json({ errors, computes, calls: (await registry.audit()).calls })
    const { user, depot, messages, streamed, giveUpAfter, model = "claude-opus-5-5" } = await request.json()
    depots[user] = depot
    let receipt
    let sent
    const anthropic = new Anthropic({
      apiKey: "test",
      baseURL: "http://simulator.test",
      fetch(url, init) {
        sent = init.body
        return fetch(url, init)
      },
    })
    const onReceipt = (given) => {
      receipt = given
    }
    const client = warmClient(anthropic, registry.session(user), { user }, { onReceipt })
    const params = { model, max_tokens: 100, messages }
    const pending = streamed ? client.messages.stream(params).finalMessage() : client.messages.create(params)
    // A request that ends early takes its timers and its I/O with it.
    const reply = await (giveUpAfter ? Promise.race([pending, scheduler.wait(giveUpAfter)]) : pending)
    return Response.json({ reply, receipt, sent })
  },
}
