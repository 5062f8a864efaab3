import Anthropic from "@anthropic-ai/sdk"
import { findLlamaServer, startLlamaServer } from "@warmline/test-support/llama/server"
import OpenAI from "openai"
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { warmClient as warmAnthropic } from "warmline/anthropic"
import { warmClient as warmOpenAI } from "warmline/openai"

// The model's replies are nonsense, so the tests write its side of each history. Templates, cache and usage are real.

const common = { model: "tiny", max_tokens: 1 }
const schema = { type: "object", properties: {} }

const apis = {
  openai: {
    step: (id, reasoning_content, content) => [
      {
        ...{ role: "assistant", content: null, reasoning_content },
        tool_calls: [{ id, type: "function", function: { name: "probe", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: id, content },
    ],
    async send(url, session, options, messages) {
      const client = warmOpenAI(
        new OpenAI({ apiKey: "test", baseURL: `${url}/v1`, maxRetries: 0 }),
        session,
        {},
        options,
      )
      const tools = [{ type: "function", function: { name: "probe", description: "Probes.", parameters: schema } }]
      const { usage } = await client.chat.completions.create({ ...common, tools, messages })
      return { read: usage.prompt_tokens_details.cached_tokens, total: usage.prompt_tokens }
    },
  },
  anthropic: {
    step: (id, thinking, content) => [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking, signature: "" },
          { type: "tool_use", id, name: "probe", input: {} },
        ],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
    ],
    async send(url, session, options, messages) {
      const client = warmAnthropic(new Anthropic({ apiKey: "test", baseURL: url, maxRetries: 0 }), session, {}, options)
      const tools = [{ name: "probe", description: "Probes.", input_schema: schema }]
      const { usage } = await client.messages.create({ ...common, tools, messages })
      return { read: usage.cache_read_input_tokens, total: usage.input_tokens + usage.cache_read_input_tokens }
    },
  },
}

const templates = ["plain", "recentReasoning", "alternating"]

describe.skipIf(!findLlamaServer())("on a real llama-server", () => {
  const servers = {}
  beforeAll(async () => {
    for (const template of templates) servers[template] = await startLlamaServer({ template })
  })
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())))

  /** A conversation whose one changing section has a new value in each request. */
  function conversation(api, template) {
    const server = servers[template]
    const registry = createRegistry({ name: "garden" })
    onTestFinished(() => registry.close())
    const calls = []
    const receipts = []
    registry.register({ name: "guide", text: "Water the seedlings at dawn. ".repeat(20) })
    registry.register({ name: "bed", cacheBreak: "the agent moves", compute: () => `You are at bed-${calls.length}.` })
    const messages = []
    async function send(...added) {
      messages.push(...added)
      const options = { onReceipt: (receipt) => receipts.push(receipt) }
      const usage = await api.send(server.url, registry.session("chat"), options, messages)
      calls.push({ ...usage, prompt: await server.lastPrompt() })
    }
    return { send, calls, receipts }
  }

  function expectOnlyAdded(calls) {
    for (const [index, { prompt, read }] of calls.slice(1).entries()) {
      expect(prompt.startsWith(calls[index].prompt)).toBe(true)
      expect(read).toBeGreaterThanOrEqual(calls[index].total)
      expect(prompt.match(/bed-\d+/g).at(-1)).toBe(`bed-${index + 1}`)
    }
  }

  describe.each(Object.entries(apis))("%s's API", (_, api) => {
    test.each(templates)("a tool loop keeps its reasoning and its cache with the %s template", async (template) => {
      const { send, calls, receipts } = conversation(api, template)
      await send({ role: "user", content: "Check the beds." })
      for (const [index, result] of ["Damp.", [{ type: "text", text: "Dry." }], "", "Sown."].entries()) {
        await send(...api.step(`call_${index}`, `Plan ${index}.`, result))
      }
      expectOnlyAdded(calls)
      const { prompt } = calls.at(-1)
      expect(prompt.match(/Plan \d/g)).toEqual(["Plan 0", "Plan 1", "Plan 2", "Plan 3"])
      expect(prompt.match(/\[(?:system|user)\]/g)).toEqual(["[system]", "[user]"])
      expect(prompt).toMatch(/\[tool\]Sown\.\s+<system-update[^[]*bed-4[^[]*\[end\]\[assistant\]$/)
      expect(receipts.map(({ usage }) => usage.read)).toEqual(calls.map(({ read }) => read))
    })

    test.each(templates)("a chat keeps its cache with the %s template", async (template) => {
      const { send, calls } = conversation(api, template)
      await send({ role: "user", content: "Hello." })
      for (const content of ["And now?", "Thanks."]) {
        await send({ role: "assistant", content: "All is well." }, { role: "user", content })
      }
      expectOnlyAdded(calls)
    })
  })
})
