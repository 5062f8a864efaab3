import Anthropic from "@anthropic-ai/sdk"
import OpenAI from "openai"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { tinyModel } from "../src/llama/model.ts"
import { findLlamaServer, startLlamaServer } from "../src/llama/server.ts"

const system = "Water the seedlings at dawn. ".repeat(10)
const reasoning = "The soil may be dry. ".repeat(10)
const result = "The bed is damp. ".repeat(10)

/** One step of a tool loop on each API. It gives the tokens that were read from the cache. */
const apis = {
  async openai(url, note?) {
    const call = { id: "call_1", type: "function", function: { name: "probe", arguments: "{}" } }
    const { usage, choices } = await new OpenAI({
      apiKey: "test",
      baseURL: `${url}/v1`,
      maxRetries: 0,
    }).chat.completions.create({
      model: "tiny",
      max_tokens: 4,
      messages: [
        { role: "system", content: system },
        { role: "user", content: "Check the beds." },
        { role: "assistant", content: null, reasoning_content: reasoning, tool_calls: [call] },
        { role: "tool", tool_call_id: "call_1", content: result },
        ...(note ? [{ role: "user", content: note }] : []),
      ],
    })
    expect(choices[0].message.content).toMatch(/[a-z]{4}$/)
    return { read: usage.prompt_tokens_details.cached_tokens, total: usage.prompt_tokens }
  },
  async anthropic(url, note?) {
    const thinking = { type: "thinking", thinking: reasoning, signature: "" }
    const answer = { type: "tool_result", tool_use_id: "call_1", content: result }
    const { usage, content } = await new Anthropic({ apiKey: "test", baseURL: url, maxRetries: 0 }).messages.create({
      model: "tiny",
      max_tokens: 4,
      system,
      messages: [
        { role: "user", content: "Check the beds." },
        { role: "assistant", content: [thinking, { type: "tool_use", id: "call_1", name: "probe", input: {} }] },
        { role: "user", content: [answer] },
        ...(note ? [{ role: "user", content: note }] : []),
      ],
    })
    expect(content[0].text).toMatch(/[a-z]{4}$/)
    return { read: usage.cache_read_input_tokens, total: usage.input_tokens + usage.cache_read_input_tokens }
  },
}

it("writes the same model for the same seed", () => {
  expect(tinyModel(1).equals(tinyModel(1))).toBe(true)
  expect(tinyModel(1).equals(tinyModel(2))).toBe(false)
})

it("says so when the program is missing", async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv("WARMLINE_LLAMA_SERVER", "/missing/llama-server")
  await expect(startLlamaServer({ template: "plain" })).rejects.toThrow(/ENOENT/)
  vi.stubEnv("WARMLINE_LLAMA_SERVER", "").stubEnv("PATH", "/missing")
  await expect(startLlamaServer({ template: "plain" })).rejects.toThrow(/WARMLINE_LLAMA_SERVER/)
})

describe.skipIf(!findLlamaServer())("a real llama-server", () => {
  const servers = {}
  beforeAll(async () => {
    for (const template of ["plain", "recentReasoning", "alternating"]) {
      servers[template] = await startLlamaServer({ template })
    }
  })
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())))

  describe.each(Object.entries(apis))("on %s's API", (_, step) => {
    it("reads the whole loop from its cache when a user message follows a tool result", async () => {
      const { total } = await step(servers.plain.url)
      const { read } = await step(servers.plain.url, "It has begun to rain.")
      expect(read).toBe(total - "assistant]".length)
    })

    it("loses the loop's reasoning and cache to that message, if only recent reasoning is shown", async () => {
      const before = await step(servers.recentReasoning.url)
      const after = await step(servers.recentReasoning.url, "It has begun to rain.")
      expect(after.total).toBeLessThan(before.total)
      expect(after.read).toBeGreaterThan(system.length)
      expect(after.read).toBeLessThan(before.total - reasoning.length - result.length)
    })

    it("refuses that message, if roles must alternate", async () => {
      await step(servers.alternating.url)
      await expect(step(servers.alternating.url, "It has begun to rain.")).rejects.toThrow(/must alternate/)
    })
  })

  it("renders a prompt, or says why the template refuses it", async () => {
    const messages = [
      { role: "user", content: "Hello" },
      { role: "system", content: "Late" },
    ]
    expect(await servers.plain.renderedPrompt({ messages })).toBe("[user]Hello[end][system]Late[end][assistant]")
    await expect(servers.alternating.renderedPrompt({ messages })).rejects.toThrow(/Only the first/)
  })

  it.each(["plain", "recentReasoning", "alternating"])("shows the tools in the %s template", async (template) => {
    const tools = [{ type: "function", function: { name: "probe", description: "Probes.", parameters: {} } }]
    const prompt = await servers[template].renderedPrompt({ tools, messages: [{ role: "user", content: "Hello" }] })
    expect(prompt).toMatch(/^\[tools\].*Probes/)
  })
})
