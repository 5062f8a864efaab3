import { test } from "node:test"
import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk"
import { warmClient } from "warmline/anthropic"
import { claude, setUp } from "./support.ts"

test("warmClient changes a request before Bedrock's client readdresses and signs it", async () => {
  const { session, simulator, onReceipt, converse } = setUp()
  const bedrock = new AnthropicBedrock({
    ...{ awsRegion: "us-east-1", awsAccessKey: "test", awsSecretKey: "test" },
    async fetch(_, init) {
      const { anthropic_version, ...body } = JSON.parse(init?.body as string)
      return Response.json(simulator.send({ ...body, model: claude }))
    },
  })
  const client = warmClient(bedrock, session, {}, { onReceipt })
  const messages: Parameters<typeof client.messages.stream>[0]["messages"] = []
  await converse(async (content) => {
    messages.push({ role: "user", content })
    const reply = await client.messages.create({ model: `us.anthropic.${claude}`, max_tokens: 100, messages })
    messages.push({ role: "assistant", content: reply.content })
  })
})
