import assert from "node:assert/strict"
import { test } from "node:test"
import { BedrockRuntimeClient, ConverseCommand } from "old-aws"
import { warmClient } from "warmline/bedrock"
import { claude, setUp } from "./support.ts"

test("an AWS SDK that knows no cache points sends the sections without them", async () => {
  const { session, simulator } = setUp()
  const bedrock = new BedrockRuntimeClient({
    ...{ region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } },
    requestHandler: simulator.requestHandler,
  })
  await warmClient(bedrock, session, {}).send(
    new ConverseCommand({ modelId: `us.anthropic.${claude}`, messages: [{ role: "user", content: [{ text: "Hi" }] }] }),
  )
  const sent = JSON.stringify(simulator.calls.map(({ request }) => request))
  assert.match(sent, /Parcel at depot/)
  assert.doesNotMatch(sent, /cachePoint/)
})
