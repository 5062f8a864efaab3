import { test } from "node:test"
import { BedrockRuntimeClient, ConverseCommand, type Message } from "@aws-sdk/client-bedrock-runtime"
import { warmClient } from "warmline/bedrock"
import { claude, setUp } from "./support.ts"

test("warmClient holds a conversation on Converse", async () => {
  const { session, simulator, onReceipt, converse } = setUp()
  const bedrock = new BedrockRuntimeClient({
    ...{ region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } },
    requestHandler: simulator.requestHandler,
  })
  const client = warmClient(bedrock, session, {}, { onReceipt })
  const messages: Message[] = []
  await converse(async (text) => {
    messages.push({ role: "user", content: [{ text }] })
    const { output } = await client.send(new ConverseCommand({ modelId: `us.anthropic.${claude}`, messages }))
    messages.push(output?.message as Message)
  })
})
