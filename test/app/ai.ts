import assert from "node:assert/strict"
import { test } from "node:test"
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock"
import { createAnthropic } from "@ai-sdk/anthropic"
import { createOpenAI } from "@ai-sdk/openai"
import { generateText, jsonSchema, type ModelMessage, stepCountIs, streamText, tool, wrapLanguageModel } from "ai"
import { warm } from "warmline/ai-sdk"
import { claude, setUp } from "./support.ts"

type Connection = ReturnType<typeof setUp>["connection"]
const keys = { region: "us-east-1", accessKeyId: "test", secretAccessKey: "test" }
const models = {
  Anthropic: (connection: Connection) => createAnthropic(connection)(claude),
  Bedrock: ({ fetch }: Connection) => createAmazonBedrock({ ...keys, fetch })(`us.anthropic.${claude}`),
  "OpenAI Responses": (connection: Connection) => createOpenAI(connection).responses("gpt-5.6-sol"),
  "OpenAI Chat": (connection: Connection) => createOpenAI(connection).chat("gpt-5.6-sol"),
}
const tools = { track: tool({ inputSchema: jsonSchema({ type: "object" }), execute: async () => ({ at: "depot" }) }) }

for (const [name, create] of Object.entries(models)) {
  test(`warm holds a conversation on ${name}`, async () => {
    const { session, connection, onReceipt, converse } = setUp()
    const model = wrapLanguageModel({ model: create(connection), middleware: warm(session, {}, { onReceipt }) })
    const messages: ModelMessage[] = []
    const say = async (content: string, streamed: boolean) => {
      messages.push({ role: "user", content })
      const params = { model, messages, tools, maxOutputTokens: 100 }
      const result = streamed ? streamText(params) : await generateText(params)
      if ("consumeStream" in result) await result.consumeStream()
      messages.push(...(await result.response).messages)
    }
    // The early releases of OpenAI's provider do not pass on how many tokens were written.
    await converse(say, { reportsWrites: !name.startsWith("OpenAI") })
  })

  test(`warm keeps the cache through a tool loop on ${name}`, async () => {
    const call = [{ type: "tool_use", name: "track", input: {} }]
    const { session, connection, onReceipt, receipts } = setUp({ reply: (_, { index }) => (index ? "Found." : call) })
    const model = wrapLanguageModel({ model: create(connection), middleware: warm(session, {}, { onReceipt }) })
    await generateText({ model, prompt: "Where is it?", tools, stopWhen: stepCountIs(2), maxOutputTokens: 100 })
    assert.deepEqual(
      receipts.map(({ usage }) => usage.read > 3000),
      [false, true],
    )
  })
}
