import { createAnthropic } from "@ai-sdk/anthropic"
import { ChatAnthropic } from "@langchain/anthropic"
import { HumanMessage } from "@langchain/core/messages"
import { tool as langchainTool } from "@langchain/core/tools"
import { ChatOpenAI } from "@langchain/openai"
import { Agent as MastraAgent } from "@mastra/core/agent"
import { createTool } from "@mastra/core/tools"
import { Agent, tool as agentsTool, OpenAIResponsesModel, Runner, setTracingDisabled } from "@openai/agents"
import { wrapLanguageModel } from "ai"
import { describe, expect, test, vi } from "vitest"
import { warm } from "warmline/ai-sdk"
import { warmFetch } from "warmline/fetch"
import { z } from "zod"
import { createDesk } from "./support/desk.ts"
import { geminiClient } from "./support/sdk-drivers.ts"
import { openaiClient } from "./support/ways.ts"

vi.hoisted(() => {
  const off = { LANGSMITH_TRACING: "false", LANGSMITH_TRACING_V2: "false", LANGCHAIN_TRACING_V2: "false" }
  Object.assign(process.env, off, { MASTRA_TELEMETRY_DISABLED: "1", OPENAI_AGENTS_DISABLE_TRACING: "1" })
})
setTracingDisabled(true)

// Each app keeps its history as its framework does, and gives a function that runs one turn with its tool loop.

const described = { name: "look", description: "Looks at the queue" }
const schema = z.object({})
const instructions = "You are the app's own prompt."

const langchain =
  (create) =>
  ({ fetch, look, stream }) => {
    const tool = langchainTool(look, { ...described, schema })
    const model = create(fetch).bindTools([tool])
    const messages = [{ role: "system", content: instructions }]
    const next = async () =>
      stream
        ? (await Array.fromAsync(await model.stream(messages))).reduce((all, chunk) => all.concat(chunk))
        : model.invoke(messages)
    return async (text) => {
      messages.push(new HumanMessage(text))
      for (;;) {
        const reply = await next()
        messages.push(reply)
        if (reply.tool_calls.length === 0) return reply.text
        for (const call of reply.tool_calls) messages.push(await tool.invoke(call))
      }
    }
  }

const chatOpenAI = (useResponsesApi) => (fetch) =>
  new ChatOpenAI({
    model: "gpt-5.6-sol",
    apiKey: "key",
    useResponsesApi,
    configuration: { fetch, baseURL: "https://api.openai.com/v1" },
  })

const apps = {
  "LangChain's ChatOpenAI": langchain(chatOpenAI(false)),
  "LangChain's ChatOpenAI on Responses": langchain(chatOpenAI(true)),
  "LangChain's ChatAnthropic": langchain(
    (fetch) => new ChatAnthropic({ model: "claude-opus-5-5", apiKey: "key", clientOptions: { fetch } }),
  ),

  "OpenAI Agents"({ fetch, look, stream }) {
    const model = new OpenAIResponsesModel(openaiClient(fetch), "gpt-5.6-sol")
    const tools = [agentsTool({ ...described, parameters: schema, execute: look })]
    const agent = new Agent({ name: "desk", instructions, model, tools })
    let history = []
    return async (content) => {
      const runner = new Runner({ tracingDisabled: true })
      const result = await runner.run(agent, [...history, { role: "user", content }], { stream })
      if (stream) await Array.fromAsync(result)
      history = result.history
      return result.finalOutput
    }
  },

  Mastra({ desk, options, look, stream }) {
    const claude = createAnthropic({ apiKey: "key", fetch: desk.simulator.fetch })("claude-opus-5-5")
    const model = wrapLanguageModel({ model: claude, middleware: warm(desk.session, desk.ctx, options) })
    const tools = { look: createTool({ id: "look", ...described, inputSchema: schema, execute: look }) }
    const agent = new MastraAgent({ id: "desk", name: "desk", instructions, model, tools })
    const messages = []
    return async (content) => {
      messages.push({ role: "user", content })
      const result = stream ? await (await agent.stream(messages)).getFullOutput() : await agent.generate(messages)
      messages.push(...result.response.messages)
      return result.text
    }
  },

  "@google/genai"({ fetch, look, stream }) {
    const tool = {
      tool: async () => ({ functionDeclarations: [described] }),
      callTool: async (calls) =>
        calls.map(({ id, name }) => ({ functionResponse: { id, name, response: { output: look() } } })),
    }
    const config = { systemInstruction: instructions, tools: [tool] }
    const chat = geminiClient(fetch).chats.create({ model: "gemini-3-flash-preview", config })
    return async (message) => {
      const chunks = stream
        ? await Array.fromAsync(await chat.sendMessageStream({ message }))
        : [await chat.sendMessage({ message })]
      return chunks.flatMap(({ candidates }) => candidates[0].content.parts.map(({ text }) => text)).join("")
    }
  },
}

describe.each(Object.keys(apps))("%s", (name) => {
  test.each([false, true])("reads the cache and has the current values in a tool loop (stream: %s)", async (stream) => {
    const toolCall = [{ type: "tool_use", name: "look" }]
    const replies = [toolCall, "One done.", toolCall, "Two done."]
    const desk = createDesk({ reply: () => replies.shift() })
    const receipts = []
    const options = { onReceipt: (receipt) => receipts.push(receipt) }
    let changes = 0
    const look = () => {
      desk.state.queue = `queue ${++changes}`
      return "Looked."
    }
    const fetch = warmFetch(desk.session, desk.ctx, { ...options, fetch: desk.simulator.fetch })
    const say = apps[name]({ desk, options, fetch, look, stream })

    expect(await say("A long question. ".repeat(200))).toBe("One done.")
    look()
    expect(await say("Two")).toBe("Two done.")

    const { calls } = desk.simulator
    const bodies = calls.map(({ request }) => JSON.stringify(request))
    const newest = (body) => Math.max(...body.match(/(?<=queue )\d/g))
    expect(bodies.map(newest)).toEqual([0, 1, 2, 3])
    expect(bodies.filter((body) => !body.includes(instructions))).toEqual([])
    expect(receipts.map(({ usage }) => usage)).toEqual(calls.map(({ usage }) => usage))
    for (const [index, { usage }] of calls.slice(1).entries()) {
      const { read, written, uncached } = calls[index].usage
      // Implicit caches grow in steps of 128 tokens.
      expect(usage.read).toBeGreaterThanOrEqual(read + written + uncached - 131)
    }
  })
})
